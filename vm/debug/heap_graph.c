#include "vm/debug/heap_graph.h"

#include "protocol/heap/queries.h"
#include "vm/debug/heap_roots.h"
#include "vm/debug/ids.h"
#include "vm/debug/live.h"
#include "vm/debug/operations.h"
#include "vm/heap/class_graph.h"
#include "vm/heap/mark.h"
#include "vm/heap/metaspace.h"
#include "vm/heap/roots.h"
#include "vm/heap/walk.h"
#include "vm/heap/weak_set.h"
#include "vm/library/fields.h"
#include "vm/link/loader.h"
#include "vm/threads/safepoint.h"

/* An object is fetched from memory while so many before it are expanded. */
enum { LOOK_AHEAD = 16 };

typedef struct LiveGraph {
    ObjectGraph graph;
    Marks reachable;     /* or NULL */
    size_t marked_bytes; /* as far as progress has been told */
    bool *is_permanent;  /* by class */
} LiveGraph;

/* The mark outlasts a connection, so that a debugger can come back for the growth. */
static GraphMark *mark;
static Arena mark_arena;

static uint32_t index_of(const Class *class) {
    return class ? (uint32_t)metaspace_class_index(class) : NO_CLASS;
}

static GraphNode mirror_of(const Class *class) {
    return reference_encode(handle_get(class->mirror));
}

/* ---- Objects ---- */

static bool report_marking(void *context, size_t marked_bytes) {
    LiveGraph *live = context;
    size_t more = marked_bytes - live->marked_bytes;
    live->marked_bytes = marked_bytes;
    return graph_advance(&live->graph, more);
}

static const uint64_t *find_reachable(ObjectGraph *graph, bool counts_weak) {
    LiveGraph *live = (LiveGraph *)graph;
    Strength weakest = counts_weak ? STRENGTH_PHANTOM : STRENGTH_SOFT;
    live->reachable = mark_for_query(weakest, report_marking, live);
    return live->reachable;
}

/* Takes objects from `*place` on, and returns how many. Finding the next object waits for this
   one's class to be read, and then its size. In a run of instances of one class it need not. */
ALWAYS_INLINE size_t fill_batch(const uint64_t *only, char **place, char *top, JdwpSpace space,
                                GraphObject *objects) {
    const Class *repeated = NULL;
    GraphObject entry = {.space = space};
    GraphObject *next = objects;
    size_t size = 0;
    char *at = *place;
    for (; at < top && next < objects + GRAPH_BATCH; at += size) {
        Object *object = (Object *)at;
        if (only && !marks_test(only, reference_encode(object))) {
            size = (size_t)(marks_find(only, true, at, top) - at);
            repeated = NULL;
            continue;
        }
        walk_prefetch(object);
        size_t gap = gap_size(object);
        if (UNLIKELY(gap)) {
            size = gap;
            repeated = NULL;
            continue;
        }
        const Class *class = object_class(object);
        if (class != repeated) {
            size = scan_size(object, class);
            repeated = class->shape < SHAPE_MIRROR ? class : NULL;
            entry.class = (uint32_t)metaspace_class_index(class);
            entry.words = (uint32_t)(size / GRAPH_WORD);
        }
        entry.node = reference_encode(object);
        entry.age = object->status & STATUS_AGE_MASK;
        *next++ = entry;
    }
    *place = at;
    return (size_t)(next - objects);
}

static JdwpError each_object(ObjectGraph *graph, JdwpSpace spaces, const uint64_t *only,
                             ObjectVisitor *visit, void *context) {
    const Space order[] = {SPACE_OLD, heap.survivor, SPACE_EDEN};
    GraphObject objects[GRAPH_BATCH];
    for (size_t index = 0; index < COUNT_OF(order); index++) {
        const Region *region = &heap.regions[order[index]];
        JdwpSpace space = jdwp_space_of(order[index]);
        char *top = spaces & space ? region->top : region->base;
        for (char *place = region->base; place < top && !graph->error;) {
            const char *start = place;
            size_t count = only ? fill_batch(only, &place, top, space, objects)
                                : fill_batch(NULL, &place, top, space, objects);
            visit(context, objects, count);
            graph_advance(graph, (size_t)(place - start));
        }
    }
    return graph->error;
}

