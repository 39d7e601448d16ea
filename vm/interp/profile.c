#include "vm/interp/profile.h"

#include "vm/interp/code.h"
#include "vm/interp/probe.h"

static bool is_dispatch(Handler handler) {
    return handler == HANDLER_CALL_VIRTUAL || handler == HANDLER_CALL_INTERFACE;
}

static bool is_type_check(Handler handler) {
    return handler == HANDLER_CHECKCAST || handler == HANDLER_INSTANCEOF;
}

static Class *seen_class(const Instruction *check) {
    uint32_t seen = check->seen;
    return seen == SEEN_MANY ? NULL : (Class *)(uintptr_t)seen;
}

SiteProfile profile_at(Body *body, unsigned bci) {
    const Instruction *instruction = code_at(body, (int32_t)bci);
    Handler handler = instruction->plain;
    SiteProfile profile = {0};
    if (handler >= HANDLER_IFEQ && handler <= HANDLER_GOTO) {
        profile.taken = instruction->taken;
        profile.not_taken = instruction->not_taken;
    } else if (is_dispatch(handler)) {
        for (int i = 0; i < PROFILED_CLASSES; i++) {
            profile.classes[i] = instruction->site->receivers[i];
            profile.counts[i] = instruction->site->counts[i];
        }
        profile.others = instruction->site->others;
    } else if (body->code[bci] == OP_CHECKCAST || body->code[bci] == OP_INSTANCEOF) {
        profile.classes[0] = seen_class(instruction);
        profile.others = instruction->seen == SEEN_MANY;
        profile.null_seen = instruction->null_seen;
    }
    return profile;
}

uint32_t profile_switch_case(Body *body, unsigned bci, unsigned index) {
    return code_at(body, (int32_t)bci)->cases->cases[index].taken;
}

uint32_t profile_invocations(const Body *body) {
    return body->instructions ? code_at((Body *)body, PROBE_ENTRY)->calls : 0;
}

Field *profile_field(Body *body, unsigned bci) {
    const Instruction *instruction = code_at(body, (int32_t)bci);
    return instruction->class ? pool_resolved(body_pool(body), instruction->index) : NULL;
}

Method *profile_method(Body *body, unsigned bci) {
    const Instruction *instruction = code_at(body, (int32_t)bci);
    Handler handler = instruction->plain;
    if (is_dispatch(handler)) {
        return instruction->site->method;
    }
    /* Only invokestatic has its operand while it is still RESOLVE. */
    bool has_method = handler == HANDLER_RESOLVE ? body->code[bci] == OP_INVOKESTATIC
                                                 : handler != HANDLER_CALL_LINKED;
    return has_method ? instruction->method : NULL;
}

const LinkedCall *profile_linked_call(Body *body, unsigned bci) {
    const Instruction *instruction = code_at(body, (int32_t)bci);
    return instruction->plain == HANDLER_CALL_LINKED ? instruction->linked : NULL;
}

static void forget_dead_receivers(VirtualCall *site) {
    for (int i = 0; i < PROFILED_CLASSES; i++) {
        if (site->receivers[i] && !site->receivers[i]->marked) {
            site->receivers[i] = NULL;
            site->counts[i] = 0;
        }
    }
}

void profile_forget_dead_classes(Body *body) {
    Instruction *enter = body->instructions ? code_at(body, PROBE_ENTRY) : NULL;
    for (Instruction *instruction = enter; enter && instruction <= enter + enter->index;
         instruction++) {
        if (is_dispatch(instruction->plain)) {
            forget_dead_receivers(instruction->site);
        } else if (is_type_check(instruction->plain) && seen_class(instruction) &&
                   !seen_class(instruction)->marked) {
            instruction->seen = 0;
        }
    }
}
