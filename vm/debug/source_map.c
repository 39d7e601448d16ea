#include "vm/debug/source_map.h"

#include <limits.h>
#include <string.h>

#include "protocol/support/vector.h"
#include "vm/classfile/attributes.h"

enum { GENERATED_FILE_LINE = 2, DEFAULT_STRATUM_LINE = 3 };

/* `count` source lines from `source` on, each of which became `stride` lines of the class file. */
typedef struct LineRange {
    long file;
    long source;
    long count;
    long output;
    long stride;
} LineRange;

typedef VECTOR(LineRange) LineRanges;

/* Walks the map's lines, and knows which stratum and section each is in. */
typedef struct MapReader {
    char *rest;
    const char *stratum;
    char section;
    int line_number;
} MapReader;

static MapReader open_map(const Class *class, Arena *arena) {
    Bytes map = attribute_find(class->attributes, "SourceDebugExtension");
    return (MapReader){map.data ? arena_string(arena, (const char *)map.data, map.length) : NULL,
                       "", 0, 0};
}

/* NULL at the end. */
static char *next_line(MapReader *reader) {
    for (char *line; (line = strtok_r(reader->rest, "\r\n", &reader->rest));) {
        reader->line_number++;
        if (line[0] != '*') {
            return line;
        }
        reader->section = line[1];
        if (line[1] == 'S') {
            reader->stratum = line + 2 + strspn(line + 2, " \t");
        }
    }
    return NULL;
}

/* A file is "ID NAME", or "+ ID NAME" with its path on the next line. */
const char **source_map_files(const Class *class, Arena *arena) {
    VECTOR(const char *) names = {0};
    MapReader reader = open_map(class, arena);
    for (char *line; reader.rest && (line = next_line(&reader));) {
        if (reader.line_number == GENERATED_FILE_LINE) {
            VECTOR_PUSH_IN(arena, &names, line);
        } else if (reader.section == 'F') {
            const char *id = line + strspn(line, "+ ");
            const char *gap = id + strcspn(id, " ");
            VECTOR_PUSH_IN(arena, &names, gap + strspn(gap, " "));
            if (line[0] == '+') {
                next_line(&reader);
            }
        }
    }
    VECTOR_PUSH_IN(arena, &names, NULL);
    return names.items;
}

static long take_number(char **text, char mark, long absent) {
    return **text == mark ? strtol(*text + 1, text, 10) : absent;
}

/* A range is "SOURCE[#FILE][,COUNT]:OUTPUT[,STRIDE]"; the file carries over from the one before. */
static LineRanges read_ranges(const Class *class, const char *stratum, Arena *arena) {
    LineRanges ranges = {0};
    MapReader reader = open_map(class, arena);
    for (char *line; reader.rest && (line = next_line(&reader));) {
        if (reader.line_number == DEFAULT_STRATUM_LINE && !stratum) {
            stratum = line;
        }
        if (reader.section == 'L' && stratum && same_text(reader.stratum, stratum)) {
            LineRange range = {.source = strtol(line, &line, 10)};
            range.file = take_number(&line, '#', ranges.count ? VECTOR_LAST(&ranges).file : 0);
            range.count = take_number(&line, ',', 1);
            range.output = take_number(&line, ':', 0);
            range.stride = take_number(&line, ',', 1);
            VECTOR_PUSH_IN(arena, &ranges, range);
        }
    }
    return ranges;
}

static int64_t map_line(const LineRanges *ranges, long line) {
    VECTOR_EACH (range, ranges) {
        long index = line < range->output ? -1 : (line - range->output) / LARGER(range->stride, 1);
        if (index >= 0 && index < range->count) {
            return (int64_t)((uint64_t)(range->file & INT32_MAX) << 32 |
                             (uint32_t)(range->source + index));
        }
    }
    return -1;
}

int64_t source_map_line(const Body *body, unsigned bci, const Symbol *stratum) {
    AUTO_RELEASE Arena arena = {0};
    const Class *class = body->method->holder;
    LineRanges ranges = read_ranges(class, stratum ? stratum->text : NULL, &arena);
    if (!ranges.count && stratum && stratum != SYMBOL("Java")) {
        ranges = read_ranges(class, NULL, &arena);
    }
    if (!ranges.count) {
        return body_line_at(body, bci);
    }
    /* Code that the stratum leaves out belongs to the mapped line before it, or else the first. */
    size_t count = 0;
    const LineEntry *lines = body_lines(body, &arena, &count);
    int64_t found = -1;
    unsigned nearest = UINT_MAX;
    for (size_t i = 0; lines && i < count; i++) {
        unsigned distance = lines[i].start <= bci ? bci - lines[i].start : lines[i].start;
        int64_t mapped = distance < nearest ? map_line(&ranges, lines[i].line) : -1;
        if (mapped >= 0) {
            found = mapped;
            nearest = distance;
        }
    }
    return found;
}
