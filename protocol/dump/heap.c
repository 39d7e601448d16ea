/* The heap of a full dump as an object graph. A node is a place in `object_list`, counted from 1,
   and a field's place is its index among an instance's values, or among its class's fields. */
#include "protocol/dump/model.h"

/* An object is fetched from memory while so many before it are expanded. */
enum { LOOK_AHEAD = 8 };

/* What expanding an instance needs of its class. */
typedef struct ClassPlan {
    VECTOR(GraphPlace) references;
    bool is_reference;
    GraphPlace referent;
    GraphNode mirror;
    bool is_permanent;
} ClassPlan;

typedef struct DumpGraph {
    ObjectGraph graph;
    const Dump *dump;
    ClassPlan *plans; /* by class */
} DumpGraph;

static const Dump *dump_behind(const ObjectGraph *graph) {
    return ((const DumpGraph *)graph)->dump;
}

static GraphNode node_of(const Dump *dump, JdwpId id) {
    return id ? sparse_get(&dump->object_numbers, id) : 0;
}

static const DumpObject *object_at(const ObjectGraph *graph, GraphNode node) {
    return dump_behind(graph)->object_list.items[node - 1];
}

static const DumpClass *class_at(const ObjectGraph *graph, uint32_t index) {
    return dump_behind(graph)->class_list.items[index];
}

static GraphObject entry_of(const DumpObject *object) {
    const TargetPlacement *placement = &object->shape->placement;
    return (GraphObject){object->index + 1, (uint32_t)object->shape->class->index,
                         (uint32_t)(placement->size / GRAPH_WORD), placement->space,
                         placement->age};
}

static bool is_static(const DumpField *field) {
    return field->member.modifiers & ACC_STATIC;
}

static uint32_t mirrored_class(ObjectGraph *graph, GraphNode node) {
    const DumpObject *object = object_at(graph, node);
    const DumpClass *class = object->shape->outline.tag == JDWP_TAG_CLASS_OBJECT
                                 ? dump_find(&dump_behind(graph)->classes, object->id)
                                 : NULL;
    return class ? (uint32_t) class->index : NO_CLASS;
}

/* ---- Objects ---- */

static const uint64_t *find_reachable(ObjectGraph *graph, UNUSED bool counts_weak) {
    NodeSet set = graph_new_set(graph);
    for (GraphNode node = 1; set && node <= graph->most_objects; node++) {
        if (!object_at(graph, node)->shape->is_dead) {
            node_set_add(set, node);
        }
    }
    return graph_advance(graph, graph->bytes) ? set : NULL;
}

static void add_marked(ObjectGraph *graph, NodeSet set) {
    for (GraphNode node = 1; node <= graph->most_objects; node++) {
        if (!object_at(graph, node)->shape->is_new) {
            node_set_add(set, node);
        }
    }
}

static JdwpError each_object(ObjectGraph *graph, JdwpSpace spaces, const uint64_t *only,
                             ObjectVisitor *visit, void *context) {
    GraphObject objects[GRAPH_BATCH];
    for (GraphNode node = 1; node <= graph->most_objects && !graph->error;) {
        size_t count = 0;
        uint64_t words = 0;
        for (; node <= graph->most_objects && count < GRAPH_BATCH; node++) {
            objects[count] = entry_of(object_at(graph, node));
            words += objects[count].words;
            count += objects[count].space & spaces && (!only || node_set_has(only, node));
        }
        visit(context, objects, count);
        graph_advance(graph, words * GRAPH_WORD);
    }
    return graph->error;
}

/* ---- Edges ---- */

static void add_edge(const Dump *dump, GraphBatch *batch, JdwpId id, GraphPlace place) {
    GraphNode target = node_of(dump, id);
    if (target) {
        VECTOR_PUSH(&batch->edges, (GraphEdge){target, place});
    }
}

/* Those of a mirror or a class loader. */
static void add_class_edges(ObjectGraph *graph, GraphBatch *batch, const DumpObject *object) {
    const Dump *dump = dump_behind(graph);
    uint32_t mirrored = mirrored_class(graph, object->index + 1);
    const DumpClass *class = mirrored == NO_CLASS ? NULL : class_at(graph, mirrored);
    for (uint32_t i = 0; class && i < class->fields.count; i++) {
        const DumpField *field = &class->field_details[i];
        if (field->type == TYPE_REFERENCE && is_static(field)) {
            add_edge(dump, batch, field->value, GRAPH_STATIC | i);
        }
    }
    const DumpEdges *hidden = dump_find(&dump->hidden_edges, object->id);
    for (size_t i = 0; hidden && i < hidden->count; i++) {
        add_edge(dump, batch, hidden->items[i].target, hidden->items[i].place);
    }
}

