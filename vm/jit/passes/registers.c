/* Linear scan with second chances (Traub, Holloway and Smith, 1998): one walk over the blocks hands
   out registers, and when they run out takes the one whose value is needed latest. A value is
   stored only when it loses its register, so a call on a cold path costs the warm one nothing.
   A frame state wants no register: it records each value wherever that happens to be. */
#include "vm/jit/machine.h"
#include "vm/jit/passes/allocator.h"
#include "vm/jit/passes/passes.h"

/* The position of a use that does not come: beyond every real one, even with OUTSIDE_LOOP added. */
enum { NEVER = 1 << 30 };
/* Keeps a frame within 32 KiB, as the stack is checked only before the frame is pushed. */
enum { MOST_SLOTS = 4000 };

Location slot_of(Allocator *allocator, Node *value) {
    Lifetime *web = value->lifetime->web;
    if (web->slot != NOWHERE) {
        return web->slot;
    }
    size_t slot = 0;
    for (; slot < allocator->slots.count; slot++) {
        const Lifetime *other = allocator->slots.items[slot];
        while (other && (other->last < web->first || web->last < other->first)) {
            other = other->next_in_slot;
        }
        if (!other) {
            break;
        }
    }
    if (slot == MOST_SLOTS) {
        graph_bail_out(allocator->graph, BAIL_TOO_LARGE);
    }
    if (slot == allocator->slots.count) {
        VECTOR_PUSH_IN(&allocator->graph->arena, &allocator->slots, NULL);
    }
    web->next_in_slot = allocator->slots.items[slot];
    allocator->slots.items[slot] = web;
    web->slot = FIRST_SLOT + 1 + slot;
    return web->slot;
}

Location location_of(Allocator *allocator, Node *value) {
    if (!value->lifetime) {
        return value->operation == IR_THREAD ? THREAD_REGISTER : NOWHERE;
    }
    return value->lifetime->holder != NOWHERE ? value->lifetime->holder : slot_of(allocator, value);
}

