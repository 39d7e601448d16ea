/* Blocks, control flow, moves and calls. */
#include <string.h>

#include "vm/core/object.h"
#include "vm/jit/x64/emitter.h"
#include "vm/options/compiler_settings.h"
#include "vm/options/options.h"
#include "vm/threads/stacks.h"

/* The processor fetches 16 bytes at a time; more would only add padding. */
enum { LOOP_ALIGNMENT = 16 };

bool machine_needs_register(const Node *node, unsigned input) {
    const Node *value = node->inputs[input];
    switch (node->operation) {
    case IR_LOAD:
    case IR_STORE:
        return !node_is_constant(value) || (input == 1 && value->bits);
    case IR_EXCHANGE:
    case IR_FETCH_ADD:
    case IR_COMPARE_EXCHANGE:
        return input == 0 || (input == 1 && !node_is_number(value, 0));
    case IR_GUARD:
    case IR_BRANCH:
    case IR_SELECT:
        return input == 0 ||
               (input == 1 && node->condition >= IF_INSTANCE && !node_is_constant(value));
    case IR_COMPARE:
    case IR_SWITCH:
    case IR_LOCK:
    case IR_UNLOCK:
    case IR_CONVERT:
        return input == 0;
    case IR_MULTIPLY_HIGH:
    case IR_FUSED_MULTIPLY_ADD:
        return true;
    case IR_DIVIDE:
    case IR_REMAINDER:
        return input == !kind_is_floating(value->kind);
    case IR_NEW_ARRAY:
        return !node_is_constant(value);
    default:
        return input == 0 && kind_is_floating(value->kind) && node->operation != IR_RETURN;
    }
}

/* ---- Values ---- */

void emit_constant(Emitter *emitter, unsigned reg, const Node *constant) {
    Assembler *out = emitter->out;
    if (reg >= XMM0 && !constant->bits) {
        x86_three(out, X86_XORPS, reg, reg, in(reg));
    } else if (reg >= XMM0) {
        x86_load_immediate(out, RAX, constant->bits);
        x86_move(out, in(reg), in(RAX));
    } else if (constant->kind != KIND_REFERENCE) {
        x86_load_immediate(out, reg,
                           constant->kind == KIND_INT ? (uint32_t)constant->bits : constant->bits);
    } else if (node_is_null(constant)) {
        x86_load_immediate(out, reg, 0);
    } else {
        INVARIANT(constant->object->rooted && fits_32((intptr_t)constant->object->handle));
        x86_move(out, in(reg), at(NO_REGISTER, (uintptr_t)constant->object->handle));
    }
}

void emit_input(Emitter *emitter, unsigned reg, const Node *node, unsigned input) {
    if (node->input_locations[input] == NOWHERE) {
        emit_constant(emitter, reg, node->inputs[input]);
    } else {
        x86_move(emitter->out, in(reg), operand_at(node->input_locations[input]));
    }
}

unsigned input_register(Emitter *emitter, const Node *node, unsigned input, unsigned scratch) {
    if (node->input_locations[input] < FIRST_SLOT) {
        return node->input_locations[input];
    }
    emit_input(emitter, scratch, node, input);
    return scratch;
}

Operand input_operand(Emitter *emitter, const Node *node, unsigned input, unsigned scratch) {
    Location location = node->input_locations[input];
    return location == NOWHERE ? in(input_register(emitter, node, input, scratch))
                               : operand_at(location);
}

static void emit_move(Emitter *emitter, const Node *move) {
    if (move->location < FIRST_SLOT) {
        emit_input(emitter, move->location, move, 0);
    } else if (is_immediate(move, 0) && immediate_of(move, 0) >= 0) {
        x86_store_immediate(emitter->out, sizeof(Value), operand_at(move->location),
                            immediate_of(move, 0));
    } else {
        x86_move(emitter->out, operand_at(move->location),
                 in(input_register(emitter, move, 0, RAX)));
    }
}

/* Takes a value that has come from other code, whose upper half may hold anything. */
static void emit_arrival(Emitter *emitter, const Node *node, unsigned from) {
    if (node->kind == KIND_INT) {
        x86(emitter->out, X86_LOAD, node->location, in(from));
    } else if (node->kind != KIND_UNSET) {
        x86_move(emitter->out, in(node->location), in(from));
    }
}

