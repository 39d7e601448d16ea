/* What the writer and the reader of dumps agree on. docs/dumps.md specifies the format. */
#pragma once

#include "include/target.h"
#include "protocol/bytecode/class_format.h"
#include "protocol/bytecode/descriptor.h"
#include "protocol/heap/graph.h"

#define DUMP_FORMAT_NAME "vitro-dump"

enum {
    DUMP_FORMAT_VERSION = 2,
    DUMP_LONGEST_LINE = 16 << 20,
};

/* X(name) */
#define DUMP_RECORDS(X) \
    X(header)           \
    X(heap)             \
    X(class)            \
    X(pool)             \
    X(method)           \
    X(loader)           \
    X(module)           \
    X(group)            \
    X(thread)           \
    X(frames)           \
    X(threads)          \
    X(monitor)          \
    X(locks)            \
    X(outlines)         \
    X(objects)          \
    X(elements)         \
    X(roots)            \
    X(edges)            \
    X(mark)             \
    X(end)

/* The lists of an `edges` record. */
static const struct {
    const char *key;
    GraphPlace place;
} DUMP_EDGE_KINDS[] = {{"constants", GRAPH_CONSTANT},
                       {"related", GRAPH_RELATED_CLASS},
                       {"loaded", GRAPH_LOADED_CLASS}};

/* How a slot or an operand with this tag is stored: TYPE_REFERENCE as an id, TYPE_VOID not at all.
   0 for a tag that no frame holds. */
static inline Type dump_stored_type(unsigned tag) {
    if (tag == JDWP_TAG_UNSET || tag == JDWP_TAG_RELEASED || tag == JDWP_TAG_UPPER) {
        return TYPE_VOID;
    }
    if (tag == JDWP_TAG_UNINITIALIZED || jdwp_tag_is_object(tag)) {
        return TYPE_REFERENCE;
    }
    return tag == JDWP_TAG_RETURN_ADDRESS ? TYPE_INT
           : tag == JDWP_TAG_VOID         ? 0
                                          : type_of_letter((char)tag);
}

/* -1 if the method's table does not say. */
static inline int32_t dump_line_at(const TargetMethod *method, int64_t offset) {
    const TargetLine *best = NULL;
    VECTOR_EACH (line, &method->lines) {
        best = line->offset <= offset && (!best || line->offset >= best->offset) ? line : best;
    }
    return best ? best->line : -1;
}
