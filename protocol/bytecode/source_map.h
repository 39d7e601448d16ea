/* Reads a source map (JSR 45, the SourceDebugExtension attribute), by which Kotlin, JSP and others
   relate the lines of a class file to their own sources. A stratum is one such relation. Any text
   can be given: what makes no sense maps nothing. */
#pragma once

#include "protocol/support/vector.h"

typedef struct MappedFile {
    long id;
    const char *name;
    const char *path; /* NULL if the map gives none */
} MappedFile;

/* `count` source lines from `source` on, each of which became `stride` lines of the class file. */
typedef struct LineRange {
    long file;
    long source;
    long count;
    long output;
    long stride;
} LineRange;

typedef struct Stratum {
    const char *name;
    VECTOR(MappedFile) files;
    VECTOR(LineRange) ranges;
} Stratum;

typedef struct SourceMap {
    const char *generated_file; /* these two are NULL in an empty map */
    const char *default_stratum;
    VECTOR(Stratum) strata;
} SourceMap;

SourceMap source_map_parse(Arena *arena, const char *text, size_t length);
/* NULL if it is absent or maps no line. A NULL name means the default one. */
const Stratum *source_map_stratum(const SourceMap *map, const char *name);
/* The range that holds a line of the class file, or NULL. */
const LineRange *stratum_range(const Stratum *stratum, long output_line);
/* The source line for a class file's line within the range. */
long range_source_line(const LineRange *range, long output_line);