static void add_edges(ObjectGraph *graph, GraphBatch *batch, const DumpObject *object,
                      EdgeChoice choice) {
    const Dump *dump = dump_behind(graph);
    const DumpClass *class = object->shape->class;
    const ClassPlan *plan = &((DumpGraph *)graph)->plans[class->index];
    const uint64_t *values = (const uint64_t *)object->content;
    for (uint32_t i = 0; class->element_type == TYPE_REFERENCE && i < object->value_count; i++) {
        add_edge(dump, batch, values[i], i);
    }
    VECTOR_EACH (place, &plan->references) {
        add_edge(dump, batch, values[*place], *place);
    }
    if (plan->is_reference && choice != EDGES_STRONG) {
        add_edge(dump, batch, values[plan->referent], plan->referent);
    }
    JdwpTag tag = object->shape->outline.tag;
    if (tag == JDWP_TAG_CLASS_OBJECT || tag == JDWP_TAG_CLASS_LOADER) {
        add_class_edges(graph, batch, object);
    }
    if (plan->mirror && (choice == EDGES_ALL || !plan->is_permanent)) {
        VECTOR_PUSH(&batch->edges, (GraphEdge){plan->mirror, GRAPH_OWN_CLASS});
    }
}

static void expand(ObjectGraph *graph, GraphBatch *batch, size_t count, EdgeChoice choice) {
    batch->edges.count = 0;
    for (size_t i = 0; i < count; i++) {
        if (i + LOOK_AHEAD < count) {
            const DumpObject *ahead = object_at(graph, batch->objects[i + LOOK_AHEAD].node);
            __builtin_prefetch(ahead);
            __builtin_prefetch(ahead + 1);
        }
        const DumpObject *object = object_at(graph, batch->objects[i].node);
        batch->objects[i] = entry_of(object);
        add_edges(graph, batch, object, choice);
        batch->ends[i] = batch->edges.count;
    }
}

/* ---- Roots ---- */

static void each_root(ObjectGraph *graph, GraphRootVisitor *visit, void *context) {
    const Dump *dump = dump_behind(graph);
    VECTOR_EACH (root, &dump->roots) {
        GraphNode node = node_of(dump, root->object);
        if (node) {
            visit(context, &(GraphRoot){node, root->about.kind, node_of(dump, root->about.thread),
                                        root->about.depth, &root->about});
        }
    }
}

static TargetRoot describe_root(UNUSED ObjectGraph *graph, const GraphRoot *root) {
    return *(const TargetRoot *)root->details;
}

/* ---- Classes and content ---- */

static void describe_class(ObjectGraph *graph, uint32_t index, GraphClass *out) {
    Arena *arena = graph->call->arena;
    const Dump *dump = dump_behind(graph);
    const DumpClass *class = class_at(graph, index);
    const char *signature = class->about.signature;
    *out = (GraphClass){class->element_type ? signature : "",
                        node_of(dump, class->id),
                        node_of(dump, class->about.loader),
                        class->super ? (uint32_t) class->super->index : NO_CLASS,
                        class->layout.instance_size,
                        .element_type = class->element_type};
    if (*signature == 'L') {
        out->name = arena_string(arena, signature + 1, LARGER(strlen(signature), 2) - 2);
    }
    VECTOR_EACH (id, &class->about.interfaces) {
        const DumpClass *interface = dump_find(&dump->classes, *id);
        if (interface) {
            VECTOR_PUSH_IN(arena, &out->interfaces, (uint32_t)interface->index);
        }
    }
    for (uint32_t i = 0; i < class->fields.count; i++) {
        const DumpField *field = &class->field_details[i];
        VECTOR_PUSH_IN(arena, &out->fields,
                       (GraphField){field->member.name, field->type,
                                    is_static(field) ? GRAPH_STATIC | i : field->index});
    }
}

