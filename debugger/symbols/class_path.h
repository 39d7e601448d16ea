/* The program's class files, as vdb finds them by itself. They let it check a breakpoint, complete
   a name or disassemble a method before the VM has loaded the class, or before there is a VM. */
#pragma once

#include "debugger/mirror/class.h"
#include "debugger/symbols/archive.h"
#include "protocol/support/table.h"

typedef struct ClassFileEntry {
    const char *name; /* the binary name */
    size_t archive;
    const char
        *folder; /* within the archive, where the packages start: "" or "BOOT-INF/classes/" */
    ClassMirror *class; /* once it has been read */
} ClassFileEntry;

typedef struct ClassPath {
    Arena archive_arena;
    VECTOR(Archive) archives;
    Arena arena;                      /* for what has been read from them */
    VECTOR(ClassFileEntry *) entries; /* without those that an earlier archive hides */
    Table by_name;
    Table by_source;        /* what class_path_from_source has found */
    size_t listed;          /* how many of the archives `entries` covers */
    bool has_loose_classes; /* some entry lies in a folder, and not in a jar */
    bool has_nested_jars;   /* as a Spring Boot jar or a war has; their classes are not listed */
    int release;            /* of the JDK, for multi-release jars; zero until a VM has told it */
} ClassPath;

/* Takes a list as java's -cp does, and follows the Class-Path of jars' manifests. */
void class_path_add(ClassPath *path, const char *list, const char *working_directory);
void class_path_free(ClassPath *path);
/* Which version of a class counts in a multi-release jar depends on the JDK. */
void class_path_set_release(ClassPath *path, int release);
/* After the files have been compiled again. */
void class_path_refresh(ClassPath *path);

WordList class_path_names(ClassPath *path);
/* NULL if no archive has the class. */
const ClassFileEntry *class_path_entry(ClassPath *path, const char *binary_name);
/* These give NULL for a file that is missing, and the first also for one that is damaged. */
ClassMirror *class_path_class(ClassPath *path, const char *binary_name);
Buffer *class_path_bytes(ClassPath *path, const char *binary_name);
/* file_changed_at for the class's file or its jar; 0 if it has none. */
int64_t class_path_changed_at(ClassPath *path, const char *binary_name);
ClassList class_path_named(ClassPath *path, const char *typed);
/* With those of its companion or object: see class_holds_code_of. */
ClassList class_path_holders(ClassPath *path, const char *typed);
/* The classes that have code from a source file of this bare name. */
ClassList class_path_from_source(ClassPath *path, const char *file);
/* A main attribute of a jar's manifest, or NULL. */
const char *manifest_attribute(const Archive *jar, const char *name);
