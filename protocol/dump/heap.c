/* Queries on the whole heap, for a dump that holds it. */
#include <string.h>

#include "protocol/dump/model.h"

JdwpError dump_has_whole_heap(const Dump *dump) {
    return !dump->info.has_full_heap ? JDWP_ERROR_NEEDS_FULL_HEAP
           : dump->is_complete && dump->captured_count == dump->object_list.count
               ? JDWP_OK
               : JDWP_ERROR_NOT_CAPTURED;
}

static bool passes(const DumpShape *shape, TargetHeapFilter filter) {
    return shape->placement.space & filter.spaces && !(filter.live_only && shape->is_dead) &&
           (!filter.class_id || filter.class_id == shape->class->id);
}

static void add_to(TargetTally *tally, const DumpShape *shape) {
    tally->count++;
    tally->bytes += (int64_t)shape->placement.size;
}

JdwpError dump_heap_ages(TargetCall *call, bool live_only, TargetTally out[TARGET_AGES]) {
    JDWP_TRY(dump_has_whole_heap(dump_of(call)));
    VECTOR_EACH (object, &dump_of(call)->object_list) {
        const DumpShape *shape = (*object)->shape;
        if (passes(shape, (TargetHeapFilter){JDWP_SPACE_YOUNG, .live_only = live_only})) {
            add_to(&out[shape->placement.age], shape);
        }
    }
    return JDWP_OK;
}

JdwpError dump_heap_histogram(TargetCall *call, TargetHeapFilter filter, TargetHistogram *out) {
    const Dump *dump = dump_of(call);
    JDWP_TRY(dump_has_whole_heap(dump));
    TargetTally *tallies = ARENA_ARRAY(call->arena, TargetTally, dump->class_list.count);
    VECTOR_EACH (object, &dump->object_list) {
        const DumpShape *shape = (*object)->shape;
        if (passes(shape, filter)) {
            add_to(&tallies[shape->class->index], shape);
        }
    }
    for (size_t i = 0; i < dump->class_list.count; i++) {
        if (tallies[i].count) {
            VECTOR_PUSH_IN(call->arena, out,
                           (TargetClassTally){dump->class_list.items[i]->id, tallies[i]});
        }
    }
    return JDWP_OK;
}

static JdwpValue value_of(const DumpObject *object) {
    return (JdwpValue){object->shape->outline.tag, object->id};
}

JdwpError dump_heap_objects(TargetCall *call, TargetHeapFilter filter, uint64_t skip,
                            uint64_t limit, TargetPage *out) {
    JDWP_TRY(dump_has_whole_heap(dump_of(call)));
    VECTOR_EACH (object, &dump_of(call)->object_list) {
        if (passes((*object)->shape, filter) && out->total++ >= skip &&
            out->objects.count < limit) {
            VECTOR_PUSH_IN(call->arena, &out->objects, value_of(*object));
        }
    }
    return JDWP_OK;
}

/* A reference that an object holds: in a field, at an index, or in a way that has only a name. */
typedef struct Edge {
    const DumpObject *from;
    const char *name; /* NULL for an element */
    uint32_t index;
    bool is_weak;
} Edge;

typedef void EdgeVisitor(void *context, Edge edge, JdwpId to);

static bool is_referent(const DumpField *field) {
    return same_text(field->member.name, "referent") &&
           same_text(field->owner->about.signature, "Ljava/lang/ref/Reference;");
}

static void visit_fields(const DumpObject *object, const DumpClass *class, bool statics,
                         EdgeVisitor *visit, void *context) {
    for (size_t i = 0; i < class->fields.count; i++) {
        const DumpField *field = &class->field_details[i];
        if (field->type == TYPE_REFERENCE && !(field->member.modifiers & ACC_STATIC) == !statics) {
            visit(context, (Edge){object, field->member.name, 0, is_referent(field)},
                  statics ? field->value : ((const uint64_t *)object->content)[field->index]);
        }
    }
}

static void visit_edges(const Dump *dump, const DumpObject *object, EdgeVisitor *visit,
                        void *context) {
    const DumpClass *class = object->shape->class;
    for (uint32_t i = 0; class->element_type == TYPE_REFERENCE && i < object->value_count; i++) {
        visit(context, (Edge){object, .index = i}, ((const uint64_t *)object->content)[i]);
    }
    for (class = class->element_type ? NULL : class; class; class = class->super) {
        visit_fields(object, class, false, visit, context);
    }
    JdwpTag tag = object->shape->outline.tag;
    const DumpClass *reflected =
        tag == JDWP_TAG_CLASS_OBJECT ? dump_find(&dump->classes, object->id) : NULL;
    if (reflected) {
        visit_fields(object, reflected, true, visit, context);
    }
}

static const char *via(Arena *arena, Edge edge) {
    return edge.name ? edge.name : arena_format(arena, "%u", edge.index);
}

typedef struct ReferrerSearch {
    Arena *arena;
    JdwpId object;
    uint64_t limit;
    TargetReferrers *out;
} ReferrerSearch;

