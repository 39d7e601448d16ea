/* The records of threads, their groups, their frames and their monitors. */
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

static void append_tags(Buffer *out, const TargetValues *values) {
    VECTOR_EACH (value, values) {
        buffer_append_byte(out, jdwp_tag_is_object(value->tag) ? JDWP_TAG_OBJECT : value->tag);
    }
}

static void put_values(Buffer *entries, const TargetValues *values, TargetIds *reached) {
    VECTOR_EACH (value, values) {
        Type type = dump_stored_type(value->tag);
        put_value(entries, NULL, type, value->bits);
        if (type == TYPE_REFERENCE && value->bits) {
            VECTOR_PUSH(reached, value->bits);
        }
    }
}

typedef struct FrameRun {
    Run run;
    Buffer key;
    uint64_t address; /* of the last frame */
} FrameRun;

static size_t site_of(Writer *writer, FrameRun *frames, const TargetFrame *frame,
                      const TargetFrameValues *values) {
    const JdwpLocation *at = &frame->location;
    int64_t step = (int64_t)(frame->address - frames->address);
    int64_t fixed[] = {
        (int64_t)at->method,         at->offset, frame->tier, frame->size, frame->is_obsolete, step,
        (int64_t)values->slots.count};
    buffer_truncate(&frames->key, 0);
    buffer_append(&frames->key, fixed, sizeof fixed);
    append_tags(&frames->key, &values->slots);
    append_tags(&frames->key, &values->operands);
    frames->address = frame->address;

    bool is_new;
    size_t index = run_shape(&frames->run, frames->key.bytes, frames->key.length, &is_new);
    if (is_new) {
        write_code(writer, at->class_id);
        TargetMethod method = {0};
        writer->operations->describe_method(&writer->call, at->method, &method);
        const char *tags = frames->key.bytes + sizeof fixed;
        Buffer *site = &frames->run.shapes;
        put_open(site, NULL, '{');
        put_text(site, "name",
                 arena_format(&writer->passing, "%s.%s", write_class(writer, at->class_id)->name,
                              method.member.name));
        put_number(site, "method", (int64_t)at->method);
        put_number(site, "bci", at->offset);
        put_number(site, "tier", frame->tier);
        put_number(site, "size", frame->size);
        put_number(site, "step", step);
        if (frame->is_obsolete) {
            put_value(site, "obsolete", TYPE_BOOLEAN, true);
        }
        put_utf8(site, "slots", tags, values->slots.count);
        put_utf8(site, "operands", tags + values->slots.count, values->operands.count);
        put_close(site, '}');
    }
    return index;
}

static void write_frames(Writer *writer, JdwpId thread, uint32_t count, TargetIds *reached) {
    FrameRun frames = {0};
    for (uint32_t depth = 0; depth < count && !writer->lines.error; depth++) {
        TargetFrame frame = {0};
        TargetFrameValues values = {0};
        JdwpError error = writer->operations->frame(&writer->call, thread, depth, &frame);
        INVARIANT(error == JDWP_OK);
        writer->operations->frame_values(&writer->call, thread, depth, &values);
        Buffer *entries = &frames.run.entries;
        put_open(entries, NULL, '[');
        put_number(entries, NULL, (int64_t)site_of(writer, &frames, &frame, &values));
        put_values(entries, &values.slots, reached);
        put_values(entries, &values.operands, reached);
        put_close(entries, ']');
        if (run_is_full(&frames.run) || depth + 1 == count) {
            put_number(writer_begin(writer, "frames"), "thread", (int64_t)thread);
            run_finish(writer, &frames.run, "sites", "frames");
            arena_release(&writer->passing);
        }
    }
    run_free(&frames.run);
    buffer_free(&frames.key);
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

    Buffer *line = writer_begin(writer, "thread");
    put_number(line, "id", (int64_t)id);
    put_utf8(line, "name", thread.name.bytes, thread.name.length);
    put_number(line, "group", (int64_t)thread.group);
    put_number(line, "status", thread.status);
    put_number(line, "depth", count);
    put_number(line, "contended", (int64_t)monitors.contended.bits);
    put_end(&writer->lines);
    write_monitor(writer, monitors.contended.bits);
    VECTOR_PUSH(reached, monitors.contended.bits);

    /* A synchronized recursion holds as many monitors as it has frames. */
    Run held = {0};
    VECTOR_EACH (monitor, &monitors.held) {
        write_monitor(writer, monitor->object.bits);
        VECTOR_PUSH(reached, monitor->object.bits);
        put_open(&held.entries, NULL, '[');
        put_number(&held.entries, NULL, (int64_t)monitor->object.bits);
        put_number(&held.entries, NULL, monitor->depth);
        put_close(&held.entries, ']');
        if (run_is_full(&held) || monitor == &VECTOR_LAST(&monitors.held)) {
            put_number(writer_begin(writer, "locks"), "thread", (int64_t)id);
            run_finish(writer, &held, NULL, "held");
        }
    }
    run_free(&held);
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
