/* The graph as text. */
#include <inttypes.h>

#include "vm/jit/ir/ir.h"

static const char *const condition_names[] = {
#define X(name) #name,
    CONDITIONS(X)
#undef X
};

static const char *const order_names[] = {
#define X(name) #name,
    MEMORY_ORDERS(X)
#undef X
};

static void print_location(Buffer *out, Location location) {
    if (location < FIRST_VECTOR) {
        buffer_format(out, ":r%u", location);
    } else if (location < FIRST_SLOT) {
        buffer_format(out, ":x%u", location - FIRST_VECTOR);
    } else if (location < FIRST_CONSTANT) {
        buffer_format(out, ":s%u", location - FIRST_SLOT);
    }
}

static void print_value(Buffer *out, const Node *value) {
    static const char letters[] = {[KIND_UNSET] = 'v',  [KIND_INT] = 'i',  [KIND_FLOAT] = 'f',
                                   [KIND_DOUBLE] = 'd', [KIND_LONG] = 'l', [KIND_REFERENCE] = 'a'};
    if (!value) {
        buffer_append_text(out, " _");
    } else if (value->operation == IR_THREAD) {
        buffer_append_text(out, " thread");
    } else if (value->operation == IR_VIRTUAL) {
        buffer_format(out, " virtual%u", value->virtual->number);
    } else if (!node_is_constant(value)) {
        buffer_format(out, " %c%u", letters[value->kind], value->id);
    } else if (value->kind == KIND_REFERENCE) {
        buffer_format(out, " <%s>", value->class ? value->class->name->text : "null");
    } else {
        buffer_format(out, " %" PRId64, value->bits);
    }
}

static void print_state(Buffer *out, const State *state) {
    for (; state; state = state->caller) {
        if (state->object) {
            buffer_format(out, " {virtual%u", state->object->number);
        } else {
            buffer_format(out, " {%s@%d", state->body->method->name->text, state->bci);
        }
        for (unsigned i = 0; i < state->count; i++) {
            print_value(out, state->values[i]);
        }
        buffer_append_byte(out, '}');
    }
}

static void print_node(Buffer *out, const Node *node) {
    buffer_append_text(out, "   ");
    if (node->kind != KIND_UNSET) {
        print_value(out, node);
        print_location(out, node->lifetime || node->input_locations ? node->location : NOWHERE);
        buffer_append_text(out, " =");
    }
    buffer_format(out, " %s", operation_info[node->operation].name);
    if (node_has(node, TESTS)) {
        buffer_format(out, " %s", condition_names[node->condition]);
    }
    if (node->order != ORDER_PLAIN) {
        buffer_format(out, " %s", order_names[node->order]);
    }
    for (unsigned i = 0; i < node->input_count; i++) {
        print_value(out, node->inputs[i]);
        print_location(out, node->input_locations ? node->input_locations[i] : NOWHERE);
    }
    if (node->type) {
        buffer_format(out, " %s%+" PRId64, type_info[node->type].name, node->bits);
    }
    if (node->operation == IR_GUARD || node->operation == IR_TRAP) {
        buffer_format(out, " %s", reason_names[node->reason]);
    }
    print_state(out, node->state);
    buffer_append_byte(out, '\n');
}

static void print_blocks(Buffer *out, const char *title, const BlockList *blocks) {
    buffer_append_text(out, blocks->count ? title : "");
    VECTOR_EACH (block, blocks) {
        buffer_format(out, " b%u", (*block)->id);
    }
}

void graph_print(const Graph *graph, Buffer *out) {
    VECTOR_EACH (each, &graph->blocks) {
        const Block *block = *each;
        buffer_format(out, "  b%u: frequency %.3g%s", block->id, block->frequency,
                      block->cold ? ", cold" : "");
        if (block->loop) {
            buffer_format(out, ", in loop b%u", block->loop->header->id);
        }
        print_blocks(out, ", from", &block->predecessors);
        print_blocks(out, ", to", &block->successors);
        buffer_append_byte(out, '\n');
        VECTOR_EACH (phi, &block->phis) {
            print_node(out, *phi);
        }
        VECTOR_EACH (node, &block->nodes) {
            print_node(out, *node);
        }
        print_node(out, block->end);
    }
}
