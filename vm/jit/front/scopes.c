/* Takes a body's blocks in order: entries, merges, loop headers, probes and returns. */
#include <limits.h>
#include <string.h>

#include "vm/heap/clearing.h"
#include "vm/interp/probe.h"
#include "vm/interp/profile.h"
#include "vm/interp/timing.h"
#include "vm/jit/front/builder.h"
#include "vm/jit/machine.h"
#include "vm/jit/passes/list.h"
#include "vm/jit/runtime/history.h"
#include "vm/library/known.h"

enum {
    /* After this many recompilations a method's profile has shown that it cannot be trusted. */
    ROUNDS_WITH_PRUNING = 4,
    /* For value numbering. Most graphs have fewer nodes, and each compilation clears the table. */
    BUCKET_COUNT = 512,
};

static unsigned value_count(const Scope *scope) {
    return scope->body->max_slots + scope->depth;
}

static void begin_instruction(Scope *scope, int32_t bci) {
    scope->bci = bci;
    scope->depth_before = scope->depth;
    scope->state = NULL;
    scope->deopt_mode = DEOPT_REEXECUTE;
}

/* ---- A recording's clock ---- */

/* The frame has these values, and is before the instruction at `bci`. */
static State *state_at(Builder *builder, uint32_t bci, Node **values) {
    Scope *scope = builder->scope;
    Scope moved = *scope;
    moved.values = values;
    builder->scope = &moved;
    State *state = build_state(builder, (int32_t)bci, scope->depth);
    builder->scope = scope;
    return state;
}

static bool has_clock(const Builder *builder) {
    return is_deterministic() && !builder->scope->is_atomic;
}

/* The state is from after the ticks. With a count of 0 it only looks for an alarm. */
static Node *build_ticks(Builder *builder, unsigned count, State *state) {
    Node *tick = build_node(builder, IR_TICK, KIND_UNSET, INPUTS(long_constant(builder, count)));
    tick->state = state;
    return tick;
}

/* Only the interpreter pauses the clock there. */
void leave_atomic_to_interpreter(Builder *builder) {
    if (builder->scope->is_atomic) {
        Node *zero = int_constant(builder, 0);
        build_guard(builder, (Test){IF_NOT_EQUAL, zero, zero}, REASON_NEVER);
    }
}

/* ---- Monitors and probes ---- */

static Held *hold(Builder *builder, Node *object) {
    Held *outer = builder->scope->held;
    Held held = {object, outer, outer ? outer->count + 1 : 1, outer ? outer->elided : 0};
    return builder->scope->held = arena_copy(&builder->graph->arena, &held, sizeof held);
}

static bool is_held(const Scope *scope, const Node *object) {
    for (; scope; scope = scope->caller) {
        for (const Held *held = scope->held; held; held = held->outer) {
            if (held->object == object) {
                return true;
            }
        }
    }
    return false;
}

/* The bit of a frame's monitor in `elided`, or 0 if there is none for it. */
static uint8_t elided_bit(unsigned index) {
    return index < CHAR_BIT ? 1U << index : 0;
}

/* A lock that this compiled frame already holds is elided: the frame lists the monitor, but the
   lock word does not count the entry until deoptimisation makes up for it. */
void build_lock(Builder *builder, Node *object) {
    const Scope *scope = builder->scope;
    uint8_t bit = elided_bit(scope->held ? scope->held->count : 0);
    if (bit && pass_is_enabled(PASS_nested_locks) && is_held(scope, object)) {
        hold(builder, object)->elided |= bit;
        return;
    }
    leave_atomic_to_interpreter(builder);
    build_stop(builder, IR_LOCK, KIND_UNSET, INPUTS(object))->deopt_mode = DEOPT_AFTER_LOCK;
    forget_memory(builder, ALIAS_RAW);
    hold(builder, object);
}

void build_unlock(Builder *builder) {
    Scope *scope = builder->scope;
    if (!(scope->held->elided & elided_bit(scope->held->count - 1))) {
        build_node(builder, IR_UNLOCK, KIND_UNSET, INPUTS(scope->held->object));
    }
    scope->held = scope->held->outer;
}

/* The object of a field or element access; NULL for any other instruction. */
static Node *accessed_object(const Scope *scope) {
    Opcode opcode = scope->bci < 0 ? OP_NOP : scope->body->code[scope->bci];
    Node **top = scope_top(scope);
    if (opcode == OP_GETFIELD) {
        return top[-1];
    }
    if (opcode >= OP_IALOAD && opcode <= OP_SALOAD) {
        return top[-2];
    }
    bool stores_element = opcode >= OP_IASTORE && opcode <= OP_SASTORE;
    return stores_element || opcode == OP_PUTFIELD ? top[-(top[-1] ? 2 : 3) - stores_element]
                                                   : NULL;
}

