/* The heap as an HPROF file. An object's id there is its node times 8, which in a live VM is its
   address. */
#include <errno.h>

#include "protocol/dump/format.h"
#include "protocol/heap/queries.h"
#include "protocol/hprof/hprof.h"

/* An instance's fields in the order of the format. */
typedef struct Record {
    const GraphClass *class;
    VECTOR(const GraphField *) fields;
    size_t size;
} Record;

typedef struct Export {
    ObjectGraph *graph;
    Arena *arena;
    Hprof *hprof;
    const uint64_t *only; /* the objects to write; NULL for all */
    NodeSet mirrors;      /* of the classes to write */
    Record *records;      /* by class */
    Table thread_serials; /* by node */
    Table methods;        /* TargetMethod, by id */
    int64_t object_count;
} Export;

typedef VECTOR(HprofField) HprofFields;

/* The format has no place for what a class's code holds, nor for the fields of its mirror, so
   those pose as static fields. */
static const char CONSTANT_NAME[] = "<constant>";
static const char MIRROR_NAME[] = "<java.lang.Class>";

static uint64_t id_of(uint64_t node) {
    return node * GRAPH_WORD;
}

static uint64_t class_id(const Export *export, uint32_t class) {
    return class == NO_CLASS ? 0 : id_of(graph_class(export->graph, class)->mirror);
}

static uint64_t value_at(const Export *export, GraphNode holder, const GraphField *field) {
    uint64_t value = export->graph->operations->read_field(export->graph, holder, field);
    return field->type == TYPE_REFERENCE ? id_of(value) : value;
}

static void declare_class(Export *export, uint32_t index) {
    const GraphClass *class = graph_class(export->graph, index);
    node_set_add(export->mirrors, class->mirror);
    hprof_declare_class(export->hprof, id_of(class->mirror), class->name);
    VECTOR_EACH (field, &class->fields) {
        hprof_name(export->hprof, field->name);
    }
    Record *record = &export->records[index];
    record->class = class;
    for (; index != NO_CLASS; index = graph_class(export->graph, index)->super) {
        VECTOR_EACH (field, &graph_class(export->graph, index)->fields) {
            if (!(field->place & GRAPH_STATIC)) {
                VECTOR_PUSH_IN(export->arena, &record->fields, field);
                record->size += hprof_size_of(field->type);
            }
        }
    }
}

/* What the frames of one method have in common. */
typedef struct KnownMethod {
    TargetMethod method;
    TargetClass class;
    GraphNode mirror;
} KnownMethod;

static JdwpError describe_frame(Export *export, JdwpLocation at, HprofFrame *out) {
    ObjectGraph *graph = export->graph;
    const TargetOperations *target = graph->call->target->operations;
    KnownMethod *known = table_get(&export->methods, at.method);
    if (!known) {
        known = ARENA_NEW(export->arena, KnownMethod);
        JDWP_TRY(target->describe_method(graph->call, at.method, &known->method));
        JDWP_TRY(target->describe_class(graph->call, at.class_id, &known->class));
        JDWP_TRY(graph->operations->find_node(graph, at.class_id, &known->mirror));
        table_put(&export->methods, at.method, known);
    }
    const TargetMember *member = &known->method.member;
    *out = (HprofFrame){
        id_of(known->mirror), member->name, member->descriptor, known->class.source_file,
        at.offset < 0 ? HPROF_NATIVE_LINE : dump_line_at(&known->method, at.offset)};
    return JDWP_OK;
}

static JdwpError declare_thread(Export *export, JdwpId thread) {
    ObjectGraph *graph = export->graph;
    const TargetOperations *target = graph->call->target->operations;
    GraphNode node;
    uint32_t count = 0;
    JDWP_TRY(graph->operations->find_node(graph, thread, &node));
    JDWP_TRY(target->frame_count(graph->call, thread, &count));
    HprofFrame *frames = ARENA_ARRAY(export->arena, HprofFrame, count);
    for (uint32_t depth = 0; depth < count; depth++) {
        TargetFrame frame = {0};
        JDWP_TRY(target->frame(graph->call, thread, depth, &frame));
        JDWP_TRY(describe_frame(export, frame.location, &frames[depth]));
    }
    uintptr_t serial = hprof_declare_stack(export->hprof, frames, count);
    table_put(&export->thread_serials, node, (void *)serial);
    return JDWP_OK;
}

static void add_mirror_edges(Export *export, GraphNode mirror, HprofClass *entry,
                             HprofFields *fields) {
    const GraphBatch *batch = graph_expand_one(export->graph, mirror, EDGES_STRONG);
    VECTOR_EACH (edge, &batch->edges) {
        uint64_t id = id_of(edge->target);
        bool is_field = edge->place < GRAPH_STATIC;
        const char *name =
            is_field ? graph_place_name(export->graph, batch->objects, edge->place) : "";
        entry->signers = same_text(name, GRAPH_SIGNERS) ? id : entry->signers;
        entry->protection_domain = same_text(name, GRAPH_DOMAIN) ? id : entry->protection_domain;
        bool is_constant =
            edge->place == GRAPH_CONSTANT && !node_set_has(export->mirrors, edge->target);
        if ((is_constant || (is_field && id != entry->loader)) && fields->count < UINT16_MAX) {
            VECTOR_PUSH_IN(
                export->arena, fields,
                (HprofField){is_field ? MIRROR_NAME : CONSTANT_NAME, TYPE_REFERENCE, true, id});
        }
    }
}

