#include "protocol/dump/reader.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "protocol/dump/line_reader.h"
#include "protocol/dump/loading.h"

static const char newer_format[] = "a newer Vitro wrote it, in a format that this one cannot read";

void load_header(Loading *loading, const cJSON *record) {
    const char *format = cJSON_GetStringValue(member(record, "format"));
    expect(loading, !loading->dump->has_header && format && same_text(format, DUMP_FORMAT_NAME));
    loading->version = as_count(loading, member(record, "version"));
    if (loading->version > DUMP_FORMAT_VERSION) {
        loading->problem = newer_format;
    }
    TargetInfo info = {.java_version = as_optional_text(loading, member(record, "java")),
                       .directory = as_optional_text(loading, member(record, "directory")),
                       .class_path = as_optional_text(loading, member(record, "class_path")),
                       .pid = as_int(loading, member(record, "pid")),
                       .lists_virtual_threads = true,
                       .has_full_heap = cJSON_IsTrue(member(record, "full_heap")),
                       .thread = as_count(loading, member(record, "thread")),
                       .exception.bits = as_count(loading, member(record, "exception"))};
    if (!loading->problem) {
        loading->dump->info = info;
        loading->dump->has_header = true;
    }
}

static TargetArea as_area(Loading *loading, const cJSON *entry) {
    return (TargetArea){as_text(loading, member(entry, "name")),
                        as_count(loading, member(entry, "used")),
                        as_count(loading, member(entry, "capacity"))};
}

static TargetCollections as_collections(Loading *loading, const cJSON *entry) {
    return (TargetCollections){as_count(loading, member(entry, "count")),
                               as_count(loading, member(entry, "total_ns")),
                               as_count(loading, member(entry, "longest_ns"))};
}

void load_heap(Loading *loading, const cJSON *record) {
    TargetHeap heap = {.minor = as_collections(loading, member(record, "minor")),
                       .full = as_collections(loading, member(record, "full"))};
    TargetMemory memory = {0};
    EACH_ITEM(entry, loading, member(record, "spaces")) {
        VECTOR_PUSH_IN(loading->arena, &heap.spaces, as_area(loading, entry));
    }
    EACH_ITEM(entry, loading, member(record, "areas")) {
        VECTOR_PUSH_IN(loading->arena, &memory.areas, as_area(loading, entry));
    }
    EACH_ITEM(entry, loading, member(record, "stacks")) {
        TargetStackUse use = {
            as_count(loading, member(entry, "thread")), as_count(loading, member(entry, "used")),
            as_count(loading, member(entry, "limit")), as_int(loading, member(entry, "depth"))};
        VECTOR_PUSH_IN(loading->arena, &memory.stacks, use);
    }
    if (!loading->problem) {
        loading->dump->heap = heap;
        loading->dump->memory = memory;
    }
}

void load_end(Loading *loading, UNUSED const cJSON *record) {
    loading->dump->is_complete = true;
}

static const struct {
    const char *kind;
    void (*load)(Loading *, const cJSON *);
} loaders[] = {
#define X(name) {#name, load_##name},
    DUMP_RECORDS(X)
#undef X
};

/* A later Vitro may add kinds of records without a new version, so an unknown kind is skipped. */
static const char *load_line(void *context, const char *line, size_t length, int64_t *allowance) {
    Loading *loading = context;
    loading->allowance = allowance;
    AUTO_JSON cJSON *record = json_parse(line, length);
    const char *kind = cJSON_GetStringValue(member(record, "record"));
    expect(loading, kind && (loading->dump->has_header || same_text(kind, "header")));
    for (size_t i = 0; !loading->problem && i < COUNT_OF(loaders); i++) {
        if (same_text(kind, loaders[i].kind)) {
            loaders[i].load(loading, record);
        }
    }
    return loading->problem;
}

static size_t count_frames(const Dump *dump) {
    size_t frames = 0;
    TABLE_EACH (entry, &dump->threads) {
        frames += ((DumpThread *)entry->value)->depth;
    }
    return frames;
}

/* Returns NULL, or why nothing can be used. */
static const char *load(Dump *dump, const char *path) {
    int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0) {
        return strerror(errno);
    }
    Loading loading = {dump, .arena = &dump->arena};
    struct stat status;
    bool is_folder = fstat(file, &status) == 0 && S_ISDIR(status.st_mode);
    const char *problem = read_lines(file, load_line, &loading);
    close(file);
    buffer_free(&loading.bytes);
    if (!dump->has_header) {
        return problem == newer_format || is_folder
                   ? problem
                   : "it is not a Vitro dump, or its very start is damaged";
    }
    TargetInfo *info = &dump->info;
    /* A file that is cut among the frames lacks even the exception's class. */
    JdwpId exception = info->exception.bits;
    info->exception = dump_reference(dump, dump_object(dump, exception) ? exception : 0);
    info->thread = dump_find(&dump->threads, info->thread) ? info->thread : 0;
    if (!problem && dump->is_complete) {
        return NULL;
    }
    problem = problem ? problem : "it is cut short";
    size_t frames = count_frames(dump);
    info->note = arena_format(&dump->arena,
                              "The dump is incomplete: %s. What is sound holds %zu frames and %zu "
                              "objects; the rest shows as left out.",
                              problem, frames, dump->captured_count);
    return frames ? NULL : arena_format(&dump->arena, "%s, before its first frame", problem);
}

Target *dump_open(const char *path, Buffer *error) {
    Dump *dump = allocate_zeroed(sizeof *dump);
    dump->target.operations = &dump_operations;
    const char *reason = load(dump, path);
    if (reason) {
        buffer_format(error, "Cannot open %s: %s.", path, reason);
        dump_close(&dump->target);
        return NULL;
    }
    return &dump->target;
}

void dump_close(Target *target) {
    Dump *dump = (Dump *)target;
    TABLE_EACH (entry, &dump->threads) {
        VECTOR_FREE(&((DumpThread *)entry->value)->monitors.held);
    }
    Table *tables[] = {&dump->classes, &dump->fields,   &dump->methods,
                       &dump->loaders, &dump->modules,  &dump->groups,
                       &dump->threads, &dump->monitors, &dump->hidden_edges};
    for (size_t i = 0; i < COUNT_OF(tables); i++) {
        table_free(tables[i]);
    }
    sparse_free(&dump->object_numbers);
    VECTOR_FREE(&dump->class_list);
    VECTOR_FREE(&dump->object_list);
    VECTOR_FREE(&dump->roots);
    arena_release(&dump->unpacked.arena);
    arena_release(&dump->arena);
    free(dump);
}
