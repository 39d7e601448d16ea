/* Writes down where a frame state's values, and all live references, are at the node in hand. */
#include <string.h>

#include "vm/interp/probe.h"
#include "vm/jit/passes/allocator.h"
#include "vm/jit/runtime/safepoints.h"
#include "vm/threads/stacks.h"

/* Room for `count` more words, which become part of the records only if the caller keeps them. */
static uint16_t *reserve(Graph *graph, size_t count) {
    graph->records.count += !graph->records.count; /* 0 is no record */
    while (graph->records.count + count > graph->records.capacity) {
        graph->records.items = vector_grow(&graph->arena, graph->records.items,
                                           &graph->records.capacity, sizeof(uint16_t));
    }
    return graph->records.items + graph->records.count;
}

/* Keeps the reserved words unless they repeat those at `*earlier`. */
static uint32_t keep(Graph *graph, size_t count, uint32_t *earlier) {
    const uint16_t *words = graph->records.items;
    if (!*earlier ||
        memcmp(words + *earlier, words + graph->records.count, count * sizeof *words) != 0) {
        *earlier = graph->records.count;
        graph->records.count += count;
    }
    return *earlier;
}

static uint16_t body_index(Graph *graph, Body *body) {
    for (size_t i = graph->bodies.count; i-- > 0;) {
        if (graph->bodies.items[i] == body) {
            return i;
        }
    }
    VECTOR_PUSH_IN(&graph->arena, &graph->bodies, body);
    return graph->bodies.count - 1;
}

/* A constant's position is its place in the list, from 1. */
static Location constant_location(Graph *graph, Node *constant) {
    if (!constant->position) {
        VECTOR_PUSH_IN(&graph->arena, &graph->constants, constant);
        constant->position = graph->constants.count;
    }
    if (FIRST_CONSTANT + constant->position > FIRST_VIRTUAL) {
        graph_bail_out(graph, BAIL_TOO_LARGE);
    }
    return FIRST_CONSTANT + constant->position - 1;
}

static Location recorded_location(Allocator *allocator, Node *value) {
    return !value                           ? NOWHERE
           : value->operation == IR_VIRTUAL ? FIRST_VIRTUAL + value->virtual->number
           : value->lifetime                ? location_of(allocator, value)
                                            : constant_location(allocator->graph, value);
}

static uint32_t interpreted_size(const State *state) {
    size_t size = 0;
    for (; state; state = state->caller) {
        size += sizeof(Frame) + (state->body->max_slots + state->depth) * sizeof(Value);
    }
    return size;
}

static uint32_t record_frame(Allocator *allocator, State *state, size_t inner_words) {
    Graph *graph = allocator->graph;
    size_t rebuilt_words = inner_words + state->body->max_slots + state->body->max_stack;
    if (rebuilt_words > stacks_most_rebuilt_words() || state->monitor_count > UINT8_MAX) {
        graph_bail_out(graph, BAIL_TOO_LARGE);
    }
    if (is_recording() && !inner_words) {
        graph->interpreted_size = LARGER(graph->interpreted_size, interpreted_size(state));
    }
    uint32_t caller = state->caller ? record_frame(allocator, state->caller, rebuilt_words) : 0;
    size_t words = sizeof(FrameRecord) / sizeof(uint16_t) + state->count;
    FrameRecord *record = (FrameRecord *)reserve(graph, words);
    *record = (FrameRecord){caller,       body_index(graph, state->body), state->bci - PROBE_ENTRY,
                            state->depth, state->monitor_count,           state->elided};
    for (unsigned i = 0; i < state->count; i++) {
        record->locations[i] = recorded_location(allocator, state->values[i]);
    }
    return keep(graph, words, &state->record);
}

/* A new object is zeroed, so fields that are zero need no record. */
static uint32_t record_object(Allocator *allocator, State *state, uint32_t next) {
    const VirtualObject *object = state->object;
    size_t most = sizeof(ObjectRecord) + object->layout->fields.count * sizeof(FieldRecord);
    ObjectRecord *record = (ObjectRecord *)reserve(allocator->graph, most / sizeof(uint16_t));
    *record = (ObjectRecord){
        next, FIRST_VIRTUAL + object->number, recorded_location(allocator, object->stand_in),
        recorded_location(allocator, state->values[0]), object->layout->length};
    for (unsigned i = 1; i < state->count; i++) {
        Node *value = state->values[i];
        FieldPlace place = object->layout->fields.items[i - 1];
        if (!node_is_null(value) && !node_is_number(value, 0)) {
            record->fields[record->field_count++] =
                (FieldRecord){place.offset, place.type, recorded_location(allocator, value)};
        }
    }
    size_t size = sizeof *record + record->field_count * sizeof(FieldRecord);
    return keep(allocator->graph, size / sizeof(uint16_t), &state->record);
}

void record_state(Allocator *allocator, Node *node) {
    State *state = node->state;
    for (; state->object; state = state->caller) {
        node->objects = record_object(allocator, state, node->objects);
    }
    node->record = record_frame(allocator, state, 0);
}

uint32_t record_references(Allocator *allocator) {
    Graph *graph = allocator->graph;
    uint16_t *words = reserve(graph, 1 + 2 * allocator->references.count);
    words[0] = 0;
    VECTOR_EACH (value, &allocator->references) {
        Location place = (*value)->lifetime->holder;
        if (place != NOWHERE) {
            words[++words[0]] = place;
        }
        if (place == NOWHERE || !(allocator->now.dirty >> place & 1)) {
            words[++words[0]] = slot_of(allocator, *value);
        }
    }
    return keep(graph, 1 + words[0], &graph->last_references);
}
