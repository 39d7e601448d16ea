#include <errno.h>
#include <string.h>

#include "protocol/dump/writing.h"

/* Of heap: from the throwing thread, and then from the other threads and the static fields. */
#define THROWER_BUDGET (64 * MIB)
#define OTHERS_BUDGET (16 * MIB)

/* Of virtual threads with equal stacks, unless the dump has the whole heap. A million would take
   longer to write than all the rest. */
enum { MOST_THREADS_ALIKE = 1000 };

enum { MARK_BITS = 8, MARKS_PER_CELL = 32 / MARK_BITS };

static uint32_t mark_in_cell(JdwpId id, unsigned mark) {
    return mark << id % MARKS_PER_CELL * MARK_BITS;
}

bool writer_is_marked(Writer *writer, JdwpId id, unsigned mark) {
    return sparse_get(&writer->marks, id / MARKS_PER_CELL) & mark_in_cell(id, mark);
}

bool writer_mark(Writer *writer, JdwpId id, unsigned mark) {
    uint32_t *marks = id ? sparse_cell(&writer->marks, id / MARKS_PER_CELL) : NULL;
    if (!marks || *marks & mark_in_cell(id, mark)) {
        return false;
    }
    *marks |= mark_in_cell(id, mark);
    return true;
}

Buffer *writer_begin(Writer *writer, const char *kind) {
    put_record(&writer->lines.pending, kind);
    return &writer->lines.pending;
}

Buffer *writer_begin_run(Writer *writer, const Run *run, const char *kind) {
    if (run->is_packed) {
        line_writer_flush(&writer->lines);
    }
    return writer_begin(writer, kind);
}

void put_ids(Buffer *line, const char *key, const TargetIds *ids) {
    put_open(line, key, '[');
    VECTOR_EACH (id, ids) {
        put_number(line, NULL, (int64_t)*id);
    }
    put_close(line, ']');
}

static void write_header(Writer *writer) {
    TargetInfo info = {0};
    writer->operations->info(&writer->call, &info);
    Buffer *line = writer_begin(writer, "header");
    put_text(line, "format", DUMP_FORMAT_NAME);
    put_number(line, "version", DUMP_FORMAT_VERSION);
    put_text(line, "vitro", VITRO_VERSION);
    put_text(line, "java", info.java_version);
    put_number(line, "pid", info.pid);
    put_text(line, "directory", info.directory);
    put_text(line, "class_path", info.class_path);
    put_number(line, "thread", (int64_t)writer->request->thread);
    put_number(line, "exception", (int64_t)writer->request->exception);
    put_value(line, "full_heap", TYPE_BOOLEAN, writer->request->full_heap);
    put_end(&writer->lines);
    line_writer_flush(&writer->lines);
}

static void put_areas(Buffer *line, const char *key, const TargetArea *areas, size_t count) {
    put_open(line, key, '[');
    for (size_t i = 0; i < count; i++) {
        put_open(line, NULL, '{');
        put_text(line, "name", areas[i].name);
        put_number(line, "used", (int64_t)areas[i].used);
        put_number(line, "capacity", (int64_t)areas[i].capacity);
        put_close(line, '}');
    }
    put_close(line, ']');
}

static void put_collections(Buffer *line, const char *key, TargetCollections collections) {
    put_open(line, key, '{');
    put_number(line, "count", (int64_t)collections.count);
    put_number(line, "total_ns", (int64_t)collections.total_nanoseconds);
    put_number(line, "longest_ns", (int64_t)collections.longest_nanoseconds);
    put_close(line, '}');
}

static void write_heap(Writer *writer) {
    TargetHeap heap = {0};
    TargetMemory memory = {0};
    writer->operations->heap(&writer->call, &heap);
    writer->operations->memory(&writer->call, &memory);
    Buffer *line = writer_begin(writer, "heap");
    put_areas(line, "spaces", heap.spaces.items, heap.spaces.count);
    put_collections(line, "minor", heap.minor);
    put_collections(line, "full", heap.full);
    put_areas(line, "areas", memory.areas.items, memory.areas.count);
    put_open(line, "stacks", '[');
    VECTOR_EACH (stack, &memory.stacks) {
        put_open(line, NULL, '{');
        put_number(line, "thread", (int64_t)stack->thread);
        put_number(line, "used", (int64_t)stack->used);
        put_number(line, "limit", (int64_t)stack->limit);
        put_number(line, "depth", stack->depth);
        put_close(line, '}');
    }
    put_close(line, ']');
    put_end(&writer->lines);
}

/* The two ends of a recursion say the most: where it began and where it got to. They take turns by
   the dozens, because neighbours pack well. */
