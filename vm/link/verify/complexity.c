/* The limits on one method. A dataflow costs up to blocks times slots times passes, so a few
   kilobytes of contrived code could keep it busy for hours. Real methods need thousands of times
   less than these limits allow. */
#include "vm/classfile/kinds.h"
#include "vm/link/verify/verifier.h"

#define MOST_STATE_BYTES (256 * MIB)
#define MOST_WORK GIB
/* A flow with fewer states than fill this cannot make passes enough to do MOST_WORK. */
#define HARMLESS_STATE_BYTES MIB

enum {
    MOST_CALLERS = 2048, /* chains of subroutine calls that lead to one place */
    STEP_WORK = 16,      /* what any step costs besides its cells */
};

static void require_simple(Verifier *verifier, bool simple) {
    if (!simple) {
        REFUSE(verifier, "Method is too complex to verify");
    }
}

void check_state_count(Verifier *verifier, size_t state_count) {
    require_simple(verifier, state_count * flow_state_size(verifier->body) <= MOST_STATE_BYTES);
}

void count_work(Verifier *verifier, size_t cells) {
    verifier->work += STEP_WORK + cells;
    require_simple(verifier, verifier->work <= MOST_WORK);
}

void count_arrival(Verifier *verifier, const FlowState *state, const FlowState *others) {
    size_t callers = 0;
    for (; others; others = others->next) {
        callers++;
    }
    require_simple(verifier, callers < MOST_CALLERS);
    check_state_count(verifier, verifier->flow.state_count);
    count_work(verifier, LARGER(callers, 1) * (verifier->body->max_slots + state->depth));
}

static void step(Flow *flow, FlowState *state, unsigned bci, const Bytecode *instruction) {
    bool replaces = instruction->opcode == OP_INVOKESPECIAL;
    count_work((Verifier *)flow, replaces ? flow->body->max_slots + state->depth : 0);
    kinds_step(flow, state, bci, instruction);
}

static void arrive(Flow *flow, const FlowState *state, const FlowState *others, unsigned bci) {
    ((Verifier *)flow)->bci = bci;
    count_arrival((Verifier *)flow, state, others);
}

void check_map_complexity(Verifier *verifier, size_t frame_count) {
    static const FlowRules rules = {.step = step, .arrive = arrive};
    enum { STATES_FOR_HANDLER = 6 }; /* two blocks, and their nodes among the groups */
    const Body *body = verifier->body;
    size_t state_count = frame_count + STATES_FOR_HANDLER * (size_t)body->handler_count;
    if (state_count * flow_state_size(body) > HARMLESS_STATE_BYTES) {
        arena_release(&verifier->method_arena);
        verifier->flow = (Flow){.rules = &rules, .body = body, .arena = &verifier->method_arena};
        flow_run(&verifier->flow, kinds_at_entry(body, &verifier->method_arena));
    }
}
