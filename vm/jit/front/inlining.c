/* Which calls to inline. Inlining pays where a call is frequent or the callee is smaller than the
   call, and costs compile time everywhere. */
#include "vm/interp/profile.h"
#include "vm/jit/front/builder.h"
#include "vm/jit/runtime/code.h"
#include "vm/jit/runtime/history.h"
#include "vm/link/intrinsics.h"

/* Sizes and budgets are in bytes of bytecode. */
enum {
    TRIVIAL_SIZE = 12, /* an accessor: its code is no longer than a call's */
    /* HotSpot's limits for any call and for a frequent one, which libraries are written to fit. */
    SMALL_SIZE = 35,
    LARGEST_SIZE = 325,
    /* Each level lengthens the record of every safepoint beneath it. */
    DEEPEST_LEVEL = 12,
    /* A method handle is many levels of tiny forms, which vanish only if all are inlined. */
    DEEPEST_FORCED_LEVEL = 60,
    /* These bound one compilation's time. A loop repays more, and forced methods mostly fold. */
    BUDGET = 2500,
    LOOP_BUDGET = 6000,
    FORCED_BUDGET = 12000,
    /* In bytes of machine code. Beside this much, the call itself costs next to nothing. */
    LARGE_MACHINE_CODE = 1500,
};

/* Frequencies, in executions for each entry of the method being compiled. */
static const float negligible = 0.0025F; /* not even worth a trivial method's compile time */
static const float rare = 0.02F;
static const float frequent = 0.4F; /* either arm of an even branch still is */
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

/* A recursion is unrolled once, or twice if the method is small. */
static bool has_room_for(const Scope *scope, const Body *body) {
    unsigned level = 0;
    for (const Scope *outer = scope; outer; outer = outer->caller) {
        if (!is_forced(outer->body->method)) {
            level++;
        }
    }
    unsigned most_activations = body->code_length <= SMALL_SIZE ? 2 : 1;
    return level <= DEEPEST_LEVEL && activations_of(scope, body) <= most_activations;
}

static bool is_worthwhile(const Builder *builder, const Body *body) {
    float frequency = builder->block->frequency;
    if (body->code_length <= TRIVIAL_SIZE) {
        return frequency > negligible;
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
    bool inlines = is_forced(method) ? builder->block->frequency > negligible
                                     : has_room_for(scope, body) && is_worthwhile(builder, body);
    if (inlines) {
        builder->inlined_bytes += body->code_length;
    }
    return inlines;
}
