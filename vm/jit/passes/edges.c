/* Register allocation where blocks meet: what each block expects, and the moves that supply it. */
#include "vm/jit/passes/allocator.h"

/* Left free at a loop's header for the values that are born in the loop. */
enum { GENERAL_SPARE = 2, VECTOR_SPARE = 4, SMALL_LOOP_SPARE = 3 };
/* In positions. A loop this short needs few registers, so values that only pass through it may keep
 * theirs. */
enum { SMALL_LOOP = 32 };
/* A value that the loop carries round would be stored as well as loaded in each iteration, so its
 * next use counts as this many times nearer. */
enum { CARRIED_PREFERENCE = 8 };

/* NOWHERE when the value is in no register. */
static Location assignment_find(const Assignment *assignment, const Node *value) {
    EACH_REGISTER(place, assignment->occupied) {
        if (assignment->values[place] == value) {
            return place;
        }
    }
    return NOWHERE;
}

static void keep_live(const Block *block, const Assignment *before, Assignment *entry) {
    VECTOR_EACH (value, &block->live_in) {
        (*value)->lifetime->visit = 0;
        (*value)->lifetime->last_use = block->first_position;
    }
    EACH_REGISTER(place, before->occupied) {
        const Lifetime *lifetime = before->values[place]->lifetime;
        if (!lifetime->visit && lifetime->last_use == block->first_position) {
            assignment_put(entry, place, before->values[place], before->dirty >> place & 1);
        }
    }
}

static bool try_put(Assignment *entry, Location place, Node *value, bool dirty) {
    if (place >= REGISTER_COUNT || !((registers_for(value) & ~entry->occupied) >> place & 1)) {
        return false;
    }
    assignment_put(entry, place, value, dirty);
    if (dirty) {
        value->lifetime->hint = place;
    }
    return true;
}

static void put_anywhere(Assignment *entry, Node *value, bool dirty) {
    uint32_t free = registers_for(value) & ~entry->occupied;
    if (free) {
        try_put(entry, 31 - __builtin_clz(free), value, dirty);
    }
}

/* A merge takes after its most frequent predecessor. */
static void choose_for_merge(const Block *block, Assignment *entry) {
    size_t best = SIZE_MAX;
    for (size_t i = 0; i < block->predecessors.count; i++) {
        const Block *predecessor = block->predecessors.items[i];
        if (predecessor->at_exit &&
            (best == SIZE_MAX ||
             predecessor->frequency > block->predecessors.items[best]->frequency)) {
            best = i;
        }
    }
    const Assignment *before = block->predecessors.items[best]->at_exit;
    keep_live(block, before, entry);
    VECTOR_EACH (phi, &block->phis) {
        Node *input = (*phi)->inputs[best];
        Location place = assignment_find(before, input);
        if (!try_put(entry, place, *phi, true) && (*phi)->lifetime->uses.count &&
            !try_put(entry, (*phi)->lifetime->hint, *phi, true)) {
            put_anywhere(entry, *phi, true);
        }
    }
}

typedef struct Candidate {
    Node *value;
    uint32_t distance;
} Candidate;

static int compare_candidates(const void *first, const void *second) {
    const Candidate *one = first;
    const Candidate *other = second;
    return one->distance != other->distance ? (one->distance < other->distance ? -1 : 1)
                                            : (int)one->value->id - (int)other->value->id;
}

static bool is_carried(const Node *value, const Block *header) {
    return value->operation == IR_PHI && value->block == header;
}

/* A small loop has registers to spare for the values that only pass through it. */
static void keep_bystanders(const Block *header, const Assignment *before, Assignment *entry) {
    Assignment live = {0};
    keep_live(header, before, &live);
    EACH_REGISTER(place, live.occupied) {
        Node *value = live.values[place];
        bool dirty = live.dirty >> place & 1;
        Location kept = assignment_find(entry, value);
        if (kept != NOWHERE) {
            assignment_put(entry, kept, value, dirty);
        } else if (value->lifetime->uses.count && !(entry->occupied >> place & 1) &&
                   __builtin_popcount(registers_for(value) & ~entry->occupied) > SMALL_LOOP_SPARE) {
            assignment_put(entry, place, value, dirty);
        }
    }
}

/* A loop starts with the values that it uses in registers, and with all else in memory. What it
   does not change is stored beforehand, so that losing a register inside costs no store. */
