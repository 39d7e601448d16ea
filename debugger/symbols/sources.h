/* Finds a class's source with no set-up: beside the classes, in Maven's and Gradle's layouts, in
   source jars and in the JDK's src.zip. */
#pragma once

#include "debugger/mirror/lines.h"
#include "debugger/symbols/class_path.h"

typedef struct SourceFile {
    const char *key;      /* "a/b/C.java" */
    const char *location; /* NULL if it was not found */
    WordList lines;
    bool is_newer; /* than its class file, so its lines may not be the code's */
} SourceFile;

typedef struct Sources {
    Arena arena;
    VECTOR(char *) chosen; /* by the user, and searched first */
    VECTOR(char *) named;  /* files that the user has named, which beat any others of their name */
    VECTOR(Archive) roots; /* all the places to search, once the first search has listed them */
    VECTOR(SourceFile *) files;
    Arena jdk_arena;
    const char *jdk_home; /* that the next two are of */
    Archive jdk;
    WordList jdk_modules;
} Sources;

/* Takes a list of folders and archives, with colons between them. */
void sources_add(Sources *sources, const char *list);
/* Takes a file that the user has named by its path. Returns the folders of its package as
   outline_package_folder does. */
const char *sources_add_file(Sources *sources, const char *path);
/* After the files or the class path have changed. */
void sources_refresh(Sources *sources);
void sources_free(Sources *sources);
/* NULL when there is none. The first takes one of class_sources, the second the class's own. */
SourceFile *sources_find_named(Sources *sources, ClassPath *class_path, const SourceName *name);
SourceFile *sources_find(Sources *sources, ClassPath *class_path, ClassMirror *class);