/* ---- Leaving the code ---- */

SlowPath emit_slow_path(Emitter *emitter, const Node *node,
                        void (*emit)(Emitter *, const SlowPath *)) {
    SlowPath slow_path = {emit, node, x86_label(emitter->out), x86_label(emitter->out)};
    VECTOR_PUSH_IN(&emitter->graph->arena, &emitter->slow_paths, slow_path);
    return slow_path;
}

/* Every safepoint but a poll lies within its instruction, which a debugger has seen begin. */
static DeoptMode deopt_mode_of(const Node *node) {
    bool has_begun = node_has(node, STOPS) && node->operation != IR_POLL;
    return has_begun && node->deopt_mode == DEOPT_REEXECUTE ? DEOPT_AFTER_PROBE : node->deopt_mode;
}

/* The call that has just been emitted is where the node stops. */
static void emit_safepoint(Emitter *emitter, const Node *node) {
    const Block *block = node->block;
    bool is_call = node_has(node, CALLS);
    bool lands = is_call && block->end->operation == IR_FORK && VECTOR_LAST(&block->nodes) == node;
    /* The landing is a label until the code is complete. */
    VECTOR_PUSH_IN(&emitter->graph->arena, &emitter->code->safepoints,
                   (SafepointInfo){x86_here(emitter->out), node->record, node->references,
                                   node->objects, node->kind == KIND_REFERENCE,
                                   lands ? block->successors.items[1]->id : 0, deopt_mode_of(node),
                                   node->reason, is_call});
}

void emit_service(Emitter *emitter, const Node *node, Service service) {
    x86_call(emitter->out, stubs.services[service]);
    emit_safepoint(emitter, node);
}

static void emit_trap(Emitter *emitter, const SlowPath *slow_path) {
    emit_service(emitter, slow_path->node, SERVICE_trap);
}

static void emit_guard(Emitter *emitter, const Node *guard) {
    const Node *last = emitter->last_trap.node;
    if (!last || last->record != guard->record || last->objects != guard->objects ||
        last->reason != guard->reason || last->deopt_mode != guard->deopt_mode) {
        emitter->last_trap = emit_slow_path(emitter, guard, emit_trap);
    }
    emit_jump_if(emitter, guard, condition_negate(guard->condition, guard->inputs[0]->kind),
                 emitter->last_trap.start);
}

static void emit_stop(Emitter *emitter, const SlowPath *slow_path) {
    const Node *node = slow_path->node;
    if (node->operation == IR_INITIALIZE) {
        emit_input(emitter, RAX, node, 0);
    }
    emit_service(emitter, node, node->operation == IR_POLL ? SERVICE_poll : SERVICE_initialize);
    x86_jump(emitter->out, ALWAYS, slow_path->back);
}

static void emit_stop_unless(Emitter *emitter, const Node *node, Operand byte, uint8_t expected) {
    SlowPath slow_path = emit_slow_path(emitter, node, emit_stop);
    x86_compare_byte(emitter->out, byte, expected);
    x86_jump(emitter->out, jit_settings.deoptimize_often ? ALWAYS : ON_NOT_EQUAL, slow_path.start);
    x86_bind(emitter->out, slow_path.back);
}

static void emit_unselected(Emitter *emitter, const SlowPath *slow_path) {
    x86_load_immediate(emitter->out, R11, (intptr_t)slow_path->node->method);
    x86_load_immediate(emitter->out, RAX, (intptr_t)&stubs.selector);
    x86_jump(emitter->out, ALWAYS, slow_path->back);
}

