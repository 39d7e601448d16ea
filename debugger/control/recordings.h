/* The files of recordings: finding them, reading what they are of, and keeping them. */
#pragma once

#include "debugger/support/words.h"

/* Java's source launcher sets this property, and so does vdb when it records a source file. */
#define SOURCE_PROPERTY "jdk.launcher.sourcefile"

typedef struct RecordedProgram {
    bool exists;            /* false for `java -version` and the like */
    const char *main_class; /* perhaps without its package; NULL if it is not known */
    const char *source;     /* the file that was launched, or NULL */
    const char *jdk;        /* its home then, or NULL */
} RecordedProgram;

/* `path` may be "last". */
const char *recording_find(const char *path);
/* Fails if the file is no recording. */
RecordedProgram recording_program(const char *path);
/* Turns this process into a replay that waits for jdb or an IDE at the address. */
_Noreturn void recording_serve(const char *path, const char *address);
/* The recordings of programs that a folder holds. The one that is likeliest to have run these tests
   comes first, or else the latest. */
WordList recordings_in(const char *folder, WordList failed_tests);

/* `wanted` is a name as -XX:Record takes it. This fails if no file can be made there. */
void recording_check_destination(const char *wanted);
/* Copies a recording there, and returns the name that it got. No file is replaced. */
const char *recording_keep(const char *path, const char *wanted);