static void add_marked(UNUSED ObjectGraph *graph, NodeSet set) {
    VECTOR_EACH (object, weak_set_objects()) {
        node_set_add(set, *object);
    }
}

/* ---- Edges ---- */

/* Those that no field shows. */
typedef struct HiddenEdges {
    RootVisitor cells;
    ClassVisitor classes;
    GraphBatch *batch;
    GraphPlace class_place;
} HiddenEdges;

static void add_edge(GraphBatch *batch, GraphNode target, GraphPlace place) {
    if (target) {
        VECTOR_PUSH(&batch->edges, (GraphEdge){target, place});
    }
}

static void add_constant(RootVisitor *visitor, Object **cell) {
    add_edge(((HiddenEdges *)visitor)->batch, reference_encode(*cell), GRAPH_CONSTANT);
}

static void add_class(ClassVisitor *visitor, Class *class) {
    HiddenEdges *edges = (HiddenEdges *)((char *)visitor - offsetof(HiddenEdges, classes));
    add_edge(edges->batch, mirror_of(class), edges->class_place);
}

/* Each is written, and counted only if it is not null, which saves a branch. */
ALWAYS_INLINE void add_fields(GraphBatch *batch, Object *object, const Class *class) {
    GraphEdge *next = graph_edge_room(batch, class->reference_count);
    const uint32_t *offset = class->reference_offsets;
    for (uint32_t left = class->reference_count; left; left--, offset++) {
        Reference target = FIELD(Reference, object, *offset);
        *next = (GraphEdge){target, *offset};
        next += target != 0;
    }
    batch->edges.count = (size_t)(next - batch->edges.items);
}

static void add_run(GraphBatch *batch, ReferenceRun run, GraphPlace first, GraphPlace step) {
    GraphEdge *next = graph_edge_room(batch, (size_t)(run.end - run.first));
    for (const Reference *field = run.first; field < run.end; field++, first += step) {
        *next = (GraphEdge){*field, first};
        next += *field != 0;
    }
    batch->edges.count = (size_t)(next - batch->edges.items);
}

static void add_special_edges(GraphBatch *batch, Object *object, EdgeChoice choice) {
    const Class *class = object_class(object);
    HiddenEdges hidden = {{add_constant}, {add_class}, batch, GRAPH_RELATED_CLASS};
    switch (class->shape) {
    case SHAPE_OBJECT_ARRAY:
        add_run(batch, scan_run(object, class), 0, 1);
        break;
    case SHAPE_REFERENCE:
        add_edge(batch, choice == EDGES_STRONG ? 0 : *scan_referent(object),
                 reference_referent_offset());
        break;
    case SHAPE_LOADER:
        hidden.class_place = GRAPH_LOADED_CLASS;
        class_graph_visit_loaded(object, &hidden.classes);
        break;
    case SHAPE_MIRROR:
        add_run(batch, scan_run(object, class), GRAPH_STATIC | class->instance_size,
                sizeof(Reference));
        if (mirror_class(object)) {
            roots_visit_class(mirror_class(object), ROOT_OF_CLASS, &hidden.cells);
            class_graph_visit_related(mirror_class(object), &hidden.classes);
        }
        break;
    default:
        break;
    }
}

