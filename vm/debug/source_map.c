#include "vm/debug/source_map.h"

#include <limits.h>

#include "protocol/bytecode/source_map.h"
#include "vm/classfile/attributes.h"

static SourceMap map_of(const Class *class, Arena *arena) {
    Bytes text = attribute_find(class->attributes, "SourceDebugExtension");
    return source_map_parse(arena, (const char *)text.data, text.length);
}

const char **source_map_files(const Class *class, Arena *arena) {
    VECTOR(const char *) names = {0};
    SourceMap map = map_of(class, arena);
    VECTOR_EACH (stratum, &map.strata) {
        VECTOR_EACH (file, &stratum->files) {
            VECTOR_PUSH_IN(arena, &names, file->name);
        }
    }
    VECTOR_PUSH_IN(arena, &names, map.generated_file);
    VECTOR_PUSH_IN(arena, &names, NULL);
    return names.items;
}

/* With no stratum, a line stands for itself. */
static int64_t map_line(const Stratum *stratum, long line) {
    const LineRange *range = stratum ? stratum_range(stratum, line) : NULL;
    return range     ? (int64_t)range->file << 32 | range_source_line(range, line)
           : stratum ? -1
                     : line;
}

int64_t source_map_line(const Body *body, unsigned bci, const Symbol *stratum_name) {
    AUTO_RELEASE Arena arena = {0};
    SourceMap map = map_of(body->method->holder, &arena);
    const Stratum *stratum = source_map_stratum(&map, stratum_name ? stratum_name->text : NULL);
    if (!stratum && stratum_name != SYMBOL("Java")) {
        stratum = source_map_stratum(&map, NULL);
    }
    /* Code that the stratum leaves out belongs to the mapped line before it, or else the first. Of
       several entries for one offset, debuggers go by the last. */
    size_t count = 0;
    const LineEntry *lines = body_lines(body, &arena, &count);
    int64_t found = -1;
    unsigned nearest = UINT_MAX;
    for (size_t i = 0; lines && i < count; i++) {
        unsigned distance = lines[i].start <= bci ? bci - lines[i].start : lines[i].start;
        int64_t mapped = distance <= nearest ? map_line(stratum, lines[i].line) : -1;
        if (mapped >= 0) {
            found = mapped;
            nearest = distance;
        }
    }
    return found;
}