static void write_class(Export *export, uint32_t index) {
    const GraphClass *class = graph_class(export->graph, index);
    HprofFields fields = {0};
    VECTOR_EACH (field, &class->fields) {
        bool is_static = field->place & GRAPH_STATIC;
        VECTOR_PUSH_IN(export->arena, &fields,
                       (HprofField){field->name, field->type, is_static,
                                    is_static ? value_at(export, class->mirror, field) : 0});
    }
    HprofClass entry = {.id = id_of(class->mirror),
                        .super = class_id(export, class->super),
                        .loader = id_of(class->loader),
                        .instance_size = class->instance_size};
    add_mirror_edges(export, class->mirror, &entry, &fields);
    entry.fields = fields.items;
    entry.field_count = fields.count;
    hprof_class(export->hprof, &entry);
}

static void write_root(void *context, const GraphRoot *root) {
    Export *export = context;
    void *serial = root->thread ? table_get(&export->thread_serials, root->thread) : NULL;
    hprof_root(export->hprof, root->kind, id_of(root->node), (uint32_t)(uintptr_t)serial,
               root->depth);
}

static void write_array(Export *export, const GraphObject *object, const GraphClass *class) {
    ObjectGraph *graph = export->graph;
    GraphArray array = graph->operations->read_array(graph, object->node);
    size_t length = hprof_array(export->hprof, id_of(object->node), id_of(class->mirror),
                                class->element_type, array.length);
    if (class->element_type != TYPE_REFERENCE) {
        hprof_values(export->hprof, class->element_type, array.primitives, length);
        return;
    }
    const GraphBatch *batch = graph_expand_one(graph, object->node, EDGES_STRONG);
    for (size_t index = 0, next = 0; index < length; index++) {
        bool is_set = next < batch->edges.count && batch->edges.items[next].place == index;
        hprof_value(export->hprof, TYPE_REFERENCE,
                    is_set ? id_of(batch->edges.items[next++].target) : 0);
    }
}

static void write_objects(void *context, GraphObject *objects, size_t count) {
    Export *export = context;
    export->object_count += (int64_t)count;
    for (const GraphObject *object = objects; object < objects + count; object++) {
        const Record *record = &export->records[object->class];
        const GraphClass *class =
            record->class ? record->class : graph_class(export->graph, object->class);
        if (class->element_type) {
            write_array(export, object, class);
        } else if (!node_set_has(export->mirrors, object->node)) {
            hprof_instance(export->hprof, id_of(object->node), id_of(class->mirror), record->size);
            VECTOR_EACH (field, &record->fields) {
                hprof_value(export->hprof, (*field)->type, value_at(export, object->node, *field));
            }
        }
    }
}

static void each_class(Export *export, void (*action)(Export *, uint32_t)) {
    for (uint32_t index = 0; index < export->graph->class_limit; index++) {
        const GraphClass *class = graph_class(export->graph, index);
        if (*class->name && class->mirror &&
            (!export->only || node_set_has(export->only, class->mirror))) {
            action(export, index);
        }
    }
}

static JdwpError write_heap(Export *export, bool live_only) {
    ObjectGraph *graph = export->graph;
    /* A dump does not tell weakly reachable objects from dead ones, so all of it is written. */
    if (live_only && graph->call->target->control) {
        export->only = graph->operations->find_reachable(graph, true);
    }
    JDWP_TRY(graph->error);
    hprof_name(export->hprof, CONSTANT_NAME);
    hprof_name(export->hprof, MIRROR_NAME);
    each_class(export, declare_class);
    TargetIds threads = {0};
    JDWP_TRY(graph->call->target->operations->threads(graph->call, &threads));
    VECTOR_EACH (thread, &threads) {
        JDWP_TRY(declare_thread(export, *thread));
    }
    TargetVirtualThreads virtual = {0}; /* the mounted ones among them have roots */
    JDWP_TRY(graph->call->target->operations->virtual_threads(graph->call, 1, &virtual));
    VECTOR_EACH (each, &virtual) {
        JDWP_TRY(declare_thread(export, each->thread));
    }
    each_class(export, write_class);
    graph->operations->each_root(graph, write_root, export);
    return graph->operations->each_object(graph, JDWP_SPACE_ALL, export->only, write_objects,
                                          export);
}

static JdwpError file_failure(TargetCall *call, const char *path) {
    buffer_format(&call->detail, "%s: %s", path, strerror(errno));
    return JDWP_ERROR_FILE_FAILED;
}

JdwpError query_export(TargetCall *call, const char *path, bool live_only, TargetTally *out) {
    OPEN_GRAPH(call, 2);
    Export export = {graph, call->arena, .mirrors = graph_new_set(graph),
                     .records = ARENA_ARRAY(call->arena, Record, graph->class_limit)};
    export.hprof = hprof_create(path);
    if (!export.hprof) {
        return file_failure(call, path);
    }
    JdwpError error = write_heap(&export, live_only);
    table_free(&export.thread_serials);
    table_free(&export.methods);
    *out = (TargetTally){export.object_count, hprof_close(export.hprof, error == JDWP_OK)};
    return error == JDWP_OK && out->bytes < 0 ? file_failure(call, path) : error;
}