static void expand(ObjectGraph *graph, GraphBatch *batch, size_t count, EdgeChoice choice) {
    const bool *is_permanent = ((LiveGraph *)graph)->is_permanent;
    batch->edges.count = 0;
    for (size_t i = 1; i < SMALLER(count, LOOK_AHEAD); i++) {
        scan_prefetch(reference_decode(batch->objects[i].node));
    }
    for (size_t i = 0; i < count; i++) {
        if (i + LOOK_AHEAD < count) {
            scan_prefetch(reference_decode(batch->objects[i + LOOK_AHEAD].node));
        }
        GraphObject *entry = &batch->objects[i];
        Object *object = reference_decode(entry->node);
        const Class *class = object_class(object);
        entry->class = (uint32_t)metaspace_class_index(class);
        entry->words = (uint32_t)(scan_size(object, class) / GRAPH_WORD);
        add_fields(batch, object, class);
        if (class->shape != SHAPE_INSTANCE && class->shape != SHAPE_PRIMITIVE_ARRAY) {
            add_special_edges(batch, object, choice);
        }
        if (choice == EDGES_ALL || !is_permanent[entry->class]) {
            add_edge(batch, mirror_of(class), GRAPH_OWN_CLASS);
        }
        batch->ends[i] = batch->edges.count;
    }
    /* A search that goes one object at a time will want one of these next. */
    for (size_t i = 0; count == 1 && i < SMALLER(batch->edges.count, LOOK_AHEAD); i++) {
        scan_prefetch(reference_decode(batch->edges.items[i].target));
    }
}

/* ---- Roots ---- */

typedef struct RootRelay {
    GraphRootVisitor *visit;
    void *context;
} RootRelay;

static void relay_root(void *context, const HeapRoot *root) {
    RootRelay *relay = context;
    GraphNode thread = root->thread ? reference_encode(root->thread->object) : 0;
    relay->visit(relay->context, &(GraphRoot){reference_encode(root->object), root->kind, thread,
                                              root->depth, root});
}

static void each_root(UNUSED ObjectGraph *graph, GraphRootVisitor *visit, void *context) {
    RootRelay relay = {visit, context};
    heap_roots_of_program(relay_root, &relay);
    heap_roots_of_vm(relay_root, &relay);
}

static TargetRoot describe_root(ObjectGraph *graph, const GraphRoot *root) {
    return heap_root_describe(graph->call->arena, root->details);
}

/* ---- Classes and content. A field's place is its offset. ---- */

static void describe_class(ObjectGraph *graph, uint32_t index, GraphClass *out) {
    Arena *arena = graph->call->arena;
    const Class *class = metaspace_class_at(index);
    *out = (GraphClass){"", .super = NO_CLASS};
    if (!class || !class->name || class_is_primitive(class)) {
        return;
    }
    *out = (GraphClass){class->name->text,
                        mirror_of(class),
                        reference_encode(class_graph_loader(class)),
                        index_of(class->super),
                        class->instance_size,
                        .element_type = class_is_array(class) ? class->element_type : 0};
    for (unsigned i = 0; class->interfaces && i < class->interface_count; i++) {
        VECTOR_PUSH_IN(arena, &out->interfaces, index_of(class->interfaces[i]));
    }
    for (unsigned i = 0; i < class->field_count; i++) {
        const Field *field = &class->fields[i];
        GraphPlace place = field->offset | (field_is_static(field) ? GRAPH_STATIC : 0);
        VECTOR_PUSH_IN(arena, &out->fields, (GraphField){field->name->text, field->type, place});
    }
    if (class == known.Class && !mirror_declares_details()) {
        VECTOR_PUSH_IN(arena, &out->fields,
                       (GraphField){GRAPH_SIGNERS, TYPE_REFERENCE, mirror_signers_offset()});
        VECTOR_PUSH_IN(
            arena, &out->fields,
            (GraphField){GRAPH_DOMAIN, TYPE_REFERENCE, mirror_protection_domain_offset()});
    }
}

static uint32_t mirrored_class(UNUSED ObjectGraph *graph, GraphNode node) {
    const Object *object = reference_decode(node);
    return object_class(object)->shape == SHAPE_MIRROR ? index_of(mirror_class(object)) : NO_CLASS;
}

static uint64_t read_field(UNUSED ObjectGraph *graph, GraphNode holder, const GraphField *field) {
    const Object *object = reference_decode(holder);
    size_t offset = field->place & ~GRAPH_STATIC;
    if (field->type == TYPE_REFERENCE) {
        return FIELD(Reference, object, offset);
    }
    Value value = object_read(object, offset, field->type);
    return type_info[field->type].size == sizeof value.j ? (uint64_t)value.j : (uint32_t)value.i;
}

