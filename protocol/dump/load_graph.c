/* The records that only a dump of the whole heap has. */
#include "protocol/dump/loading.h"

void load_roots(Loading *loading, const cJSON *record) {
    EACH_ITEM(entry, loading, member(record, "roots")) {
        const cJSON *cursor = first_of(loading, entry);
        DumpRoot root = {.object = as_count(loading, take(&cursor))};
        root.about.kind =
            (JdwpRootKind)as_number(loading, take(&cursor), JDWP_ROOT_SLOT, JDWP_ROOT_VM);
        root.about.text = as_text(loading, take(&cursor));
        root.about.thread = as_count(loading, take(&cursor));
        root.about.depth = as_int(loading, take(&cursor));
        root.about.slot = as_int(loading, take(&cursor));
        root.about.holder = as_count(loading, take(&cursor));
        if (!loading->problem) {
            VECTOR_PUSH(&loading->dump->roots, root);
        }
    }
}

void load_edges(Loading *loading, const cJSON *record) {
    JdwpId holder = as_new_id(loading, member(record, "object"), &loading->dump->hidden_edges);
    DumpEdges *edges = ARENA_NEW(loading->arena, DumpEdges);
    for (size_t kind = 0; kind < COUNT_OF(DUMP_EDGE_KINDS); kind++) {
        EACH_ITEM(id, loading, member(record, DUMP_EDGE_KINDS[kind].key)) {
            VECTOR_PUSH_IN(loading->arena, edges,
                           (DumpEdge){as_count(loading, id), DUMP_EDGE_KINDS[kind].place});
        }
    }
    if (!loading->problem) {
        table_put(&loading->dump->hidden_edges, holder, edges);
    }
}

static TargetTally as_tally(Loading *loading, const cJSON *count, const cJSON *bytes) {
    return (TargetTally){as_number(loading, count, 0, UINT32_MAX),
                         as_number(loading, bytes, 0, (int64_t)1 << 40)};
}

void load_mark(Loading *loading, const cJSON *record) {
    Dump *dump = loading->dump;
    dump->mark = dump->mark ? dump->mark : ARENA_NEW(loading->arena, GraphMark);
    dump->mark->total = as_tally(loading, member(record, "count"), member(record, "bytes"));
    EACH_ITEM(entry, loading, member(record, "fields")) {
        const cJSON *cursor = first_of(loading, entry);
        const char *name = as_text(loading, take(&cursor));
        const cJSON *count = take(&cursor);
        TargetTally held = as_tally(loading, count, take(&cursor));
        if (!loading->problem) {
            VECTOR_PUSH_IN(loading->arena, &dump->mark->fields, (FieldTally){name, held});
        }
    }
}