static void build_probe(Builder *builder) {
    Probe *probe = probe_at(builder->scope->body, builder->scope->bci);
    if (!probe) {
        return;
    }
    leave_atomic_to_interpreter(builder);
    EdgeList join = {0};
    Node *object = probe->only_object ? accessed_object(builder->scope) : NULL;
    if (object) {
        Node *root = long_constant(builder, (intptr_t)probe->only_object);
        Node *watched = build_word(builder, root, 0, KIND_REFERENCE);
        /* Nearly every object is not the watched one, so the report is laid out as cold. */
        Edge match = build_split(builder, (Test){IF_NOT_EQUAL, object, watched}, 0.9999F);
        join_add(builder, &join, NULL);
        build_resume(builder, &match);
    }
    builder->scope->deopt_mode = DEOPT_AFTER_PROBE;
    build_stop(builder, IR_PROBE, KIND_UNSET, 0, NULL)->probe = probe;
    join_add(builder, &join, NULL);
    join_finish(builder, &join);
}

/* ---- Edges ---- */

/* Drops the slots that the interpreter, which merges every path, takes to be unset. */
static void apply_frame_map(const Scope *scope, const FlowBlock *target, Node **values) {
    if (target->predecessor_count > 1 || target->is_header || scope->body->handler_count ||
        scope->flow.has_copies) {
        const FrameMap *map = frame_map_at(scope->body, target->start, NULL, NULL);
        for (unsigned i = 0; i < scope->body->max_slots; i++) {
            values[i] = map->kinds[i] == KIND_UNSET ? NULL : values[i];
        }
    }
}

static void add_input(Graph *graph, Node *phi, Node *input) {
    Node **inputs = ARENA_ARRAY(&graph->arena, Node *, phi->input_count + 1);
    memcpy(inputs, phi->inputs, phi->input_count * sizeof(Node *));
    inputs[phi->input_count++] = input;
    phi->inputs = inputs;
}

static void close_loop(Builder *builder, FlowBlock *target, Node **values, bool ticks) {
    Graph *graph = builder->graph;
    Scope *scope = builder->scope;
    INVARIANT(target->header && block_dominates(target->header, builder->block));
    if (target->held != scope->held) {
        flow_bail_out(&scope->flow, BAIL_MONITORS);
    }
    State *at_header = state_at(builder, target->start, values);
    if (has_clock(builder)) {
        build_ticks(builder, ticks, at_header)->enters_loop = true;
    }
    build_node(builder, IR_POLL, KIND_UNSET, 0, NULL)->state = at_header;
    for (unsigned i = 0; i < value_count(scope); i++) {
        if (target->phis[i]) {
            add_input(graph, target->phis[i], values[i]);
        }
    }
    block_link(graph, builder->block, target->header);
    build_node(builder, IR_GOTO, KIND_UNSET, 0, NULL);
}

static void add_edge(Builder *builder, FlowBlock *target, bool backward, bool ticks) {
    Scope *scope = builder->scope;
    Arena *arena = &builder->graph->arena;
    Node **values = arena_copy(arena, scope->values, value_count(scope) * sizeof(Node *));
    apply_frame_map(scope, target, values);
    if (backward) {
        close_loop(builder, target, values, ticks);
        return;
    }
    if (ticks && has_clock(builder)) {
        build_ticks(builder, 1, state_at(builder, target->start, values));
    }
    if (target->edges.count && target->edges.items[0].held != scope->held) {
        flow_bail_out(&scope->flow, BAIL_MONITORS);
    }
    VECTOR_PUSH_IN(
        arena, &target->edges,
        (Edge){builder->block, values, value_count(scope), scope->held, builder->memory});
    builder->block = NULL;
}

/* A loop's back edge need not be the jump that leads back in the bytecode. */
static void jump(Builder *builder, uint32_t bci, bool ticks) {
    const Scope *scope = builder->scope;
    FlowBlock *target = flow_target(scope->current, bci);
    add_edge(builder, target, target->index <= scope->current->index && !target->is_unrolling,
             ticks);
}

void build_jump(Builder *builder, uint32_t bci) {
    jump(builder, bci, (int32_t)bci <= builder->scope->bci);
}