static void emit_interface_lookup(Emitter *emitter, const Node *call) {
    Assembler *out = emitter->out;
    SlowPath unselected = emit_slow_path(emitter, call, emit_unselected);
    Label next = x86_label(out);
    x86(out, X86_LOAD, RAX, at(argument_register(0), offsetof(Object, class)));
    x86_move(out, in(RAX), at(RAX, offsetof(Class, itables)));
    x86_bind(out, next);
    x86(out, X86_LOAD, R11, at(RAX, offsetof(InterfaceTable, interface)));
    x86_immediate(out, WIDE | X86_ADD, in(RAX), sizeof(InterfaceTable));
    x86(out, X86_TEST, R11, in(R11));
    x86_jump(out, ON_EQUAL, unselected.start);
    x86_immediate(out, X86_CMP, in(R11), (int32_t)(intptr_t)call->method->holder);
    x86_jump(out, ON_NOT_EQUAL, next);
    x86_move(out, in(RAX), at(RAX, offsetof(InterfaceTable, methods) - sizeof(InterfaceTable)));
    x86_move(out, in(RAX), at(RAX, call->method->table_index * sizeof(Method *)));
    x86(out, WIDE | X86_TEST, RAX, in(RAX));
    x86_jump(out, ON_EQUAL, unselected.start);
    x86_bind(out, unselected.back);
}

static void emit_call(Emitter *emitter, const Node *call) {
    Assembler *out = emitter->out;
    if (call->operation == IR_CALL_LEAF) {
        emit_fuel_to_clock(out);
        x86_load_immediate(out, RAX, (intptr_t)call->function);
        x86(out, X86_INDIRECT, INDIRECT_CALL, in(RAX));
        emit_fuel_from_clock(out);
        emit_arrival(emitter, call, kind_is_floating(call->kind) ? XMM0 : RAX);
        return;
    }
    if (call->operation == IR_CALL_RUNTIME) {
        x86_load_immediate(out, RAX, (intptr_t)call->function);
        x86_call(out,
                 stubs.services[call->pauses_clock ? SERVICE_runtime_paused : SERVICE_runtime]);
    } else {
        if (call->operation == IR_CALL_INTERFACE) {
            emit_interface_lookup(emitter, call);
        }
        if (call->pauses_clock) {
            x86_call(out, stubs.services[SERVICE_call_paused]);
        } else {
            x86(out, X86_INDIRECT, INDIRECT_CALL, at(RAX, offsetof(Method, compiled_entry)));
        }
    }
    emit_safepoint(emitter, call);
    emit_arrival(emitter, call, RAX);
}

static void emit_catch(Emitter *emitter, const Node *node) {
    x86_move(emitter->out, in(node->location), IN_THREAD(exception));
    x86_store_immediate(emitter->out, sizeof(Object *), IN_THREAD(exception), 0);
    x86_store_immediate(emitter->out, sizeof(Object *), IN_THREAD(noticed_exception), 0);
}

static void emit_node(Emitter *emitter, const Node *node) {
    switch (node->operation) {
    case IR_PARAMETER:
        emit_arrival(emitter, node, argument_register(node->bits));
        break;
    case IR_MOVE:
        emit_move(emitter, node);
        break;
    case IR_CONVERT:
    case IR_REINTERPRET:
        emit_conversion(emitter, node);
        break;
    case IR_SELECT:
        emit_select(emitter, node);
        break;
    case IR_COMPARE:
        emit_compare(emitter, node);
        break;
    case IR_LOAD ... IR_FENCE:
        emit_access(emitter, node);
        break;
    case IR_NEW ... IR_NEW_ARRAY:
        emit_allocation(emitter, node);
        break;
    case IR_LOCK ... IR_UNLOCK:
        emit_locking(emitter, node);
        break;
    case IR_INITIALIZE:
        emit_stop_unless(emitter, node,
                         at(NO_REGISTER, node->inputs[0]->bits + offsetof(Class, state)),
                         CLASS_INITIALIZED);
        break;
    case IR_POLL:
        emit_stop_unless(emitter, node, IN_THREAD(requests), 0);
        break;
    case IR_TICK:
        emit_tick(emitter, node);
        break;
    case IR_FUEL:
        x86_move(emitter->out, in(node->location), in(FUEL_REGISTER));
        break;
    case IR_PROBE:
        x86_load_immediate(emitter->out, RAX, (intptr_t)node->probe);
        x86_load_immediate(emitter->out, R11, node->state->bci);
        emit_service(emitter, node, SERVICE_probe);
        break;
    case IR_GUARD:
        emit_guard(emitter, node);
        break;
    case IR_CALL ... IR_CALL_LEAF:
        emit_call(emitter, node);
        break;
    case IR_VECTOR_LOOP:
        emit_vector_loop(emitter, node);
        emit_arrival(emitter, node, RAX);
        break;
    case IR_CATCH:
        emit_catch(emitter, node);
        break;
    default:
        if (kind_is_floating(node->kind)) {
            emit_floating(emitter, node);
        } else {
            emit_arithmetic(emitter, node);
        }
    }
}