static uint64_t read_field(ObjectGraph *graph, GraphNode holder, const GraphField *field) {
    const DumpObject *object = object_at(graph, holder);
    uint64_t value;
    if (field->place & GRAPH_STATIC) {
        const DumpClass *class = dump_find(&dump_behind(graph)->classes, object->id);
        value = class->field_details[field->place & ~GRAPH_STATIC].value;
    } else {
        value = ((const uint64_t *)object->content)[field->place];
    }
    return field->type == TYPE_REFERENCE ? node_of(dump_behind(graph), value) : value;
}

static GraphArray read_array(ObjectGraph *graph, GraphNode node) {
    const DumpObject *array = object_at(graph, node);
    bool is_primitive = array->shape->class->element_type != TYPE_REFERENCE;
    return (GraphArray){array->value_count, is_primitive ? array->content : NULL};
}

static JdwpError find_node(ObjectGraph *graph, JdwpId id, GraphNode *out) {
    *out = node_of(dump_behind(graph), id);
    return *out ? JDWP_OK : JDWP_ERROR_INVALID_OBJECT;
}

static JdwpValue value_of(ObjectGraph *graph, GraphNode node) {
    const DumpObject *object = object_at(graph, node);
    return (JdwpValue){object->shape->outline.tag, object->id};
}

static JdwpId class_id(ObjectGraph *graph, uint32_t class) {
    return class_at(graph, class)->id;
}

/* ---- Opening and closing ---- */

static void close_graph(UNUSED ObjectGraph *graph) {
}

static const GraphOperations operations = {
    close_graph,    find_reachable, each_object, each_root,  describe_root, expand,   add_marked,
    describe_class, mirrored_class, read_field,  read_array, find_node,     value_of, class_id,
};

static void plan_fields(Arena *arena, const DumpClass *class, ClassPlan *plan) {
    if (class->super) {
        plan_fields(arena, class->super, plan);
    }
    bool declares_referent = same_text(class->about.signature, "Ljava/lang/ref/Reference;");
    for (size_t i = 0; i < class->fields.count; i++) {
        const DumpField *field = &class->field_details[i];
        if (field->type != TYPE_REFERENCE || is_static(field)) {
            continue;
        }
        if (declares_referent && same_text(field->member.name, "referent")) {
            plan->is_reference = true;
            plan->referent = field->index;
        } else {
            VECTOR_PUSH_IN(arena, &plan->references, field->index);
        }
    }
}

static ClassPlan *plan_classes(Arena *arena, const Dump *dump) {
    ClassPlan *plans = ARENA_ARRAY(arena, ClassPlan, dump->class_list.count);
    VECTOR_EACH (entry, &dump->class_list) {
        const DumpClass *class = *entry;
        ClassPlan *plan = &plans[class->index];
        plan->mirror = node_of(dump, class->id);
        if (class->element_type) {
            plan->is_permanent = !class->about.loader;
        } else {
            plan_fields(arena, class, plan);
        }
    }
    VECTOR_EACH (root, &dump->roots) {
        const DumpClass *class =
            root->about.kind == JDWP_ROOT_CLASS ? dump_find(&dump->classes, root->object) : NULL;
        if (class) {
            plans[class->index].is_permanent = true;
        }
    }
    return plans;
}

JdwpError dump_open_heap(TargetCall *call, ObjectGraph **out) {
    const Dump *dump = dump_of(call);
    size_t count = dump->object_list.count;
    if (!dump->info.has_full_heap) {
        return JDWP_ERROR_NEEDS_FULL_HEAP;
    }
    if (!dump->is_complete || dump->captured_count != count) {
        return JDWP_ERROR_NOT_CAPTURED;
    }
    DumpGraph *opened = ARENA_NEW(call->arena, DumpGraph);
    opened->dump = dump;
    opened->plans = plan_classes(call->arena, dump);
    opened->graph = (ObjectGraph){
        &operations,
        .node_limit = align_up(count + 1, 64),
        .most_objects = count,
        .class_limit = (uint32_t)dump->class_list.count,
        .bytes = dump->object_bytes,
        .mark = dump->mark,
        .unseen_holder = dump->hidden_edges.count
                             ? NULL
                             : "a class's constants, its loader, or a soft reference",
    };
    *out = &opened->graph;
    return JDWP_OK;
}