static GraphArray read_array(UNUSED ObjectGraph *graph, GraphNode node) {
    const Object *array = reference_decode(node);
    bool is_primitive = object_class(array)->shape == SHAPE_PRIMITIVE_ARRAY;
    return (GraphArray){(uint32_t)array_length(array), is_primitive ? ELEMENTS(char, array) : NULL};
}

static JdwpError find_node(UNUSED ObjectGraph *graph, JdwpId id, GraphNode *out) {
    Object *object;
    JDWP_TRY(ids_object(id, &object));
    *out = reference_encode(object);
    return JDWP_OK;
}

static JdwpValue value_of(UNUSED ObjectGraph *graph, GraphNode node) {
    return ids_value(reference_decode(node));
}

static JdwpId class_id(UNUSED ObjectGraph *graph, uint32_t class) {
    return ids_of_class(metaspace_class_at(class));
}

/* ---- Opening and closing ---- */

static void close_graph(ObjectGraph *graph) {
    if (((LiveGraph *)graph)->reachable) {
        marks_free(((LiveGraph *)graph)->reachable);
    }
    walk_cover_buffers(false);
    safepoint_end(current_thread);
}

static const GraphOperations operations = {
    close_graph,    find_reachable, each_object, each_root,  describe_root, expand,   add_marked,
    describe_class, mirrored_class, read_field,  read_array, find_node,     value_of, class_id,
};

/* A query counts every object that a frame holds, whether or not compiled code has made it. */
static void build_virtual_objects(void) {
    EACH_THREAD (thread) {
        EACH_FRAME (frame, thread) {
            frame_build_objects(&frame);
        }
    }
}

JdwpError live_open_heap(TargetCall *call, ObjectGraph **out) {
    safepoint_begin(current_thread);
    build_virtual_objects();
    walk_cover_buffers(true);
    size_t bytes = region_used(OLD) + region_used(SURVIVOR) + region_used(EDEN);
    LiveGraph *live = ARENA_NEW(call->arena, LiveGraph);
    live->graph = (ObjectGraph){
        &operations,
        .first_node = (uintptr_t)heap.base >> REFERENCE_SHIFT,
        .node_limit = (uintptr_t)heap.end >> REFERENCE_SHIFT,
        .node_shift = __builtin_ctz(SMALLEST_OBJECT) - REFERENCE_SHIFT,
        .most_objects = bytes / SMALLEST_OBJECT,
        .class_limit = (uint32_t)metaspace_class_limit(),
        .bytes = bytes,
        .mark = mark,
    };
    live->is_permanent = ARENA_ARRAY(call->arena, bool, live->graph.class_limit);
    for (size_t index = 0; index < live->graph.class_limit; index++) {
        const Class *class = metaspace_class_at(index);
        live->is_permanent[index] = class && class->loader && class_is_permanent(class);
    }
    *out = &live->graph;
    return JDWP_OK;
}

/* ---- The two operations that are more than a query ---- */

static void remember_objects(void *list, GraphObject *objects, size_t count) {
    for (size_t i = 0; i < count; i++) {
        VECTOR_PUSH((References *)list, objects[i].node);
    }
}

JdwpError live_heap_mark(TargetCall *call) {
    OPEN_GRAPH(call, 4);
    AUTO_RELEASE Arena arena = {0};
    GraphMark *taken = ARENA_NEW(&arena, GraphMark);
    JDWP_TRY(query_mark(graph, &arena, taken));
    References objects = {0};
    if (each_object(graph, JDWP_SPACE_ALL, NULL, remember_objects, &objects) != JDWP_OK) {
        VECTOR_FREE(&objects);
        return graph->error;
    }
    weak_set_replace(objects);
    arena_release(&mark_arena);
    arena_adopt(&mark_arena, &arena);
    mark = taken;
    return JDWP_OK;
}

JdwpError live_heap_export(TargetCall *call, const char *path, bool live_only, TargetTally *out) {
    safepoint_begin(current_thread);
    call->target = live_snapshot_begin(current_thread);
    JdwpError error = query_export(call, path, live_only, out);
    live_snapshot_end();
    safepoint_end(current_thread);
    return error;
}
