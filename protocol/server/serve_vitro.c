/* Vitro's own commands about the whole target and its heap. */
#include "protocol/server/command.h"

JdwpError serve_Vitro_Hello(Command *command) {
    TargetInfo info = {0};
    ASK(info, &info);
    command->session->knows_vitro = true;
    jdwp_put_int(command->out, JDWP_VITRO_REVISION);
    jdwp_put_int(command->out, info.pid);
    jdwp_put_byte(command->out, !command->control);
    jdwp_put_byte(command->out, command->control || info.has_full_heap);
    jdwp_put_id(command->out, info.thread);
    command_put_object(command, info.exception);
    jdwp_put_string(command->out, info.note);
    return JDWP_OK;
}

/* Its work is done while it waits in the inbox, where a long command's progress check sees it. */
JdwpError serve_Vitro_Cancel(UNUSED Command *command) {
    return JDWP_OK;
}

static void put_areas(Buffer *out, const TargetArea *areas, size_t count) {
    jdwp_put_int(out, (int32_t)count);
    for (size_t i = 0; i < count; i++) {
        jdwp_put_string(out, areas[i].name);
        jdwp_put_long(out, (int64_t)areas[i].used);
        jdwp_put_long(out, (int64_t)areas[i].capacity);
    }
}

JdwpError serve_Vitro_Memory(Command *command) {
    TargetMemory memory = {0};
    ASK(memory, &memory);
    put_areas(command->out, memory.areas.items, memory.areas.count);
    jdwp_put_int(command->out, (int32_t)memory.stacks.count);
    VECTOR_EACH (stack, &memory.stacks) {
        jdwp_put_id(command->out, stack->thread);
        jdwp_put_long(command->out, (int64_t)stack->used);
        jdwp_put_long(command->out, (int64_t)stack->limit);
        jdwp_put_int(command->out, stack->depth);
    }
    return JDWP_OK;
}

JdwpError serve_Vitro_Dump(Command *command) {
    const char *path = jdwp_read_string(&command->in, command->call.arena);
    JdwpId thread = jdwp_read_id(&command->in);
    const char *written = NULL;
    TELL(dump, path, thread, jdwp_read_byte(&command->in), &written);
    jdwp_put_string(command->out, written);
    return JDWP_OK;
}

static void put_collections(Buffer *out, TargetCollections collections) {
    jdwp_put_long(out, (int64_t)collections.count);
    jdwp_put_long(out, (int64_t)collections.total_nanoseconds);
    jdwp_put_long(out, (int64_t)collections.longest_nanoseconds);
}

JdwpError serve_VitroHeap_Spaces(Command *command) {
    TargetHeap heap = {0};
    ASK(heap, &heap);
    put_areas(command->out, heap.spaces.items, heap.spaces.count);
    put_collections(command->out, heap.minor);
    put_collections(command->out, heap.full);
    return JDWP_OK;
}

static void put_tally(Buffer *out, TargetTally tally) {
    jdwp_put_long(out, tally.count);
    jdwp_put_long(out, tally.bytes);
}

JdwpError serve_VitroHeap_Ages(Command *command) {
    TargetTally ages[TARGET_AGES] = {0};
    ASK(heap_ages, jdwp_read_byte(&command->in), ages);
    jdwp_put_int(command->out, TARGET_AGES);
    for (int age = 0; age < TARGET_AGES; age++) {
        put_tally(command->out, ages[age]);
    }
    return JDWP_OK;
}

static TargetHeapFilter read_filter(Command *command) {
    TargetHeapFilter filter = {.spaces = jdwp_read_byte(&command->in) & JDWP_SPACE_ALL};
    filter.live_only = jdwp_read_byte(&command->in);
    return filter;
}

static JdwpError put_named_class(Command *command, JdwpId class_id) {
    TargetClass type = {0};
    ASK(describe_class, class_id, &type);
    jdwp_put_id(command->out, class_id);
    command_put_name(command, type.signature);
    return JDWP_OK;
}

static int by_most_bytes(const void *left, const void *right) {
    const TargetClassTally *a = left;
    const TargetClassTally *b = right;
    if (a->tally.bytes != b->tally.bytes) {
        return a->tally.bytes < b->tally.bytes ? 1 : -1;
    }
    return (a->class_id > b->class_id) - (a->class_id < b->class_id);
}

JdwpError serve_VitroHeap_Histogram(Command *command) {
    TargetHistogram histogram = {0};
    ASK(heap_histogram, read_filter(command), &histogram);
    if (histogram.count) {
        qsort(histogram.items, histogram.count, sizeof *histogram.items, by_most_bytes);
    }
    jdwp_put_int(command->out, (int32_t)histogram.count);
    VECTOR_EACH (row, &histogram) {
        JDWP_TRY(put_named_class(command, row->class_id));
        put_tally(command->out, row->tally);
    }
    return JDWP_OK;
}

