/* Finds the values that are live into each block, by walking back from each use to the definition.
 */
#include "vm/jit/machine.h"
#include "vm/jit/passes/lifetime.h"
#include "vm/jit/passes/passes.h"

/* Joining two webs tests each pair of their members, so their size bounds the compile time. */
enum { LARGEST_WEB = 24 };

static void define(Graph *graph, Node *node, uint32_t position, NodeList *values) {
    node->position = position;
    if (node->kind != KIND_UNSET) {
        Lifetime *lifetime = node->lifetime = ARENA_NEW(&graph->arena, Lifetime);
        lifetime->first = lifetime->last = position;
        lifetime->web = lifetime;
        lifetime->hint = lifetime->slot = lifetime->holder = NOWHERE;
        VECTOR_PUSH_IN(&graph->arena, values, node);
    }
}

static NodeList number_nodes(Graph *graph) {
    NodeList values = {0};
    uint32_t position = 0;
    VECTOR_EACH (each, &graph->blocks) {
        Block *block = *each;
        block->first_position = ++position;
        VECTOR_EACH (phi, &block->phis) {
            define(graph, *phi, position, &values);
        }
        bool calls = false;
        bool destroys = false;
        VECTOR_EACH (node, &block->nodes) {
            define(graph, *node, ++position, &values);
            calls |= node_has(*node, CALLS) && node_has(*node, STOPS);
            destroys |= node_has(*node, CALLS);
        }
        block->end->position = block->last_position = ++position;
        for (Loop *loop = block->loop; loop; loop = loop->parent) {
            loop->last_position = position;
            loop->ever_destroys |= destroys && !block->cold;
            loop->calls |= calls && block->frequency > loop->header->frequency * 0.5F;
        }
    }
    return values;
}

static void note_use(Graph *graph, Node *value, Block *block, uint32_t position, bool in_register) {
    Lifetime *lifetime = value ? value->lifetime : NULL;
    if (!lifetime) {
        return;
    }
    lifetime->last = LARGER(lifetime->last, position);
    if (in_register && !block->cold) {
        VECTOR_PUSH_IN(&graph->arena, &lifetime->uses, position);
    }
    if (value->block != block &&
        (!lifetime->exposed.count || VECTOR_LAST(&lifetime->exposed) != block)) {
        VECTOR_PUSH_IN(&graph->arena, &lifetime->exposed, block);
    }
}

static void note_uses(Graph *graph, Node *node) {
    for (unsigned i = 0; i < node->input_count; i++) {
        Lifetime *lifetime = node->inputs[i]->lifetime;
        note_use(graph, node->inputs[i], node->block, node->position, true);
        if (lifetime && node_has(node, CALLS) && lifetime->hint == NOWHERE &&
            !kind_is_floating(node->inputs[i]->kind)) {
            lifetime->hint = call_input_register(node, i);
        }
    }
    /* A state that several nodes of a block share is taken to last to the block's end. */
    for (State *state = node->state; state && state->visit != graph->visit; state = state->caller) {
        state->visit = graph->visit;
        for (unsigned i = 0; i < state->count; i++) {
            note_use(graph, state->values[i], node->block, node->block->last_position, false);
        }
    }
}

static void note_block(Graph *graph, Block *block) {
    graph->visit++;
    VECTOR_EACH (node, &block->nodes) {
        note_uses(graph, *node);
    }
    note_uses(graph, block->end);
    Block *successor = block->successors.count == 1 ? block->successors.items[0] : NULL;
    if (successor && successor->phis.count) {
        unsigned index = block_predecessor_index(successor, block);
        VECTOR_EACH (phi, &successor->phis) {
            Node *input = (*phi)->inputs[index];
            note_use(graph, input, block, block->last_position, input->operation != IR_PHI);
            if (input->lifetime &&
                (!input->lifetime->phi || successor->first_position < block->last_position)) {
                input->lifetime->phi = *phi;
            }
        }
    }
}

static void propagate(Graph *graph, Node *value) {
    Lifetime *lifetime = value->lifetime;
    BlockList *work = &lifetime->exposed;
    while (work->count) {
        Block *block = VECTOR_POP(work);
        if (block->live_in.count && VECTOR_LAST(&block->live_in) == value) {
            continue;
        }
        VECTOR_PUSH_IN(&graph->arena, &block->live_in, value);
        VECTOR_EACH (predecessor, &block->predecessors) {
            lifetime->last = LARGER(lifetime->last, (*predecessor)->last_position);
            if (*predecessor != value->block) {
                VECTOR_PUSH_IN(&graph->arena, work, *predecessor);
            }
        }
    }
}

/* ---- Webs: a local variable that stays in memory should not be copied at every merge ---- */

static bool is_live_at(const Node *value, const Node *phi) {
    VECTOR_EACH (live, &phi->block->live_in) {
        if (*live == value) {
            return true;
        }
    }
    return value->block == phi->block;
}

static bool interfere(const Lifetime *first, const Lifetime *second) {
    VECTOR_EACH (one, &first->members) {
        VECTOR_EACH (other, &second->members) {
            if ((*one)->position < (*other)->position ? is_live_at(*one, *other)
                                                      : is_live_at(*other, *one)) {
                return true;
            }
        }
    }
    return false;
}

static Lifetime *web_of(Graph *graph, Node *phi) {
    Lifetime *web = phi->lifetime->web;
    if (!web->members.count) {
        VECTOR_PUSH_IN(&graph->arena, &web->members, phi);
    }
    return web;
}

static void join_webs(Graph *graph, Node *phi, Node *input) {
    Lifetime *kept = web_of(graph, input);
    Lifetime *joined = web_of(graph, phi);
    if (kept == joined || kept->members.count + joined->members.count > LARGEST_WEB ||
        interfere(kept, joined)) {
        return;
    }
    kept->first = SMALLER(kept->first, joined->first);
    kept->last = LARGER(kept->last, joined->last);
    VECTOR_EACH (member, &joined->members) {
        (*member)->lifetime->web = kept;
        VECTOR_PUSH_IN(&graph->arena, &kept->members, *member);
    }
}

void pass_liveness(Graph *graph) {
    NodeList values = number_nodes(graph);
    VECTOR_EACH (block, &graph->blocks) {
        note_block(graph, *block);
    }
    VECTOR_EACH (value, &values) {
        propagate(graph, *value);
    }
    VECTOR_EACH (value, &values) {
        for (unsigned i = 0; (*value)->operation == IR_PHI && i < (*value)->input_count; i++) {
            if ((*value)->inputs[i]->operation == IR_PHI) {
                join_webs(graph, *value, (*value)->inputs[i]);
            }
        }
    }
}
