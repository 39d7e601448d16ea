/* The records of threads, their groups and their monitors. */
#include "protocol/dump/writing.h"

static void write_monitor(Writer *writer, JdwpId object) {
    TargetMonitor monitor = {0};
    if (writer_mark(writer, object, MARK_MONITOR) &&
        ASK(writer, object_monitor, object, &monitor)) {
        Buffer *line = writer_begin(writer, "monitor");
        put_number(line, "object", (int64_t)object);
        put_number(line, "owner", (int64_t)monitor.owner);
        put_number(line, "entries", monitor.entry_count);
        put_ids(line, "waiters", &monitor.waiters);
        put_end(&writer->lines);
    }
}

/* A synchronized recursion holds as many monitors as it has frames. */
static void write_locks(Writer *writer, JdwpId thread, const TargetThreadMonitors *monitors,
                        TargetIds *reached) {
    Run run = {.is_packed = monitors->held.count > MOST_PLAIN_ENTRIES};
    VECTOR_EACH (held, &monitors->held) {
        JdwpId object = held->object.bits;
        if (!reached->count || VECTOR_LAST(reached) != object) {
            VECTOR_PUSH(reached, object);
        }
        write_monitor(writer, object);
        run_begin_entry(&run);
        run_put(&run, run.leading, NULL, (uint64_t[]){object, (uint64_t)(int64_t)held->depth}, 2);
        run_end_entry(&run);
        if (run_is_full(&run) || held == &VECTOR_LAST(&monitors->held)) {
            put_number(writer_begin_run(writer, &run, "locks"), "thread", (int64_t)thread);
            run_finish(&run, &writer->lines, NULL, "held");
        }
    }
    run_free(&run);
}

void write_thread(Writer *writer, JdwpId id, TargetIds *reached) {
    TargetThread thread = {0};
    if (!writer_mark(writer, id, MARK_DESCRIBED) || !ASK(writer, describe_thread, id, &thread)) {
        return;
    }
    uint32_t count = 0;
    TargetThreadMonitors monitors = {0};
    writer->operations->frame_count(&writer->call, id, &count);
    writer->operations->thread_monitors(&writer->call, id, &monitors);
    write_outlines(writer, &id, 1);
    VECTOR_PUSH(&writer->later, id);
    bool awaits_class = monitors.awaited_class && write_class(writer, monitors.awaited_class);

    Buffer *line = writer_begin(writer, "thread");
    put_number(line, "id", (int64_t)id);
    put_utf8(line, "name", thread.name.bytes, thread.name.length);
    put_number(line, "group", (int64_t)thread.group);
    put_number(line, "status", thread.status);
    put_number(line, "depth", count);
    put_number(line, "contended", (int64_t)monitors.contended.bits);
    put_number(line, "serial", thread.serial);
    if (thread.is_virtual) {
        put_value(line, "virtual", TYPE_BOOLEAN, true);
    }
    const TargetVirtualThread *listed = table_get(&writer->listed_virtual, id);
    if (listed) {
        put_number(line, "unlisted", listed->unlisted);
    }
    if (awaits_class) {
        put_number(line, "awaited_class", (int64_t)monitors.awaited_class);
        put_number(line, "initializer", (int64_t)monitors.initializer);
    }
    put_end(&writer->lines);
    write_monitor(writer, monitors.contended.bits);
    VECTOR_PUSH(reached, monitors.contended.bits);
    write_locks(writer, id, &monitors, reached);
    write_frames(writer, id, count, reached);
}

void write_group(Writer *writer, JdwpId id) {
    TargetGroup group = {0};
    if ((id && !writer_mark(writer, id, MARK_DESCRIBED)) ||
        !ASK(writer, describe_group, id, &group)) {
        return;
    }
    write_outlines(writer, &id, id != 0);
    VECTOR_PUSH(&writer->later, id);
    Buffer *line = writer_begin(writer, "group");
    put_number(line, "id", (int64_t)id);
    put_utf8(line, "name", group.name.bytes, group.name.length);
    put_number(line, "parent", (int64_t)group.parent);
    put_ids(line, "threads", &group.threads);
    put_ids(line, "groups", &group.groups);
    put_end(&writer->lines);
    VECTOR_EACH (child, &group.groups) {
        write_group(writer, *child);
    }
}