/* ---- Blocks. A block's label is its id. ---- */

static bool is_empty(const Block *block) {
    return !block->nodes.count && block->end->operation == IR_GOTO && block->predecessors.count;
}

static Block *destination(const Block *block, unsigned successor) {
    Block *target = block->successors.items[successor];
    while (is_empty(target)) {
        target = target->successors.items[0];
    }
    return target;
}

static void emit_goto(Emitter *emitter, const Block *target, const Block *next) {
    if (target != next) {
        x86_jump(emitter->out, ALWAYS, target->id);
    }
}

static void emit_branch(Emitter *emitter, const Block *block, const Block *next) {
    const Node *branch = block->end;
    const Block *targets[] = {destination(block, 0), destination(block, 1)};
    bool first_is_rarer =
        block->successors.items[0]->frequency < block->successors.items[1]->frequency;
    unsigned jumps = targets[0] == next || (targets[1] != next && first_is_rarer);
    emit_jump_if(emitter, branch,
                 jumps ? condition_negate(branch->condition, branch->inputs[0]->kind)
                       : branch->condition,
                 targets[jumps]->id);
    emit_goto(emitter, targets[!jumps], next);
}

static void emit_switch(Emitter *emitter, const Node *node) {
    Assembler *out = emitter->out;
    SlowPath table = {.node = node, .start = x86_label(out)};
    VECTOR_PUSH_IN(&emitter->graph->arena, &emitter->tables, table);
    x86_address(out, RAX, table.start);
    x86(out, X86_MOVSXD, R11, at_index(RAX, node->input_locations[0], 2, 0));
    x86(out, WIDE | X86_ADD, RAX, in(R11));
    x86(out, X86_INDIRECT, INDIRECT_JUMP, in(RAX));
}

static void emit_table(Emitter *emitter, const SlowPath *table) {
    x86_align(emitter->out, sizeof(uint32_t));
    x86_bind(emitter->out, table->start);
    uint32_t origin = x86_here(emitter->out);
    for (uint32_t i = 1; i <= table->node->table[0]; i++) {
        x86_entry(emitter->out, destination(table->node->block, table->node->table[i])->id, origin);
    }
}

static void emit_end(Emitter *emitter, const Block *block, const Block *next) {
    Assembler *out = emitter->out;
    const Node *end = block->end;
    switch (end->operation) {
    case IR_GOTO:
    case IR_FORK:
        emit_goto(emitter, destination(block, 0), next);
        break;
    case IR_BRANCH:
        emit_branch(emitter, block, next);
        break;
    case IR_SWITCH:
        emit_switch(emitter, end);
        break;
    case IR_RETURN:
        if (end->input_count) {
            emit_input(emitter, RAX, end, 0);
        }
        x86_immediate(out, WIDE | X86_ADD, in(RSP), (int32_t)emitter->code->frame_size);
        x86_bytes(out, X86_RET, 1);
        break;
    case IR_UNWIND:
        x86_immediate(out, WIDE | X86_ADD, in(RSP), (int32_t)emitter->code->frame_size);
        x86_jump_far(out, ALWAYS, stubs.services[SERVICE_unwind]);
        break;
    case IR_TRAP:
        emit_service(emitter, end, SERVICE_trap);
        break;
    default:
        x86_undefined(out);
    }
}

static void mark(Emitter *emitter, int32_t bci) {
    MachineCode *code = emitter->code;
    if (!code->marks.count || VECTOR_LAST(&code->marks).bci != bci) {
        VECTOR_PUSH_IN(&emitter->graph->arena, &code->marks, (Mark){x86_here(emitter->out), bci});
    }
}

static void emit_block(Emitter *emitter, const Block *block, const Block *next) {
    x86_bind(emitter->out, block->id);
    VECTOR_EACH (node, &block->nodes) {
        if ((*node)->bci >= 0) {
            mark(emitter, (*node)->bci);
        }
        emit_node(emitter, *node);
    }
    if (block->end->bci >= 0) {
        mark(emitter, block->end->bci);
    }
    emit_end(emitter, block, next);
}

