#include "vm/tools/heap_commands.h"
#include "protocol/heap/queries.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#include "vm/core/names.h"
#include "vm/debug/connection.h"
#include "vm/debug/ids.h"
#include "vm/debug/live.h"
#include "vm/heap/spaces.h"
#include "vm/link/module.h"

/* ---- The spaces ---- */

static void append_generation(Buffer *out, const char *name, size_t capacity, size_t used,
                              const Region *first, const Region *last) {
    buffer_format(out, " %-20s total %zuK, used %zuK [0x%016" PRIxPTR ", 0x%016" PRIxPTR ")\n",
                  name, capacity / KIB, used / KIB, (uintptr_t)first->base, (uintptr_t)last->end);
}

static void append_space(Buffer *out, const char *name, Space space, SpaceUsage usage) {
    uintptr_t base = (uintptr_t)heap.regions[space].base;
    buffer_format(out,
                  "  %s space %zuK, %3zu%% used [0x%016" PRIxPTR ", 0x%016" PRIxPTR
                  ", 0x%016" PRIxPTR ")\n",
                  name, usage.capacity / KIB, 100 * usage.used / LARGER(usage.capacity, 1), base,
                  base + usage.used, base + usage.capacity);
}

void heap_append_info(Buffer *out) {
    SpaceUsage usage[SPACE_COUNT];
    thread_list_lock();
    for (Space space = 0; space < SPACE_COUNT; space++) {
        usage[space] = heap_usage(space);
    }
    thread_list_unlock();
    Space from = heap.survivor;
    Space to = other_survivor(from);
    append_generation(out, "def new generation", usage[SPACE_EDEN].capacity + usage[from].capacity,
                      usage[SPACE_EDEN].used + usage[from].used, &heap.regions[SPACE_SURVIVOR0],
                      &heap.regions[SPACE_SURVIVOR1]);
    append_space(out, "eden", SPACE_EDEN, usage[SPACE_EDEN]);
    append_space(out, "from", from, usage[from]);
    append_space(out, "to  ", to, usage[to]);
    append_generation(out, "tenured generation", usage[SPACE_OLD].capacity, usage[SPACE_OLD].used,
                      OLD, OLD);
    append_space(out, " the", SPACE_OLD, usage[SPACE_OLD]);
    buffer_format(out, " Metaspace       used %zuK, committed %zuK\n",
                  usage[SPACE_METASPACE].used / KIB, usage[SPACE_METASPACE].capacity / KIB);
}

/* ---- The histogram ---- */

static int by_bytes(const void *one, const void *other) {
    int64_t first = ((const ClassTally *)one)->tally.bytes;
    int64_t second = ((const ClassTally *)other)->tally.bytes;
    return (first < second) - (first > second);
}

static void append_class(Buffer *out, Arena *arena, const Class *class) {
    const Module *module = class_module(class);
    buffer_append_text(out, class_name(arena, class));
    if (module->name) {
        buffer_format(out, " (%s%s%s)", module->name->text, module->version ? "@" : "",
                      module->version ? module->version->text : "");
    }
    buffer_append_byte(out, '\n');
}

static void append_rows(Buffer *out, Arena *arena, const HeapHistogram *rows) {
    buffer_append_text(out, " num     #instances         #bytes  class name (module)\n"
                            "-------------------------------------------------------\n");
    TargetTally total = {0};
    unsigned rank = 0;
    VECTOR_EACH (row, rows) {
        Class *class;
        if (ids_class(row->class_id, &class) == JDWP_OK) { /* it may have been unloaded since */
            buffer_format(out, "%4u: %13" PRId64 "  %13" PRId64 "  ", ++rank, row->tally.count,
                          row->tally.bytes);
            append_class(out, arena, class);
            total.count += row->tally.count;
            total.bytes += row->tally.bytes;
        }
    }
    buffer_format(out, "Total %13" PRId64 "  %13" PRId64 "\n", total.count, total.bytes);
}