void build_catch(Builder *builder, uint32_t bci) {
    jump(builder, bci, true);
}

/* ---- Blocks ---- */

/* In a frame that is replaced on the stack, the loops around the entry have hardly gone round yet,
   but it is in them that the time will go. */
static float replaced_loop_frequency(const Scope *scope, const FlowBlock *header, Block *before) {
    const float fewest_trips = 8;
    if ((int32_t)header->start <= scope->flow.graph->loop_bci) {
        before->frequency = LARGER(before->frequency, 1);
    }
    SiteProfile test = profile_at(scope->body, header->last);
    float runs = (float)test.taken + (float)test.not_taken;
    float trips = runs / (float)LARGER(SMALLER(test.taken, test.not_taken), 1);
    return before->frequency * LARGER(trips, fewest_trips);
}

static float loop_frequency(const Scope *scope, const FlowBlock *header, Block *before) {
    if (scope_is_replaced(scope)) {
        return replaced_loop_frequency(scope, header, before);
    }
    float entries = before->frequency;
    float repeats = 0;
    VECTOR_EACH (latch, &header->latches) {
        repeats += (float)profile_at(scope->body, (*latch)->last).taken;
    }
    return LARGER(entries + repeats * scope->scale, 2 * entries);
}

static void open_loop(Builder *builder, FlowBlock *flow) {
    Graph *graph = builder->graph;
    Scope *scope = builder->scope;
    Loop *loop = ARENA_NEW(&graph->arena, Loop);
    VECTOR_PUSH_IN(&graph->arena, &graph->loops, loop);
    loop->entry_state = build_state(builder, (int32_t)flow->start, scope->depth);
    loop->entry_memory = builder->memory;
    loop->may_hoist_guards =
        !history_has_trapped(scope->body, (int32_t)flow->start, REASON_HOISTED);
    loop->may_prove_ranges = !history_has_trapped(scope->body, (int32_t)flow->start, REASON_RANGE);
    if (has_clock(builder)) {
        build_ticks(builder, 0, loop->entry_state)->enters_loop = true;
    }

    Block *before = builder->block;
    build_node(builder, IR_GOTO, KIND_UNSET, 0, NULL);
    builder->block = build_successor(builder, before, loop_frequency(scope, flow, before));
    flow->header = loop->header = builder->block;
    flow->held = scope->held;
    flow->phis = ARENA_ARRAY(&graph->arena, Node *, value_count(scope));
    for (unsigned i = 0; i < value_count(scope); i++) {
        Node *value = scope->values[i];
        if (value && (i >= scope->body->max_slots || flow->assigned[i])) {
            scope->values[i] = flow->phis[i] =
                build_node(builder, IR_PHI, value->kind, INPUTS(value));
        }
    }
    forget_memory(builder, ALIAS_RAW);
    loop->header->written = 0;
}

/* Goes on where the edges to the block meet. Later ones are for another copy of it. */
static void enter_block(Builder *builder, FlowBlock *flow) {
    Scope *scope = builder->scope;
    EdgeList edges = flow->edges;
    const Edge *first = edges.items;
    flow->edges = (EdgeList){0};
    scope->current = flow;
    scope->bci = (int32_t)flow->start;
    scope->depth = first->count - scope->body->max_slots;
    scope->held = first->held;
    Node *fresh = flow->index == 0 && !flow->is_header ? builder->fresh : NULL;
    memcpy(scope->values, join_edges(builder, &edges), first->count * sizeof(Node *));
    builder->fresh = fresh;
}

static void build_instructions(Builder *builder, const FlowBlock *flow) {
    Scope *scope = builder->scope;
    for (uint32_t bci = flow->start; builder->block;) {
        begin_instruction(scope, (int32_t)bci);
        if (builder->block == builder->dead_end) {
            build_node(builder, IR_UNREACHABLE, KIND_UNSET, 0, NULL);
        } else if (bci == flow->end) {
            jump(builder, bci, false);
        } else {
            build_probe(builder);
            bci = translate(builder);
        }
    }
}

static void build_block(Builder *builder, FlowBlock *flow);

/* Leaves the header entered if the loop goes on after that many copies. */
static void unroll(Builder *builder, FlowBlock *header, unsigned copies) {
    const Scope *scope = builder->scope;
    header->is_unrolling = true;
    for (; copies && builder->block; copies--) {
        build_instructions(builder, header);
        for (uint32_t index = header->index + 1; index <= header->last_index; index++) {
            FlowBlock *member = scope->flow.order.items[index];
            if (member->edges.count && flow_is_in_loop(member, header)) {
                build_block(builder, member);
            }
        }
        if (header->edges.count) {
            enter_block(builder, header);
        }
    }
    header->is_unrolling = false;
}