static uint32_t first_use_from(const Lifetime *lifetime, uint32_t position) {
    size_t low = 0;
    for (size_t high = lifetime->uses.count; low < high;) {
        size_t middle = (low + high) / 2;
        if (lifetime->uses.items[middle] < position) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low < lifetime->uses.count ? lifetime->uses.items[low] : NEVER;
}

uint32_t distance_to_use(const Node *value, const Loop *loop, uint32_t position) {
    uint32_t next = first_use_from(value->lifetime, position);
    if (!loop || next <= loop->last_position) {
        return next - position;
    }
    uint32_t start = loop->header->first_position;
    uint32_t again = first_use_from(value->lifetime, start);
    if (value->position < start && again <= loop->last_position) {
        return loop->last_position - position + again - start;
    }
    return next - position + OUTSIDE_LOOP;
}

/* ---- Taking and giving back registers ---- */

static void release(Allocator *allocator, unsigned place) {
    Lifetime *lifetime = allocator->now.values[place]->lifetime;
    if (lifetime) {
        lifetime->holder = NOWHERE;
    }
    allocator->now.values[place] = NULL;
    allocator->now.occupied &= ~(1U << place);
    allocator->now.dirty &= ~(1U << place);
}

static void assign(Allocator *allocator, unsigned place, Node *value, bool dirty) {
    assignment_put(&allocator->now, place, value, dirty);
    if (value->lifetime) {
        value->lifetime->holder = place;
    }
}

static void clean(Allocator *allocator, unsigned place) {
    if (allocator->now.dirty >> place & 1) {
        Node *value = allocator->now.values[place];
        append_move(allocator, (Move){value, place, slot_of(allocator, value)});
        allocator->now.dirty &= ~(1U << place);
    }
}

static bool outlives(const Allocator *allocator, const Node *value, uint32_t position) {
    const Lifetime *lifetime = value->lifetime;
    return lifetime && lifetime->visit == allocator->graph->visit && lifetime->last_use > position;
}

static void release_dead(Allocator *allocator, uint32_t position) {
    EACH_REGISTER(place, allocator->now.occupied) {
        if (!outlives(allocator, allocator->now.values[place], position)) {
            release(allocator, place);
        }
    }
}

static unsigned evict(Allocator *allocator, uint32_t candidates) {
    unsigned victim = 0;
    uint32_t farthest = 0;
    EACH_REGISTER(place, candidates) {
        uint32_t distance = distance_to_use(allocator->now.values[place], allocator->block->loop,
                                            allocator->position + 1);
        /* A clean register is cheaper to take. */
        distance += 1 + (allocator->now.dirty >> place & 1 ? 0 : distance / 2);
        if (distance > farthest) {
            farthest = distance;
            victim = place;
        }
    }
    clean(allocator, victim);
    release(allocator, victim);
    return victim;
}

static unsigned take_register(Allocator *allocator, const Node *value, Location second_choice) {
    uint32_t usable = registers_for(value) & ~allocator->locked;
    uint32_t free = usable & ~allocator->now.occupied;
    const Lifetime *lifetime = value->lifetime;
    Location choices[] = {lifetime && lifetime->phi ? lifetime->phi->lifetime->hint : NOWHERE,
                          lifetime ? lifetime->hint : NOWHERE, second_choice};
    for (unsigned i = 0; i < COUNT_OF(choices); i++) {
        if (choices[i] < REGISTER_COUNT && free >> choices[i] & 1) {
            return choices[i];
        }
    }
    /* The highest registers are the ones that carry no arguments. */
    return free ? 31U - __builtin_clz(free) : evict(allocator, usable);
}

/* ---- Nodes ---- */

static void place_input(Allocator *allocator, Node *node, unsigned index) {
    Node *value = node->inputs[index];
    Location location = location_of(allocator, value);
    if (location >= FIRST_SLOT) {
        bool used_again = value->lifetime && registers_for(value) & ~allocator->now.occupied &&
                          distance_to_use(value, NULL, node->position + 1) <
                              allocator->block->last_position - node->position;
        if (used_again || machine_needs_register(node, index)) {
            unsigned place = take_register(allocator, value, NOWHERE);
            append_move(allocator, (Move){value, location, place});
            assign(allocator, place, value, false);
            location = place;
        }
    }
    if (location < FIRST_SLOT) {
        allocator->locked |= 1U << location;
    }
    node->input_locations[index] = location;
}

static void record(Allocator *allocator, Node *node) {
    if (node->state) {
        record_state(allocator, node);
    }
    /* A trap may have to collect before it can build its objects. */
    if (node_has(node, STOPS) || node->objects) {
        size_t kept = 0;
        uint32_t position = node_has(node, CALLS) ? node->position : node->position - 1;
        VECTOR_EACH (value, &allocator->references) {
            if (outlives(allocator, *value, position)) {
                allocator->references.items[kept++] = *value;
            }
        }
        allocator->references.count = kept;
        node->references = record_references(allocator);
    }
}

static void define(Allocator *allocator, Node *node, unsigned place) {
    node->location = place;
    assign(allocator, place, node, true);
    if (node->kind == KIND_REFERENCE) {
        VECTOR_PUSH_IN(&allocator->graph->arena, &allocator->references, node);
    }
    Node *phi = node->lifetime->phi;
    if (phi && phi->lifetime->hint == NOWHERE) {
        phi->lifetime->hint = place;
    }
}

static void allocate_call(Allocator *allocator, Node *call) {
    uint32_t destroyed = call->operation == IR_CALL_LEAF ? ~KEPT_BY_C : ~0U;
    EACH_REGISTER(place, allocator->now.occupied & destroyed) {
        if (outlives(allocator, allocator->now.values[place], call->position)) {
            clean(allocator, place);
        }
    }
    for (unsigned i = 0; i < call->input_count; i++) {
        Move move = {call->inputs[i], location_of(allocator, call->inputs[i]),
                     call_input_register(call, i)};
        call->input_locations[i] = move.to;
        if (move.value->operation != IR_THREAD || call->operation == IR_CALL_LEAF) {
            VECTOR_PUSH_IN(&allocator->graph->arena, &allocator->moves, move);
        }
    }
    flush_moves(allocator);
    EACH_REGISTER(place, allocator->now.occupied & destroyed) {
        release(allocator, place);
    }
    record(allocator, call);
    if (call->lifetime) {
        define(allocator, call, take_register(allocator, call, NOWHERE));
    }
}

static void allocate_node(Allocator *allocator, Node *node) {
    allocator->position = node->position;
    allocator->locked = 0;
    node->input_locations = ARENA_ARRAY(&allocator->graph->arena, Location, node->input_count);
    if (node->operation == IR_PARAMETER) {
        return;
    }
    if (node_has(node, CALLS)) {
        allocate_call(allocator, node);
        return;
    }
    for (unsigned i = 0; i < node->input_count; i++) {
        const Lifetime *lifetime = node->inputs[i]->lifetime;
        allocator->locked |= lifetime && lifetime->holder != NOWHERE ? 1U << lifetime->holder : 0;
    }
    for (unsigned i = 0; i < node->input_count; i++) {
        place_input(allocator, node, i);
    }
    if (!node->lifetime) {
        record(allocator, node);
        return;
    }
    if (!node_has(node, EFFECT | STOPS)) {
        /* The result may share a register with an input that dies here. */
        release_dead(allocator, node->position);
        allocator->locked &= allocator->now.occupied;
    }
    Location reused = !node->input_count             ? NOWHERE
                      : node->operation == IR_SELECT ? node->input_locations[3]
                                                     : node->input_locations[0];
    unsigned place = take_register(allocator, node, reused);
    record(allocator, node);
    define(allocator, node, place);
}

/* ---- Blocks ---- */

static void note_last_use(const Graph *graph, const Node *value, uint32_t position) {
    Lifetime *lifetime = value ? value->lifetime : NULL;
    if (lifetime && lifetime->visit != graph->visit) {
        lifetime->visit = graph->visit;
        lifetime->last_use = position;
    }
}

/* A call's state is read while the callee runs, so it lasts beyond the call's own inputs. */
static void note_last_uses(const Graph *graph, const Node *node) {
    for (State *state = node->state; state && state->visit != graph->visit; state = state->caller) {
        state->visit = graph->visit;
        for (unsigned i = 0; i < state->count; i++) {
            note_last_use(graph, state->values[i], node->position + node_has(node, CALLS));
        }
    }
    for (unsigned i = 0; i < node->input_count; i++) {
        note_last_use(graph, node->inputs[i], node->position);
    }
}

static void find_last_uses(Graph *graph, const Block *block) {
    graph->visit++;
    VECTOR_EACH (successor, &block->successors) {
        VECTOR_EACH (value, &(*successor)->live_in) {
            note_last_use(graph, *value, UINT32_MAX);
        }
        VECTOR_EACH (phi, &(*successor)->phis) {
            note_last_use(graph, (*phi)->inputs[block_predecessor_index(*successor, block)],
                          UINT32_MAX);
        }
    }
    note_last_uses(graph, block->end);
    for (size_t i = block->nodes.count; i-- > 0;) {
        note_last_uses(graph, block->nodes.items[i]);
    }
}

static void note_references(Allocator *allocator, const NodeList *values) {
    VECTOR_EACH (value, values) {
        if ((*value)->kind == KIND_REFERENCE) {
            VECTOR_PUSH_IN(&allocator->graph->arena, &allocator->references, *value);
        }
    }
}

static void enter_block(Allocator *allocator, Block *block) {
    EACH_REGISTER(place, allocator->now.occupied) {
        release(allocator, place);
    }
    allocator->block = block;
    block->at_entry = choose_entry(allocator, block);
    EACH_REGISTER(place, block->at_entry->occupied) {
        assign(allocator, place, block->at_entry->values[place],
               block->at_entry->dirty >> place & 1);
    }
    allocator->references.count = 0;
    note_references(allocator, &block->live_in);
    note_references(allocator, &block->phis);
    find_last_uses(allocator->graph, block);
    for (size_t i = 0; !block->predecessors.count && i < block->nodes.count; i++) {
        Node *node = block->nodes.items[i];
        if (node->operation == IR_PARAMETER) {
            /* A floating-point one arrives in a general register, and moves at its node. */
            unsigned place = kind_is_floating(node->kind) ? FIRST_VECTOR + node->bits
                                                          : argument_register(node->bits);
            define(allocator, node, place);
        }
    }
    release_dead(allocator, block->first_position);
}

static void allocate_block(Allocator *allocator, Block *block) {
    Arena *arena = &allocator->graph->arena;
    enter_block(allocator, block);
    NodeList nodes = block->nodes;
    block->nodes = (NodeList){0};
    VECTOR_EACH (node, &nodes) {
        allocate_node(allocator, *node);
        VECTOR_PUSH_IN(arena, &block->nodes, *node);
        release_dead(allocator, (*node)->position);
    }
    allocate_node(allocator, block->end);
    release_dead(allocator, block->last_position);
    block->at_exit = arena_copy(arena, &allocator->now, sizeof allocator->now);
}

void pass_registers(Graph *graph) {
    Allocator allocator = {.graph = graph};
    for (int cold = 0; cold < 2; cold++) {
        VECTOR_EACH (block, &graph->blocks) {
            if ((*block)->cold == cold) {
                allocate_block(&allocator, *block);
            }
        }
    }
    VECTOR_EACH (block, &graph->blocks) {
        if ((*block)->end->operation == IR_GOTO) {
            resolve_edge(&allocator, *block);
        }
    }
    graph->slot_count = allocator.slots.count;
}