static void note_referrer(void *context, Edge edge, JdwpId to) {
    ReferrerSearch *search = context;
    if (to != search->object || search->out->objects.count >= search->limit) {
        return;
    }
    /* A static field that is listed as a root is not listed again. */
    bool is_listed = false;
    VECTOR_EACH (root, &search->out->roots) {
        is_listed |= root->holder == edge.from->id;
    }
    if (!is_listed) {
        VECTOR_PUSH_IN(search->arena, &search->out->objects,
                       (TargetLink){value_of(edge.from), via(search->arena, edge)});
    }
}

JdwpError dump_heap_referrers(TargetCall *call, JdwpId object, uint64_t limit,
                              TargetReferrers *out) {
    const Dump *dump = dump_of(call);
    JDWP_TRY(dump_has_whole_heap(dump));
    VECTOR_EACH (root, &dump->roots) {
        if (root->object == object && out->roots.count < limit) {
            VECTOR_PUSH_IN(call->arena, &out->roots, root->about);
        }
    }
    ReferrerSearch search = {call->arena, object, limit, out};
    VECTOR_EACH (holder, &dump->object_list) {
        if (!(*holder)->shape->is_dead) {
            visit_edges(dump, *holder, note_referrer, &search);
        }
    }
    return JDWP_OK;
}

typedef struct Arrival {
    const DumpRoot *root;
    Edge edge; /* from NULL where the root holds the object itself */
} Arrival;

typedef struct PathSearch {
    const Dump *dump;
    Arrival *arrivals; /* by the object's index */
    const DumpObject **queue;
    size_t queued;
} PathSearch;

static void arrive(PathSearch *search, JdwpId id, Arrival arrival) {
    const DumpObject *object = dump_object(search->dump, id);
    if (object && !search->arrivals[object->index].root) {
        search->arrivals[object->index] = arrival;
        search->queue[search->queued++] = object;
    }
}

static void follow_if_strong(void *context, Edge edge, JdwpId to) {
    PathSearch *search = context;
    if (!edge.is_weak) {
        arrive(search, to, (Arrival){search->arrivals[edge.from->index].root, edge});
    }
}

static void trace_back(TargetCall *call, const Arrival *arrivals, const DumpObject *goal,
                       TargetPath *out) {
    out->root = arrivals[goal->index].root->about;
    for (const DumpObject *object = goal; object; object = arrivals[object->index].edge.from) {
        out->links.count++;
    }
    out->links.items = ARENA_ARRAY(call->arena, TargetLink, out->links.count);
    TargetLink *link = out->links.items + out->links.count;
    for (const DumpObject *object = goal; object; object = arrivals[object->index].edge.from) {
        Arrival arrival = arrivals[object->index];
        *--link =
            (TargetLink){value_of(object), arrival.edge.from ? via(call->arena, arrival.edge) : ""};
    }
}

/* The VM's own roots explain less, so they are tried last. False when cancelled. */
static bool search_from(TargetCall *call, PathSearch *search, bool of_vm, const DumpObject *goal) {
    size_t done = search->queued;
    VECTOR_EACH (root, &search->dump->roots) {
        if (of_vm ==
            (root->about.kind == JDWP_ROOT_VM || root->about.kind == JDWP_ROOT_JNI_LOCAL)) {
            arrive(search, root->object, (Arrival){.root = root});
        }
    }
    for (; done < search->queued && !search->arrivals[goal->index].root; done++) {
        const DumpObject *object = search->queue[done];
        visit_edges(search->dump, object, follow_if_strong, search);
        follow_if_strong(search, (Edge){object, .name = "<class>"}, object->shape->class->id);
        if (!call->progress(call, done, search->dump->object_list.count)) {
            return false;
        }
    }
    return true;
}

JdwpError dump_heap_path(TargetCall *call, JdwpId object, TargetPath *out) {
    const Dump *dump = dump_of(call);
    JDWP_TRY(dump_has_whole_heap(dump));
    const DumpObject *goal = dump_object(dump, object);
    if (!goal) {
        return JDWP_ERROR_INVALID_OBJECT;
    }
    size_t count = dump->object_list.count;
    PathSearch search = {dump, ARENA_ARRAY(call->arena, Arrival, count),
                         ARENA_ARRAY(call->arena, const DumpObject *, count), 0};
    if (!search_from(call, &search, false, goal) || !search_from(call, &search, true, goal)) {
        return JDWP_ERROR_CANCELLED;
    }
    if (search.arrivals[goal->index].root) {
        trace_back(call, search.arrivals, goal, out);
    } else if (!goal->shape->is_dead) {
        /* It was reachable, so by a reference that only class metadata holds. */
        out->root = (TargetRoot){JDWP_ROOT_CLASS, .text = "a class's constants or its loader"};
        VECTOR_PUSH_IN(call->arena, &out->links, (TargetLink){value_of(goal), ""});
    }
    return JDWP_OK;
}