static void build_block(Builder *builder, FlowBlock *flow) {
    thread_poll(builder->thread);
    enter_block(builder, flow);
    if (flow->is_header) {
        unroll(builder, flow, choose_unrolling(builder, flow));
    }
    if (flow->is_header && builder->block) {
        open_loop(builder, flow);
    }
    build_instructions(builder, flow);
}

static void build_blocks(Builder *builder) {
    Scope *scope = builder->scope;
    add_edge(builder, scope->flow.order.items[0], false, false);
    VECTOR_EACH (flow, &scope->flow.order) {
        if ((*flow)->edges.count) {
            build_block(builder, *flow);
        }
    }
}

/* ---- Activations ---- */

static void open_scope(Builder *builder, Scope *scope, Body *body, uint32_t entry) {
    Compilations *compilations = compilations_of(body);
    keep_class(builder, body->method->holder);
    graph_assume(builder->graph, ASSUME_BODY, body, compilations->version);
    scope->body = body;
    scope->bci = PROBE_ENTRY;
    scope->scale = builder->block->frequency / (float)LARGER(profile_invocations(body), 1);
    scope->values = ARENA_ARRAY(&builder->graph->arena, Node *,
                                body->max_slots + body->max_stack + SPARE_OPERANDS);
    flow_analyze(&scope->flow, builder->graph, body, entry, compilations->catches);
    builder->scope = scope;
}

static void build_entry(Builder *builder) {
    Scope *scope = builder->scope;
    Method *method = scope->body->method;
    if (method->access & ACC_SYNCHRONIZED) {
        build_lock(builder, method_is_static(method) ? build_mirror(builder, method->holder)
                                                     : scope->values[0]);
    }
    begin_instruction(scope, PROBE_ENTRY);
    build_probe(builder);
    Timing timing = body_timing(scope->body);
    scope->is_atomic |= timing == TIMING_ATOMIC;
    if (timing == TIMING_TICKS && has_clock(builder)) {
        build_ticks(builder, 1, build_state(builder, 0, 0));
    }
}

Node *build_inlined(Builder *builder, const Call *call) {
    Scope *caller = builder->scope;
    Scope scope = {.caller = caller,
                   .caller_state = build_state(builder, caller->bci, caller->depth),
                   .level = caller->level + 1,
                   .is_atomic = caller->is_atomic};
    open_scope(builder, &scope, call->method->body, 0);
    memcpy(scope.values, call->arguments, call->count * sizeof(Node *));
    build_entry(builder);
    build_blocks(builder);
    builder->scope = caller;
    Node *fresh = scope.flow.order.count == 1 ? builder->fresh : NULL;
    Node *result = join_finish(builder, &scope.returns);
    builder->fresh = fresh;
    if (builder->block && call->method->name == SYMBOL("<init>")) {
        settle_fields(builder, call->arguments[0], call->method->holder);
    }
    if (result && result->operation == IR_PHI && scope.returns.count > 1 &&
        result->block == builder->block) {
        declare_type(result, call->method->holder,
                     descriptor_result(call->method->descriptor->text));
    }
    return result;
}

/* Booleans that are merged from 0 and 1, as nearly all are, need no mask. */
static bool is_truth_value(const Node *value, unsigned depth) {
    if (value->operation != IR_PHI) {
        Range range = facts_range(value);
        return (range.lowest >= 0 && range.highest <= 1) || value->type == TYPE_BOOLEAN;
    }
    bool is_open_loop = value->block->predecessors.count == 1 ||
                        block_dominates(value->block, VECTOR_LAST(&value->block->predecessors));
    for (unsigned i = 0; i < value->input_count; i++) {
        if (is_open_loop || !depth || !is_truth_value(value->inputs[i], depth - 1)) {
            return false;
        }
    }
    return true;
}

/* The interpreter registers a finalizable object when Object's constructor returns. */
static void exclude_finalizer(Builder *builder, Node *object) {
    Node *class = build_class_of(builder, object);
    Address flag = metadata_address(class, offsetof(Class, finalizable), TYPE_BOOLEAN);
    Node *finalizable = node_is_constant(class)
                            ? int_constant(builder, node_as_class(class)->finalizable)
                            : build_load(builder, flag);
    build_guard(builder, (Test){IF_EQUAL, finalizable, int_constant(builder, 0)}, REASON_NEVER);
}

