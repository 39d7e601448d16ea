/* Vitro's own commands about the objects in the heap. */
#include "protocol/heap/queries.h"
#include "protocol/server/command.h"
#include "protocol/server/parked_roots.h"

static void put_tally(Buffer *out, TargetTally tally) {
    jdwp_put_long(out, tally.count);
    jdwp_put_long(out, tally.bytes);
}

JdwpError serve_VitroHeap_Ages(Command *command) {
    TargetTally ages[TARGET_AGES] = {0};
    JDWP_TRY(query_ages(&command->call, jdwp_read_byte(&command->in), ages));
    jdwp_put_int(command->out, TARGET_AGES);
    for (int age = 0; age < TARGET_AGES; age++) {
        put_tally(command->out, ages[age]);
    }
    return JDWP_OK;
}

static HeapFilter read_filter(Command *command) {
    unsigned bits = jdwp_read_byte(&command->in);
    HeapFilter filter = {.spaces = bits & JDWP_SPACE_ALL, .new_only = bits & JDWP_SINCE_MARK};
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
    const ClassTally *a = left;
    const ClassTally *b = right;
    if (a->tally.bytes != b->tally.bytes) {
        return a->tally.bytes < b->tally.bytes ? 1 : -1;
    }
    return (a->class_id > b->class_id) - (a->class_id < b->class_id);
}

JdwpError serve_VitroHeap_Histogram(Command *command) {
    HeapHistogram histogram = {0};
    JDWP_TRY(query_histogram(&command->call, read_filter(command), &histogram));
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
    HeapFilter filter = read_filter(command);
    filter.class_id = jdwp_read_id(&command->in);
    uint64_t skip = (uint64_t)jdwp_read_long(&command->in);
    HeapPage page = {0};
    JDWP_TRY(
        query_objects(&command->call, filter, skip, (uint64_t)jdwp_read_long(&command->in), &page));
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

static JdwpError put_link(Command *command, HeapLink link) {
    jdwp_put_value(command->out, link.object);
    JDWP_TRY(put_class_of(command, link.object.bits));
    command_put_name(command, link.via);
    return JDWP_OK;
}

static JdwpError put_links(Command *command, const HeapLink *links, size_t count) {
    jdwp_put_int(command->out, (int32_t)count);
    for (size_t i = 0; i < count; i++) {
        JDWP_TRY(put_link(command, links[i]));
    }
    return JDWP_OK;
}

JdwpError serve_VitroHeap_Referrers(Command *command) {
    JdwpId id;
    JDWP_TRY(command_object(command, JDWP_TAG_OBJECT, &id, &(TargetObject){0}));
    int32_t limit = jdwp_read_int(&command->in);
    HeapReferrers referrers = {0};
    JDWP_TRY(query_referrers(&command->call, id, limit > 0 ? limit : INT32_MAX, false, &referrers));
    jdwp_put_int(command->out, (int32_t)referrers.roots.count);
    VECTOR_EACH (root, &referrers.roots) {
        put_root(command, root);
    }
    return put_links(command, referrers.objects.items, referrers.objects.count);
}

JdwpError serve_VitroHeap_Path(Command *command) {
    JdwpId id;
    JDWP_TRY(command_object(command, JDWP_TAG_OBJECT, &id, &(TargetObject){0}));
    HeapPath path = {0};
    JDWP_TRY(query_path(&command->call, id, &path));
    path_start_at_parked_frame(&command->call, &path);
    put_root(command, &path.root);
    return put_links(command, path.links.items, path.links.count);
}

JdwpError serve_VitroHeap_Mark(Command *command) {
    return command->control->heap_mark(&command->call);
}

JdwpError serve_VitroHeap_Diff(Command *command) {
    ClassGrowths growths = {0};
    JDWP_TRY(query_diff(&command->call, &growths));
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
    ASK(heap_export, jdwp_read_string(&command->in, command->call.arena), true, &written);
    put_tally(command->out, written);
    return JDWP_OK;
}

JdwpError serve_VitroHeap_Collect(Command *command) {
    return command->control->collect(&command->call, jdwp_read_byte(&command->in));
}

/* Each row gives objects their ids, and may pass over a large array, so there is a bound. */
static JdwpError read_limit(Command *command, uint32_t *limit) {
    *limit = (uint32_t)jdwp_read_int(&command->in);
    return *limit > COMMAND_LIST_LIMIT ? JDWP_ERROR_ILLEGAL_ARGUMENT : JDWP_OK;
}

JdwpError serve_VitroHeap_Holders(Command *command) {
    JdwpId object = jdwp_read_id(&command->in);
    uint32_t limit;
    JDWP_TRY(read_limit(command, &limit));
    HeapHolders holders = {0};
    JDWP_TRY(query_holders(&command->call, object, limit, &holders));
    put_tally(command->out, holders.retained);
    jdwp_put_long(command->out, (int64_t)holders.holdings);
    jdwp_put_int(command->out, (int32_t)holders.rows.count);
    VECTOR_EACH (row, &holders.rows) {
        jdwp_put_int(command->out, (int32_t)row->depth);
        JDWP_TRY(put_link(command, row->link));
        put_root(command, &row->root);
        put_tally(command->out, row->retained);
    }
    return JDWP_OK;
}

static JdwpError put_routes(Command *command, const HeapRoutes *routes) {
    jdwp_put_byte(command->out, routes->has_mark);
    put_tally(command->out, routes->total);
    jdwp_put_long(command->out, (int64_t)routes->count);
    jdwp_put_int(command->out, (int32_t)routes->largest.count);
    VECTOR_EACH (route, &routes->largest) {
        command_put_name(command, route->name);
        put_tally(command->out, route->amount);
        put_root(command, &route->root);
        jdwp_put_int(command->out, (int32_t)route->steps.count);
        VECTOR_EACH (step, &route->steps) {
            JDWP_TRY(put_link(command, (HeapLink){step->example, step->via}));
            command_put_name(command, step->repeated);
            jdwp_put_long(command->out, step->count);
            jdwp_put_long(command->out, step->new_count);
        }
    }
    return JDWP_OK;
}

JdwpError serve_VitroHeap_Routes(Command *command) {
    JdwpId class_id = jdwp_read_id(&command->in);
    bool new_only = jdwp_read_byte(&command->in);
    uint32_t limit;
    JDWP_TRY(read_limit(command, &limit));
    HeapRoutes routes = {0};
    JDWP_TRY(query_routes(&command->call, class_id, new_only, limit, &routes));
    return put_routes(command, &routes);
}

JdwpError serve_VitroHeap_Leaks(Command *command) {
    uint32_t limit;
    JDWP_TRY(read_limit(command, &limit));
    HeapRoutes routes = {0};
    JDWP_TRY(query_leaks(&command->call, limit, &routes));
    return put_routes(command, &routes);
}
