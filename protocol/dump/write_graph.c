/* What only a dump of the whole heap has: roots, the edges that no field shows, and the mark. */
#include <errno.h>

#include "protocol/dump/writing.h"
#include "protocol/heap/graph.h"

enum { FIELDS_AT_ONCE = 4096 };

typedef struct GraphWriter {
    Writer *writer;
    ObjectGraph *graph;
    Run roots;
    const uint64_t *reachable;
    const uint64_t *marked; /* or NULL */
} GraphWriter;

static JdwpId id_of(ObjectGraph *graph, GraphNode node) {
    return graph->operations->value_of(graph, node).bits;
}

static void finish_roots(GraphWriter *out) {
    writer_begin(out->writer, "roots");
    run_finish(&out->roots, &out->writer->lines, NULL, "roots");
}

static void add_root(void *context, const GraphRoot *found) {
    GraphWriter *out = context;
    TargetRoot root = out->graph->operations->describe_root(out->graph, found);
    Buffer *entries = &out->roots.entries;
    run_begin_entry(&out->roots);
    put_number(entries, NULL, (int64_t)id_of(out->graph, found->node));
    put_number(entries, NULL, root.kind);
    put_text(entries, NULL, root.text ? root.text : "");
    put_number(entries, NULL, (int64_t)root.thread);
    put_number(entries, NULL, root.depth);
    put_number(entries, NULL, root.slot);
    put_number(entries, NULL, (int64_t)root.holder);
    run_end_entry(&out->roots);
    if (run_is_full(&out->roots)) {
        finish_roots(out);
    }
}

static void write_hidden_edges(GraphWriter *out, JdwpValue holder, GraphNode node) {
    const GraphBatch *batch = graph_expand_one(out->graph, node, EDGES_STRONG);
    Buffer *line = writer_begin(out->writer, "edges");
    put_number(line, "object", (int64_t)holder.bits);
    for (size_t kind = 0; kind < COUNT_OF(DUMP_EDGE_KINDS); kind++) {
        put_open(line, DUMP_EDGE_KINDS[kind].key, '[');
        VECTOR_EACH (edge, &batch->edges) {
            if (edge->place == DUMP_EDGE_KINDS[kind].place && edge->target != node) {
                put_number(line, NULL, (int64_t)id_of(out->graph, edge->target));
            }
        }
        put_close(line, ']');
    }
    put_end(&out->writer->lines);
}

static void note_objects(void *context, GraphObject *objects, size_t count) {
    GraphWriter *out = context;
    for (size_t i = 0; i < count; i++) {
        GraphNode node = objects[i].node;
        JdwpValue object = out->graph->operations->value_of(out->graph, node);
        bool is_live = node_set_has(out->reachable, node);
        bool is_new = out->marked && !node_set_has(out->marked, node);
        writer_mark(out->writer, object.bits, (is_live ? MARK_LIVE : 0) | (is_new ? MARK_NEW : 0));
        VECTOR_PUSH(&out->writer->later, object.bits);
        /* A class whose definition was refused leaves a mirror that has no id. */
        if (object.bits &&
            (object.tag == JDWP_TAG_CLASS_OBJECT || object.tag == JDWP_TAG_CLASS_LOADER)) {
            write_hidden_edges(out, object, node);
        }
    }
}

static void write_mark(Writer *writer, const GraphMark *mark) {
    size_t done = 0;
    do {
        Buffer *line = writer_begin(writer, "mark");
        put_number(line, "count", mark->total.count);
        put_number(line, "bytes", mark->total.bytes);
        put_open(line, "fields", '[');
        for (size_t end = SMALLER(done + FIELDS_AT_ONCE, mark->fields.count); done < end; done++) {
            const FieldTally *field = &mark->fields.items[done];
            put_open(line, NULL, '[');
            put_text(line, NULL, field->name);
            put_number(line, NULL, field->held.count);
            put_number(line, NULL, field->held.bytes);
            put_close(line, ']');
        }
        put_close(line, ']');
        put_end(&writer->lines);
    } while (done < mark->fields.count);
}

static JdwpError write_from_graph(Writer *writer) {
    OPEN_GRAPH(&writer->call, 2);
    GraphWriter out = {writer, graph, .marked = graph_marked_set(graph)};
    graph->operations->each_root(graph, add_root, &out);
    finish_roots(&out);
    run_free(&out.roots);
    if (graph->mark) {
        write_mark(writer, graph->mark);
    }
    out.reachable = graph->operations->find_reachable(graph, false);
    JDWP_TRY(graph->error);
    return graph->operations->each_object(graph, JDWP_SPACE_ALL, NULL, note_objects, &out);
}

void write_graph(Writer *writer) {
    if (write_from_graph(writer) != JDWP_OK) {
        writer->lines.error = ENOMEM;
    }
    arena_release(&writer->passing);
}
