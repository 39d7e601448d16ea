#include "protocol/bytecode/source_map.h"

enum { GENERATED_FILE_LINE = 2, DEFAULT_STRATUM_LINE = 3 };

static char *next_line(char **rest) {
    return strtok_r(*rest, "\r\n", rest);
}

/* Bounded, so that sums and products of these numbers cannot overflow. */
static long take_number(char **text) {
    long number = strtol(*text, text, 10);
    return LARGER(0, SMALLER(number, INT32_MAX / 2));
}

static long take_marked_number(char **text, char mark, long absent) {
    if (**text != mark) {
        return absent;
    }
    ++*text;
    return take_number(text);
}

/* A file is "ID NAME", or "+ ID NAME" with its path on the next line. */
static MappedFile read_file(char *line, char **rest) {
    char *cursor = line + strspn(line, "+ \t");
    MappedFile file = {.id = take_number(&cursor)};
    file.name = cursor + strspn(cursor, " \t");
    file.path = *line == '+' ? next_line(rest) : NULL;
    return file;
}

/* A range is "SOURCE[#FILE][,COUNT]:OUTPUT[,STRIDE]"; the file carries over from the one before. */
static LineRange read_range(char *line, const Stratum *stratum) {
    LineRange range = {.source = take_number(&line)};
    long previous_file = stratum->ranges.count ? VECTOR_LAST(&stratum->ranges).file : 0;
    range.file = take_marked_number(&line, '#', previous_file);
    range.count = take_marked_number(&line, ',', 1);
    range.output = take_marked_number(&line, ':', 0);
    range.stride = take_marked_number(&line, ',', 1);
    return range;
}

SourceMap source_map_parse(Arena *arena, const char *text, size_t length) {
    SourceMap map = {0};
    char *rest = arena_string(arena, length ? text : "", length);
    char section = 0;
    int line_number = 0;
    for (char *line; (line = next_line(&rest));) {
        Stratum *stratum = map.strata.count ? &VECTOR_LAST(&map.strata) : NULL;
        if (++line_number == GENERATED_FILE_LINE) {
            map.generated_file = line;
        } else if (line_number == DEFAULT_STRATUM_LINE) {
            map.default_stratum = line;
        } else if (line[0] == '*') {
            section = line[1];
            if (section == 'S') {
                const char *name = line + strlen("*S");
                VECTOR_PUSH_IN(arena, &map.strata, (Stratum){.name = name + strspn(name, " \t")});
            }
        } else if (stratum && section == 'F') {
            VECTOR_PUSH_IN(arena, &stratum->files, read_file(line, &rest));
        } else if (stratum && section == 'L') {
            VECTOR_PUSH_IN(arena, &stratum->ranges, read_range(line, stratum));
        }
    }
    return map;
}

const Stratum *source_map_stratum(const SourceMap *map, const char *name) {
    name = name ? name : map->default_stratum;
    VECTOR_EACH (stratum, &map->strata) {
        if (name && same_text(stratum->name, name) && stratum->ranges.count > 0) {
            return stratum;
        }
    }
    return NULL;
}

long range_source_line(const LineRange *range, long output_line) {
    return range->source + (output_line - range->output) / LARGER(range->stride, 1);
}

const LineRange *stratum_range(const Stratum *stratum, long output_line) {
    VECTOR_EACH (range, &stratum->ranges) {
        if (output_line >= range->output &&
            range_source_line(range, output_line) < range->source + range->count) {
            return range;
        }
    }
    return NULL;
}
