/* fuzz-dumps SEED COUNT DUMP: damages a dump's records or its compressed bytes, opens what is left,
   and looks through it as a user would. */
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "debugger/postmortem/overflow.h"
#include "debugger/values/value.h"
#include "protocol/dump/line_reader.h"
#include "protocol/dump/line_writer.h"
#include "protocol/heap/queries.h"
#include "tests/fuzz/served_dump.h"

typedef VECTOR(char *) Lines;

static const char *const odd_values[] = {"0",          "1",
                                         "2",          "-1",
                                         "65535",      "2147483647",
                                         "4294967296", "1e300",
                                         "0.5",        "null",
                                         "true",       "[]",
                                         "{}",         "\"\"",
                                         "\"[\"",      "\"L\"",
                                         "\"s\"",      "\"t\"",
                                         "\"[J\"",     "\"()V\"",
                                         "\"J^-ur\"",  "\"\\u0000\\ud800\"",
                                         "\"AAAA\""};

static const char *keep_line(void *lines, const char *line, size_t length,
                             UNUSED int64_t *allowance) {
    VECTOR_PUSH_IN(scratch(), (Lines *)lines, arena_string(scratch(), line, length));
    return NULL;
}

/* A number or a string, somewhere in the line. */
static const char *pick_token(const char *line, size_t *length) {
    const char *at = line + below(strlen(line));
    at += strcspn(at, ",:[");
    at += strspn(at, ",:[{");
    *length = *at == '"' ? 2 + strcspn(at + 1, "\"") : strspn(at, "-0123456789");
    *length = SMALLER(*length, strlen(at));
    return at;
}

/* Another token of the same line often passes the reader's checks, and so reaches further. */
static char *damage_line(const char *line) {
    size_t length;
    size_t other_length;
    const char *token = pick_token(line, &length);
    const char *other = pick_token(line, &other_length);
    const char *packed = strstr(line, "\"packed\":\"");
    if (packed && below(2)) {
        /* Mostly valid digits, with more or fewer than were there. */
        token = packed + 10 + below(strlen(packed + 10));
        length = below(2);
        other = &"0123N^_}}}}}}}}}}}}}O~"[below(21)];
        other_length = below(strlen(other));
    } else if (below(3) == 0) {
        other = ANY_OF(odd_values);
        other_length = strlen(other);
    }
    return scratch_format("%.*s%.*s%s", (int)(token - line), line, (int)other_length, other,
                          token + length);
}

/* Classes far outnumber the other records, so a kind is chosen first. */
static size_t pick_line(const Lines *lines, size_t first) {
    static const char *const kinds[] = {"header",   "heap",    "class",   "pool",    "method",
                                        "loader",   "group",   "thread",  "frames",  "locks",
                                        "outlines", "objects", "objects", "objects", "roots"};
    const char *start = scratch_format("{\"record\":\"%s\"", ANY_OF(kinds));
    size_t index = first + (below(2) ? 0 : below(lines->count - first));
    size_t passed_over = below(2) ? 0 : below(8);
    for (size_t i = index; i < lines->count; i++) {
        if (starts_with(lines->items[i], start)) {
            index = i;
            if (!passed_over--) {
                break;
            }
        }
    }
    return index;
}

static void write_damaged(const Lines *original, int file) {
    size_t frames = 0;
    while (!starts_with(original->items[frames], "{\"record\":\"frames\"")) {
        frames++;
    }
    size_t shortened = frames + 1 + below((original->count - frames) / 3);
    Lines lines = {arena_copy(scratch(), original->items, original->count * sizeof(char *)),
                   .count = below(4) ? shortened : original->count};
    /* Damage before the first frame mostly leaves nothing to look at. */
    size_t first = below(2) ? frames : 0;
    for (size_t left = 1 + below(4); left; left--) {
        char **line = &lines.items[pick_line(&lines, first)];
        *line = below(12) ? damage_line(*line) : lines.items[pick_line(&lines, first)];
    }
    LineWriter writer;
    line_writer_open(&writer, file);
    for (size_t i = 0; i < lines.count; i++) {
        buffer_append_text(&writer.pending, lines.items[i]);
        buffer_append_byte(&writer.pending, '\n');
    }
    buffer_append_text(&writer.pending, below(2) ? "{\"record\":\"end\"}\n" : "");
    INVARIANT(line_writer_close(&writer) == 0);
    size_t size = (size_t)lseek(file, 0, SEEK_CUR);
    INVARIANT(below(20) || pwrite(file, "x", 1, (off_t)below(size)) == 1);
    INVARIANT(below(20) || ftruncate(file, (off_t)below(size)) == 0);
}