/* A loop that starts with its test is emitted with that test last, which saves a jump each time
   round. Returns the loop's first block. */
static Block *rotate(Block **first, Block **end) {
    Block *header = *first;
    Block **last = first;
    while (last + 1 < end && loop_contains(header->loop, last[1])) {
        last++;
    }
    bool leaves = header->end->operation == IR_BRANCH &&
                  (!loop_contains(header->loop, header->successors.items[0]) ||
                   !loop_contains(header->loop, header->successors.items[1]));
    if (leaves && (*last)->end->operation == IR_GOTO && destination(*last, 0) == header) {
        for (Block **place = first; place < last; place++) {
            place[0] = place[1];
        }
        *last = header;
    }
    return *first;
}

static BlockList lay_out(Graph *graph) {
    BlockList layout = {0};
    for (int cold = 0; cold < 2; cold++) {
        VECTOR_EACH (block, &graph->blocks) {
            (*block)->visit = false;
            if ((*block)->cold == cold && !is_empty(*block)) {
                VECTOR_PUSH_IN(&graph->arena, &layout, *block);
            }
        }
    }
    for (size_t i = layout.count; i-- > 0;) {
        Block *block = layout.items[i];
        if (block->loop && block->loop->header == block && !block->cold) {
            rotate(layout.items + i, layout.items + layout.count)->visit = true;
        }
    }
    return layout;
}

/* The entry's slow case runs this one call in the interpreter, which polls and checks the stack. */
static void emit_prologue(Emitter *emitter) {
    Assembler *out = emitter->out;
    if (emitter->graph->calls && emitter->graph->loop_bci < 0) {
        x86(out, WIDE | X86_CMP, RSP, IN_THREAD(native_limit));
        x86_jump_far(out, ON_BELOW, stubs.services[SERVICE_enter]);
        x86_immediate(out, X86_CMP, IN_THREAD(requests), 0);
        x86_jump_far(out, ON_NOT_EQUAL, stubs.services[SERVICE_enter]);
    }
    x86_immediate(out, WIDE | X86_SUB, in(RSP), (int32_t)emitter->code->frame_size);
}

/* With the return address, an even number of words keeps the stack aligned for C. A recording pads
   the frame so that whatever fits in its stack fits in half a replay's, even interpreted. */
static uint32_t frame_size(const Graph *graph) {
    size_t least_words = graph->interpreted_size / sizeof(Value) / (REPLAY_STACK_FACTOR / 2);
    return (LARGER(graph->slot_count + 1, least_words) | 1) * sizeof(Value);
}

void machine_emit(Graph *graph, MachineCode *out) {
    *out = (MachineCode){.assembler = ARENA_NEW(&graph->arena, Assembler),
                         .frame_size = frame_size(graph)};
    out->assembler->arena = &graph->arena;
    Emitter emitter = {.graph = graph, .code = out, .out = out->assembler};
    for (uint32_t i = 0; i < graph->block_count; i++) {
        x86_label(emitter.out);
    }
    emit_prologue(&emitter);
    BlockList layout = lay_out(graph);
    for (size_t i = 0; i < layout.count; i++) {
        if (layout.items[i]->visit) {
            x86_align(emitter.out, LOOP_ALIGNMENT);
        }
        emit_block(&emitter, layout.items[i], i + 1 < layout.count ? layout.items[i + 1] : NULL);
        out->warm_size = layout.items[i]->cold ? out->warm_size : x86_here(emitter.out);
    }
    mark(&emitter, -1);
    VECTOR_EACH (slow_path, &emitter.slow_paths) {
        x86_bind(emitter.out, slow_path->start);
        slow_path->emit(&emitter, slow_path);
    }
    out->text_size = x86_here(emitter.out);
    VECTOR_EACH (table, &emitter.tables) {
        emit_table(&emitter, table);
    }
    out->size = x86_here(emitter.out);
    VECTOR_EACH (safepoint, &out->safepoints) {
        safepoint->landing = safepoint->landing ? emitter.out->labels.items[safepoint->landing] : 0;
    }
}

void machine_install(const MachineCode *code, char *writable, const char *executable) {
    x86_finish(code->assembler, executable);
    memcpy(writable, code->assembler->bytes.items, code->size);
}