void build_return(Builder *builder, Node *value) {
    Scope *scope = builder->scope;
    const Method *method = scope->body->method;
    bool synchronized = method->access & ACC_SYNCHRONIZED;
    if (scope_is_replaced(scope) || (scope->held ? scope->held->count : 0) != synchronized) {
        build_trap(builder, REASON_NEVER);
        return;
    }
    if (method->holder == known.Object && method->name == SYMBOL("<init>")) {
        exclude_finalizer(builder, scope->values[0]);
    } else if (clearing_numbers_in(method)) {
        build_leaf(builder, clearing_number, KIND_UNSET, INPUTS(scope->values[0]));
    }
    if (synchronized) {
        build_unlock(builder);
    }
    if (value && !(method->result == TYPE_BOOLEAN && is_truth_value(value, 2))) {
        value = build_narrow(builder, value, method->result);
    }
    if (scope->caller) {
        join_add(builder, &scope->returns, value);
    } else {
        build_node(builder, IR_RETURN, KIND_UNSET, value != NULL, &value);
    }
}

/* ---- The outermost frame ---- */

/* A value that was left on the Java stack, above the thread's top record. */
static Node *load_passed(Builder *builder, unsigned slot, Kind kind) {
    if (kind == KIND_UNSET || kind == KIND_UPPER) {
        return NULL;
    }
    Node *record = build_word(builder, builder->running_thread, offsetof(Thread, frame), KIND_LONG);
    return build_word(builder, record, passed_slot_offset(slot),
                      kind_is_object(kind) ? KIND_REFERENCE : kind);
}

static void take_arguments(Builder *builder) {
    Scope *scope = builder->scope;
    Method *method = scope->body->method;
    Kind *kinds = ARENA_ARRAY(&builder->graph->arena, Kind, method->argument_slots);
    frame_map_arguments(method, kinds);
    for (unsigned slot = 0; slot < method->argument_slots; slot++) {
        Kind kind = kind_is_object(kinds[slot]) ? KIND_REFERENCE : kinds[slot];
        if (slot >= ARGUMENT_REGISTERS) {
            scope->values[slot] = load_passed(builder, slot, kind);
        } else if (kind != KIND_UPPER) {
            scope->values[slot] = build_node(builder, IR_PARAMETER, kind, 0, NULL);
            scope->values[slot]->bits = slot;
        }
    }
    if (!method_is_static(method)) {
        scope->values[0]->non_null = true;
        scope->values[0]->class = class_is_interface(method->holder) ? NULL : method->holder;
    }
    unsigned slot = !method_is_static(method);
    EACH_PARAMETER (parameter, method->descriptor->text) {
        declare_type(scope->values[slot], method->holder, parameter);
        slot += type_info[type_of_letter(*parameter)].slots;
    }
}

static void take_frame(Builder *builder, unsigned monitors) {
    Scope *scope = builder->scope;
    const FrameMap *map = frame_map_at(scope->body, builder->graph->loop_bci, NULL, NULL);
    scope->depth = map->depth;
    scope->is_atomic = body_timing(scope->body) == TIMING_ATOMIC;
    for (unsigned i = 0; i < value_count(scope); i++) {
        scope->values[i] = load_passed(builder, i, map->kinds[i]);
    }
    for (unsigned i = 0; i < monitors; i++) {
        hold(builder, load_passed(builder, value_count(scope) + i, KIND_REFERENCE));
    }
}

void graph_build(Graph *graph, Thread *thread, unsigned loop_monitors) {
    graph->buckets = ARENA_ARRAY(&graph->arena, Node *, BUCKET_COUNT);
    graph->bucket_mask = BUCKET_COUNT - 1;
    Builder builder = {.graph = graph,
                       .thread = thread,
                       .block = block_new(graph, 1),
                       .running_thread = node_new(graph, IR_THREAD, KIND_LONG, 0, NULL),
                       .prunes = compilations_of(graph->body)->rounds < ROUNDS_WITH_PRUNING};
    Scope scope = {0};
    open_scope(&builder, &scope, graph->body, LARGER(graph->loop_bci, 0));
    if (graph->loop_bci >= 0) {
        take_frame(&builder, loop_monitors);
    } else {
        take_arguments(&builder);
        build_entry(&builder);
    }
    build_blocks(&builder);
}
