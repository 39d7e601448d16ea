/* Which line of which source file a piece of code came from. The class file's own line numbers say
   so only if the class has no source map; everything that users type or see goes through here. */
#pragma once

#include "debugger/mirror/method.h"

/* Each version of a class has one for each of its files. */
typedef struct SourceName {
    const char *file;  /* "C.kt" */
    const char *key;   /* "a/b/C.kt": within the folders of its package */
    const char *class; /* the binary name of a class that was compiled from it */
    bool is_generated; /* a translator wrote it, as from a JSP, and the class file counts its lines
                        */
} SourceName;

typedef VECTOR(const SourceName *) SourceNameList;

typedef struct SourceLine {
    const SourceName *source; /* NULL when the line is not known */
    int32_t line;             /* then -1 */
} SourceLine;

/* The code from `bci` up to the next run. Only at `bci` does control enter the line. */
typedef struct LineRun {
    uint32_t bci;
    SourceLine at;
    SourceLine inlined_at; /* of code that was copied from an inline function: the outermost call */
    int32_t table_line;    /* as the LineNumberTable has it */
    uint32_t copy;         /* tells apart the copies of a line that was inlined or included */
} LineRun;

typedef VECTOR(LineRun) LineRunList;

/* The file that the class was compiled from comes first, then those of its source map. */
SourceNameList class_sources(ClassMirror *class);

/* In order of offset; empty without a LineNumberTable. */
LineRunList method_runs(MethodMirror *method);
/* One with no line, before the method's first run. */
LineRun location_run(CodeLocation location);
/* The file to show with location_line; NULL when the class file names none. */
const char *location_file(CodeLocation location);
bool location_starts_line(CodeLocation location);
bool run_is_on(const LineRun *run, SourceLine line);

static inline bool same_line(SourceLine a, SourceLine b) {
    return a.line == b.line && (a.source == b.source ||
                                (a.source && b.source && same_text(a.source->key, b.source->key)));
}