static bool keep_going(UNUSED TargetCall *call, UNUSED uint64_t done, UNUSED uint64_t total) {
    return true;
}

static void query_heap(Target *target) {
    TargetCall call = {target, scratch(), .progress = keep_going};
    HeapFilter filter = {JDWP_SPACE_ALL, .live_only = below(2)};
    query_ages(&call, filter.live_only, (TargetTally[TARGET_AGES]){{0}});
    query_histogram(&call, filter, &(HeapHistogram){0});
    query_objects(&call, filter, below(100), 10, &(HeapPage){0});
    query_referrers(&call, below(300), 10, below(2), &(HeapReferrers){0});
    query_path(&call, below(300), &(HeapPath){0});
    query_holders(&call, below(2) ? 0 : below(300), 10, &(HeapHolders){0});
    query_routes(&call, 0, false, 10, &(HeapRoutes){0});
    query_leaks(&call, 10, &(HeapRoutes){0});
    buffer_free(&call.detail);
}

static void show_frame(Debuggee *debuggee, uint32_t index) {
    StackFrame frame = thread_frame(debuggee, debuggee->throwing_thread, index);
    location_line(frame.location);
    CellList lists[] = {frame_slots(&frame), frame_operands(&frame)};
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        VECTOR_EACH (cell, &lists[i]) {
            if (cell->kind == CELL_VALUE) {
                value_text(debuggee, cell->value, (ValueStyle){.limit = 10});
            }
        }
    }
}

static void look_around(Debuggee *debuggee) {
    for (int i = 0; i < 20; i++) {
        value_text(debuggee, datum_object(1 + below(i % 2 ? 200 : 10000)),
                   (ValueStyle){.limit = 10});
    }
    uint32_t depth = thread_depth(debuggee, debuggee->throwing_thread);
    for (uint32_t i = 0; i < SMALLER(depth, 4); i++) {
        TRY(show_frame(debuggee, i), show_frame(debuggee, depth - 1 - i),
            show_frame(debuggee, below(depth)));
    }
    cJSON *report = cJSON_CreateObject();
    TRY(overflow_describe(report, debuggee, debuggee->throwing_thread));
    cJSON_Delete(report);
}

int main(int count, char **arguments) {
    INVARIANT(count == 4);
    srand48(atol(arguments[1]));
    long rounds = atol(arguments[2]);
    ScratchScope outer = scratch_open();
    Lines lines = {0};
    FILE *original = fopen(arguments[3], "rb");
    INVARIANT(original && !read_lines(fileno(original), keep_line, &lines));
    fclose(original);
    /* The heap queries then run on whatever objects there are. */
    char *whole = strstr(lines.items[0], "\"full_heap\":false");
    lines.items[0] = whole ? scratch_format("%.*s\"full_heap\":true}",
                                            (int)(whole - lines.items[0]), lines.items[0])
                           : lines.items[0];
    long opened = 0;
    for (long round = 0; round < rounds; round++) {
        ScratchScope inner = scratch_open();
        int file = memfd_create("damaged", 0);
        write_damaged(&lines, file);
        Buffer *error = scratch_buffer();
        Target *target = dump_open(scratch_format("/proc/self/fd/%d", file), error);
        INVARIANT(!target == (error->length != 0));
        close(file);
        if (target) {
            opened++;
            query_heap(target);
            ServedDump served;
            served_dump_open(&served, target);
            TRY(look_around(served.debuggee));
            served_dump_close(&served);
        }
        scratch_close(inner);
    }
    printf("%ld of %ld damaged dumps opened\n", opened, rounds);
    scratch_close(outer);
    return opened < rounds / 4;
}