static void enqueue_from_both_ends(Writer *writer, const TargetIds *reached) {
    enum { TURN = 64 };
    for (size_t inner = 0, outer = reached->count; inner < outer;) {
        for (size_t i = 0; i < TURN && inner < outer; i++) {
            enqueue_object(writer, reached->items[--outer]);
        }
        for (size_t i = 0; i < TURN && inner < outer; i++) {
            enqueue_object(writer, reached->items[inner++]);
        }
    }
}

static TargetIds choose_virtual_threads(Writer *writer) {
    TargetVirtualThreads listed = {0};
    writer->operations->virtual_threads(
        &writer->call, writer->request->full_heap ? TARGET_EVERY_THREAD : MOST_THREADS_ALIKE,
        &listed);
    TargetIds ids = {0};
    VECTOR_EACH (each, &listed) {
        VECTOR_PUSH_IN(&writer->lasting, &ids, each->thread);
        table_put(&writer->listed_virtual, each->thread,
                  arena_copy(&writer->lasting, each, sizeof *each));
    }
    return ids;
}

static void write_threads(Writer *writer) {
    const DumpRequest *request = writer->request;
    TargetIds virtual = choose_virtual_threads(writer);
    TargetIds reached = {0};
    write_thread(writer, request->thread, &reached);
    write_outlines(writer, &request->exception, request->exception != 0);
    enqueue_object(writer, request->exception);
    enqueue_from_both_ends(writer, &reached);
    VECTOR_FREE(&reached);

    TargetIds threads = {0};
    writer->operations->threads(&writer->call, &threads);
    threads.items = arena_copy(&writer->lasting, threads.items, threads.count * sizeof(JdwpId));
    VECTOR_EACH (thread, &threads) {
        write_thread(writer, *thread, &writer->later);
    }
    VECTOR_EACH (thread, &virtual) {
        write_thread(writer, *thread, &writer->later);
    }
    table_free(&writer->listed_virtual);
    write_group(writer, 0);
    put_ids(writer_begin(writer, "threads"), "ids", &threads);
    put_end(&writer->lines);
}

/* They go ahead of what the last budget did not reach. That may be millions, so it moves only if
   the written part of the queue is too short to take them. */
static void enqueue_later_roots(Writer *writer) {
    TargetIds *queue = &writer->queue;
    size_t end = queue->count;
    VECTOR_EACH (root, &writer->later) {
        enqueue_object(writer, *root);
    }
    writer->later.count = 0;
    size_t added = queue->count - end;
    if (!added) {
        return;
    }
    JdwpId *roots = arena_copy(&writer->passing, queue->items + end, added * sizeof *roots);
    if (added <= writer->queue_done) {
        writer->queue_done -= added;
        queue->count = end;
    } else {
        JdwpId *unreached = queue->items + writer->queue_done;
        memmove(unreached + added, unreached, (end - writer->queue_done) * sizeof *unreached);
    }
    memcpy(queue->items + writer->queue_done, roots, added * sizeof *roots);
}

static void write_records(Writer *writer) {
    bool is_full = writer->request->full_heap;
    write_header(writer);
    write_heap(writer);
    write_threads(writer);
    if (is_full) {
        write_graph(writer);
    }
    write_objects(writer, is_full ? UINT64_MAX : THROWER_BUDGET);
    write_remaining_classes(writer);
    if (!is_full) {
        withhold_environment(writer);
    }
    /* Writing an object can bring up a class or a thread, and with it more roots. */
    for (uint64_t budget = OTHERS_BUDGET; writer->later.count; budget /= 4) {
        enqueue_later_roots(writer);
        write_objects(writer, is_full ? UINT64_MAX : budget);
    }
    write_outlines(writer, writer->queue.items + writer->queue_done,
                   writer->queue.count - writer->queue_done);
    writer_begin(writer, "end");
    put_end(&writer->lines);
}

static bool keep_going(UNUSED TargetCall *call, UNUSED uint64_t done, UNUSED uint64_t total) {
    return true;
}

int dump_write(const DumpRequest *request, int file) {
    Writer writer = {.request = request, .operations = request->target->operations};
    writer.call = (TargetCall){request->target, &writer.passing, .progress = keep_going};
    line_writer_open(&writer.lines, file);
    write_records(&writer);
    buffer_free(&writer.call.detail);
    arena_release(&writer.passing);
    arena_release(&writer.lasting);
    table_free(&writer.classes);
    sparse_free(&writer.marks);
    VECTOR_FREE(&writer.queue);
    VECTOR_FREE(&writer.later);
    return line_writer_close(&writer.lines);
}