void heap_append_histogram(Thread *thread, bool live_only, Buffer *out) {
    if (live_only) {
        heap_collect(thread, COLLECT_FULL, "Heap Inspection Initiated GC");
    }
    AUTO_RELEASE Arena arena = {0};
    TargetCall call = {&live_target, &arena};
    HeapHistogram rows = {0};
    debug_lock(thread);
    HeapFilter all = {.spaces = JDWP_SPACE_ALL};
    if (query_histogram(&call, all, &rows) == JDWP_OK && rows.count) {
        qsort(rows.items, rows.count, sizeof *rows.items, by_bytes);
        append_rows(out, &arena, &rows);
    } else {
        buffer_format(out, "The heap could not be counted: %s\n", buffer_text(&call.detail));
    }
    debug_unlock(thread);
    buffer_free(&call.detail);
}

/* ---- The dump ---- */

static bool export_heap(const char *path, bool live_only, Buffer *out) {
    AUTO_RELEASE Arena arena = {0};
    TargetCall call = {&live_target, &arena};
    bool is_written =
        live_target.operations->heap_export(&call, path, live_only, &(TargetTally){0}) == JDWP_OK;
    if (!is_written) {
        buffer_format(out, "Unable to create %s\n", buffer_text(&call.detail));
    }
    buffer_free(&call.detail);
    return is_written;
}

/* Closes `target`. */
static bool copy_compressed(int source, int target, int level) {
    gzFile packed = gzdopen(target, (char[]){'w', (char)('0' + level), '\0'});
    if (!packed) {
        close(target);
        return false;
    }
    char block[32 * KIB];
    ssize_t length;
    do {
        length = TEMP_FAILURE_RETRY(read(source, block, sizeof block));
    } while (length > 0 && gzwrite(packed, block, (unsigned)length) == length);
    return gzclose(packed) == Z_OK && length == 0;
}

/* Into a new private file, which is gone again after a failure. errno then says why. */
static bool compress_file(const char *from, const char *to, int level) {
    int source = open(from, O_RDONLY | O_CLOEXEC);
    if (source < 0) {
        return false;
    }
    int target = open(to, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, S_IRUSR | S_IWUSR);
    bool is_whole = target >= 0 && copy_compressed(source, target, level);
    int error = errno;
    close(source);
    if (target >= 0 && !is_whole) {
        unlink(to);
    }
    errno = error;
    return is_whole;
}

static bool report_failure(const char *path, int error, Buffer *out) {
    buffer_format(out, "Unable to create %s: %s\n", path, strerror(error));
    return false;
}

/* The world stops only for the plain file; the program runs on while that is compressed. */
static bool write_new_file(Thread *thread, const HeapDumpRequest *request, const char *path,
                           Buffer *out) {
    int gzip_level = request->gzip_level;
    if (!gzip_level) {
        return export_heap(path, request->live_only, out);
    }
    AUTO_FREE char *plain = format_string("%s.%d.plain", path, gettid());
    if (!export_heap(plain, request->live_only, out)) {
        return false;
    }
    thread_leave(thread, THREAD_BLOCKED);
    bool is_written = compress_file(plain, path, gzip_level) || report_failure(path, errno, out);
    unlink(plain);
    thread_enter(thread);
    return is_written;
}

static bool write_dump(Thread *thread, const HeapDumpRequest *request, Buffer *out) {
    struct stat old;
    if (lstat(request->path, &old) != 0) {
        return write_new_file(thread, request, request->path, out);
    }
    if (!request->overwrites || !S_ISREG(old.st_mode)) {
        return report_failure(request->path, EEXIST, out);
    }
    AUTO_FREE char *fresh = format_string("%s.%d.new", request->path, gettid());
    if (!write_new_file(thread, request, fresh, out)) {
        return false;
    }
    if (rename(fresh, request->path) != 0) {
        report_failure(request->path, errno, out);
        unlink(fresh);
        return false;
    }
    return true;
}

void heap_write_dump(Thread *thread, const HeapDumpRequest *request, Buffer *out) {
    uint64_t start = monotonic_nanoseconds();
    buffer_format(out, "Dumping heap to %s ...\n", request->path);
    if (request->live_only) {
        heap_collect(thread, COLLECT_FULL, "Heap Dump Initiated GC");
    }
    struct stat file;
    if (write_dump(thread, request, out) && stat(request->path, &file) == 0) {
        buffer_format(out, "Heap dump file created [%jd bytes in %.3f secs]\n",
                      (intmax_t)file.st_size, (double)(monotonic_nanoseconds() - start) / 1e9);
    }
}