static JdwpError put_class_of(Command *command, JdwpId id) {
    TargetObject object = {0};
    ASK(describe_object, id, &object);
    jdwp_put_id(command->out, object.class_id);
    return JDWP_OK;
}

static JdwpError put_placement(Command *command, JdwpId id, TargetPlacement *placement) {
    JDWP_TRY(put_class_of(command, id));
    ASK(object_placement, id, placement);
    jdwp_put_byte(command->out, placement->space);
    jdwp_put_byte(command->out, placement->age);
    jdwp_put_long(command->out, (int64_t)placement->size);
    return JDWP_OK;
}

JdwpError serve_VitroHeap_Objects(Command *command) {
    TargetHeapFilter filter = read_filter(command);
    filter.class_id = jdwp_read_id(&command->in);
    uint64_t skip = (uint64_t)jdwp_read_long(&command->in);
    TargetPage page = {0};
    ASK(heap_objects, filter, skip, (uint64_t)jdwp_read_long(&command->in), &page);
    jdwp_put_long(command->out, (int64_t)page.total);
    jdwp_put_int(command->out, (int32_t)page.objects.count);
    VECTOR_EACH (object, &page.objects) {
        jdwp_put_value(command->out, *object);
        JDWP_TRY(put_placement(command, object->bits, &(TargetPlacement){0}));
    }
    return JDWP_OK;
}

JdwpError serve_VitroHeap_ObjectInfo(Command *command) {
    JdwpId id;
    JDWP_TRY(command_object(command, JDWP_TAG_OBJECT, &id, &(TargetObject){0}));
    TargetPlacement placement = {0};
    JDWP_TRY(put_placement(command, id, &placement));
    TargetMonitor monitor = {0};
    ASK(object_monitor, id, &monitor);
    jdwp_put_long(command->out, (int64_t)placement.address);
    jdwp_put_long(command->out, (int64_t)placement.header);
    jdwp_put_int(command->out, placement.hash);
    jdwp_put_byte(command->out, placement.is_inflated);
    jdwp_put_id(command->out, monitor.owner);
    jdwp_put_int(command->out, monitor.entry_count);
    jdwp_put_int(command->out, (int32_t)monitor.waiters.count);
    return JDWP_OK;
}

static void put_root(Command *command, const TargetRoot *root) {
    jdwp_put_byte(command->out, root->kind);
    command_put_name(command, root->text);
    jdwp_put_id(command->out, root->thread);
    jdwp_put_int(command->out, root->depth);
    jdwp_put_int(command->out, root->slot);
}

static JdwpError put_links(Command *command, const TargetLink *links, size_t count) {
    jdwp_put_int(command->out, (int32_t)count);
    for (size_t i = 0; i < count; i++) {
        jdwp_put_value(command->out, links[i].object);
        JDWP_TRY(put_class_of(command, links[i].object.bits));
        command_put_name(command, links[i].via);
    }
    return JDWP_OK;
}

JdwpError serve_VitroHeap_Referrers(Command *command) {
    JdwpId id;
    JDWP_TRY(command_object(command, JDWP_TAG_OBJECT, &id, &(TargetObject){0}));
    int32_t limit = jdwp_read_int(&command->in);
    TargetReferrers referrers = {0};
    ASK(heap_referrers, id, limit > 0 ? limit : INT32_MAX, &referrers);
    jdwp_put_int(command->out, (int32_t)referrers.roots.count);
    VECTOR_EACH (root, &referrers.roots) {
        put_root(command, root);
    }
    return put_links(command, referrers.objects.items, referrers.objects.count);
}

JdwpError serve_VitroHeap_Path(Command *command) {
    JdwpId id;
    JDWP_TRY(command_object(command, JDWP_TAG_OBJECT, &id, &(TargetObject){0}));
    TargetPath path = {0};
    ASK(heap_path, id, &path);
    put_root(command, &path.root);
    return put_links(command, path.links.items, path.links.count);
}

JdwpError serve_VitroHeap_Mark(Command *command) {
    return command->control->heap_mark(&command->call);
}

JdwpError serve_VitroHeap_Diff(Command *command) {
    TargetGrowths growths = {0};
    TELL(heap_diff, &growths);
    jdwp_put_int(command->out, (int32_t)growths.count);
    VECTOR_EACH (growth, &growths) {
        JDWP_TRY(put_named_class(command, growth->class_id));
        put_tally(command->out, growth->young);
        put_tally(command->out, growth->old);
    }
    return JDWP_OK;
}

JdwpError serve_VitroHeap_Export(Command *command) {
    TargetTally written = {0};
    ASK(heap_export, jdwp_read_string(&command->in, command->call.arena), &written);
    put_tally(command->out, written);
    return JDWP_OK;
}

JdwpError serve_VitroHeap_Collect(Command *command) {
    return command->control->collect(&command->call, jdwp_read_byte(&command->in));
}
