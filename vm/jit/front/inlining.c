/* Which calls to inline. Inlining pays where a call is frequent or the callee is smaller than the
   call, and costs compile time everywhere. */
#include "vm/interp/profile.h"
#include "vm/jit/front/builder.h"
#include "vm/jit/runtime/code.h"
#include "vm/jit/runtime/history.h"
#include "vm/link/intrinsics.h"

/* Sizes are in bytes of bytecode, but for the last. */
enum {
    TRIVIAL_SIZE = 12,
    SMALL_SIZE = 35,
    LARGEST_SIZE = 325,
    DEEPEST_LEVEL = 12,
    DEEPEST_FORCED_LEVEL = 60,
    BUDGET = 2500,
    LOOP_BUDGET = 6000,
    FORCED_BUDGET = 12000,
    LARGE_MACHINE_CODE = 1500,
};

/* Frequencies, in executions for each entry of the method being compiled. */
static const float rare = 0.02F;
static const float frequent = 0.4F;
static const float in_loop = 8;

static unsigned activations_of(const Scope *scope, const Body *body) {
    unsigned count = 0;
    for (; scope; scope = scope->caller) {
        count += scope->body == body;
    }
    return count;
}

static bool is_forced(const Method *method) {
    return method->traits & (TRAIT_FORCE_INLINE | TRAIT_LAMBDA_FORM);
}

static bool is_worthwhile(const Builder *builder, const Body *body) {
    float frequency = builder->block->frequency;
    if (body->code_length <= TRIVIAL_SIZE) {
        return frequency > rare / 8;
    }
    if (!profile_invocations(body) || frequency < rare ||
        builder->inlined_bytes > (frequency >= in_loop ? LOOP_BUDGET : BUDGET)) {
        return false;
    }
    const Code *code = body->compilations ? body->compilations->code : NULL;
    if (code && code->warm_size > LARGE_MACHINE_CODE) {
        return false;
    }
    return body->code_length <= (frequency >= frequent ? LARGEST_SIZE : SMALL_SIZE);
}

/* Also before its first call, or the method's own code would give other results than the builtin.
 */
static bool runs_as_builtin(const Method *method) {
    return method->entry == ENTRY_UNPREPARED
               ? !method->body->probes && intrinsic_has_builtin(intrinsic_find(method))
               : method->entry == ENTRY_BUILTIN;
}

bool should_inline(Builder *builder, const Call *call) {
    const Method *method = call->method;
    const Body *body = method->body;
    const Scope *scope = builder->scope;
    if (!body || runs_as_builtin(method) || (method->traits & TRAIT_DONT_INLINE) ||
        (body->compilations && body->compilations->bailed) ||
        method->holder->state < CLASS_LINKED || builder->inlined_bytes > FORCED_BUDGET ||
        scope->level >= DEEPEST_FORCED_LEVEL) {
        return false;
    }
    unsigned level = 0;
    for (const Scope *outer = scope; outer; outer = outer->caller) {
        level += !is_forced(outer->body->method);
    }
    bool inlines = is_forced(method) ? builder->block->frequency > rare / 8
                                     : level <= DEEPEST_LEVEL &&
                                           activations_of(scope, body) <=
                                               (body->code_length <= SMALL_SIZE ? 2U : 1U) &&
                                           is_worthwhile(builder, body);
    builder->inlined_bytes += inlines ? body->code_length : 0;
    return inlines;
}