static void choose_for_loop(Allocator *allocator, const Block *header, Assignment *entry) {
    const Assignment *before = header->predecessors.items[0]->at_exit;
    size_t count = header->phis.count + (header->loop->calls ? 0 : header->live_in.count);
    Candidate *candidates = ARENA_ARRAY(&allocator->graph->arena, Candidate, count);
    for (size_t i = 0; i < count; i++) {
        bool carried = i < header->phis.count;
        Node *value =
            carried ? header->phis.items[i] : header->live_in.items[i - header->phis.count];
        uint32_t distance = distance_to_use(value, header->loop, header->first_position);
        candidates[i] = (Candidate){
            value, carried && distance < OUTSIDE_LOOP ? distance / CARRIED_PREFERENCE : distance};
    }
    qsort(candidates, count, sizeof *candidates, compare_candidates);
    int room[] = {__builtin_popcount(general_registers()) - GENERAL_SPARE,
                  __builtin_popcount(VECTOR_REGISTERS) - VECTOR_SPARE};
    size_t homeless = 0;
    for (size_t i = 0; i < count && candidates[i].distance < OUTSIDE_LOOP; i++) {
        Node *value = candidates[i].value;
        bool carried = is_carried(value, header);
        if (room[kind_is_floating(value->kind)]-- > 0 &&
            !try_put(entry, assignment_find(before, carried ? value->inputs[0] : value), value,
                     carried)) {
            candidates[homeless++].value = value;
        }
    }
    for (size_t i = 0; i < homeless; i++) {
        put_anywhere(entry, candidates[i].value, is_carried(candidates[i].value, header));
    }
    if (!header->loop->ever_destroys &&
        header->loop->last_position - header->first_position < SMALL_LOOP) {
        keep_bystanders(header, before, entry);
    }
}

Assignment *choose_entry(Allocator *allocator, Block *block) {
    Assignment *entry = ARENA_NEW(&allocator->graph->arena, Assignment);
    if (block->loop && block->loop->header == block) {
        choose_for_loop(allocator, block, entry);
    } else if (block->predecessors.count) {
        choose_for_merge(block, entry);
    }
    return entry;
}

/* ---- Moves ---- */

void append_move(Allocator *allocator, Move move) {
    Graph *graph = allocator->graph;
    Node *node = arena_allocate(&graph->arena, sizeof(Node) + sizeof(Node *) + sizeof(Location));
    node->operation = IR_MOVE;
    node->kind = move.value->kind;
    node->bci = -1;
    node->input_count = 1;
    node->inputs = (Node **)(node + 1);
    node->inputs[0] = move.value;
    node->input_locations = (Location *)(node->inputs + 1);
    node->input_locations[0] = move.from;
    node->location = move.to;
    block_append(graph, allocator->block, node);
}

static bool is_read(const Allocator *allocator, Location location) {
    VECTOR_EACH (move, &allocator->moves) {
        if (move->from == location && move->to != location) {
            return true;
        }
    }
    return false;
}

void flush_moves(Allocator *allocator) {
    while (allocator->moves.count) {
        size_t before = allocator->moves.count;
        for (size_t i = allocator->moves.count; i-- > 0;) {
            Move move = allocator->moves.items[i];
            if (move.from == move.to || !is_read(allocator, move.to)) {
                VECTOR_SWAP_REMOVE(&allocator->moves, i);
                if (move.from != move.to) {
                    append_move(allocator, move);
                }
            }
        }
        if (allocator->moves.count == before) {
            /* Only cycles are left. */
            Move broken = allocator->moves.items[0];
            append_move(allocator, (Move){broken.value, broken.from, SCRATCH_REGISTER});
            VECTOR_EACH (move, &allocator->moves) {
                move->from = move->from == broken.from ? SCRATCH_REGISTER : move->from;
            }
        }
    }
}

/* Gives `value` in the successor what `source` has at the end of the block. */
static void transfer(Allocator *allocator, const Block *successor, Node *source, Node *value) {
    const Assignment *exit = allocator->block->at_exit;
    Location from = source->lifetime ? source->lifetime->holder : NOWHERE;
    Location to = assignment_find(successor->at_entry, value);
    bool stored = source->lifetime && (from == NOWHERE || !(exit->dirty >> from & 1));
    if (source->lifetime && from == NOWHERE) {
        from = slot_of(allocator, source);
    }
    if (to != NOWHERE && to != from) {
        VECTOR_PUSH_IN(&allocator->graph->arena, &allocator->moves, (Move){source, from, to});
    }
    bool wants_stored = to == NOWHERE || !(successor->at_entry->dirty >> to & 1);
    if (wants_stored && !(stored && source->lifetime->web == value->lifetime->web)) {
        VECTOR_PUSH_IN(&allocator->graph->arena, &allocator->moves,
                       (Move){source, from, slot_of(allocator, value)});
    }
}

void resolve_edge(Allocator *allocator, Block *block) {
    Block *successor = block->successors.items[0];
    unsigned index = block_predecessor_index(successor, block);
    EACH_REGISTER(place, allocator->now.occupied) {
        allocator->now.values[place]->lifetime->holder = NOWHERE;
    }
    allocator->block = block;
    allocator->now = *block->at_exit;
    EACH_REGISTER(place, allocator->now.occupied) {
        allocator->now.values[place]->lifetime->holder = place;
    }
    VECTOR_EACH (value, &successor->live_in) {
        transfer(allocator, successor, *value, *value);
    }
    VECTOR_EACH (phi, &successor->phis) {
        transfer(allocator, successor, (*phi)->inputs[index], *phi);
    }
    flush_moves(allocator);
}
