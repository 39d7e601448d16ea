/* Throwing and catching. Until a body has seen an exception, its checks are guards, and an
   exception that comes to its handlers or monitors deoptimises it. From then on it has code for
   both. */
#include <string.h>

#include "vm/jit/front/builder.h"
#include "vm/jit/runtime/history.h"
#include "vm/jit/runtime/services.h"

/* The profile counts no exceptions, so these are guesses. A check that has failed before stays
 * cold; a call that has thrown into a handler is taken to do so often enough for the handler's
 * calls to be inlined; and the first handler that could match mostly does. */
static const float throw_probability = 0.001F;
static const float landing_probability = 0.05F;
static const float match_probability = 0.9F;

void build_throw(Builder *builder, Builtin thrower, unsigned count, Node *const *arguments) {
    build_runtime_call(builder, thrower, KIND_UNSET, count, arguments);
    build_node(builder, IR_UNREACHABLE, KIND_UNSET, 0, NULL);
}

Node *build_check(Builder *builder, Test test, Builtin thrower, unsigned count,
                  Node *const *arguments) {
    if (!has_trapped(builder, REASON_CHECK) || decide(builder, test) == VERDICT_TRUE) {
        return build_guard(builder, test, REASON_CHECK);
    }
    bool must_fail = decide(builder, test) == VERDICT_FALSE;
    Edge failed = build_split(builder, test, must_fail ? 0 : 1 - throw_probability);
    Edge passed = {.block = builder->block, .memory = builder->memory};
    build_resume(builder, &failed);
    build_throw(builder, thrower, count, arguments);
    build_resume(builder, &passed);
    builder->dead_end = must_fail ? builder->block : builder->dead_end;
    return facts_imply(builder->graph, builder->block, test);
}

void build_null_check(Builder *builder, Node *object) {
    build_check(builder, test_not_null(builder, object), service_throw_null, 0, NULL);
}

static bool stops_exceptions(const Scope *scope) {
    return scope->held || body_covers(scope->body, scope->bci);
}

/* The exception is pending again, and has been reported. */
static void rethrow(Builder *builder, Node *exception) {
    Address pending = raw_address(builder->running_thread, offsetof(Thread, exception), TYPE_LONG);
    build_write(builder, IR_STORE, pending, exception, NULL);
    pending.offset = offsetof(Thread, noticed_exception);
    build_write(builder, IR_STORE, pending, exception, NULL);
}

static void leave_to_interpreter(Builder *builder, Node *exception, Reason reason) {
    rethrow(builder, exception);
    Node *trap = build_node(builder, IR_TRAP, KIND_UNSET, 0, NULL);
    trap->state = build_state(builder, builder->scope->bci, 0);
    trap->reason = reason;
}

static void try_handler(Builder *builder, const ExceptionHandler *handler, Node *exception) {
    if (!handler->class_index) {
        build_catch(builder, handler->target);
        return;
    }
    Class *class = pool_resolved(body_pool(builder->scope->body), handler->class_index);
    if (!class) {
        leave_to_interpreter(builder, exception, REASON_HANDLER);
        return;
    }
    Test matches = {IF_INSTANCE, exception, build_class(builder, class)};
    Edge otherwise = build_split(builder, matches, match_probability);
    build_catch(builder, handler->target);
    build_resume(builder, &otherwise);
}

/* Leaves the block open if the exception passes through the builder's scope. */
static void dispatch(Builder *builder, Node *exception) {
    Scope *scope = builder->scope;
    const Body *body = scope->body;
    if (stops_exceptions(scope) && !scope->flow.catches) {
        leave_to_interpreter(builder, exception, REASON_HANDLER);
    }
    for (unsigned i = 0; i < body->handler_count && builder->block; i++) {
        if (body->handlers[i].start <= scope->bci && scope->bci < body->handlers[i].end) {
            try_handler(builder, &body->handlers[i], exception);
        }
    }
    if (builder->block && scope_is_replaced(scope)) {
        leave_to_interpreter(builder, exception, REASON_NEVER);
    }
    if (builder->block && scope->held) {
        if (scope->held->count == 1 && (body->method->access & ACC_SYNCHRONIZED)) {
            build_unlock(builder);
        } else {
            leave_to_interpreter(builder, exception, REASON_NEVER);
        }
    }
}

/* The scope as a handler would find it. */
static Scope catching(Builder *builder, const Scope *scope, Node *exception) {
    Scope copy = *scope;
    unsigned slots = scope->body->max_slots;
    copy.values = ARENA_ARRAY(&builder->graph->arena, Node *, slots + 1);
    memcpy(copy.values, scope->values, slots * sizeof(Node *));
    copy.values[slots] = exception;
    copy.depth = 1;
    return copy;
}

void build_landing(Builder *builder, Node *call) {
    Scope *innermost = builder->scope;
    const Scope *first = innermost;
    while (first && !stops_exceptions(first)) {
        first = first->caller;
    }
    call->reason = first ? REASON_HANDLER : REASON_NEVER;
    if (!first || !first->flow.catches) {
        return;
    }
    Block *block = builder->block;
    build_node(builder, IR_FORK, KIND_UNSET, 0, NULL);
    Edge returned = {.block = build_successor(builder, block, block->frequency),
                     .memory = builder->memory};
    builder->block = build_successor(builder, block, block->frequency * landing_probability);
    builder->block->is_landing = true;
    Node *exception = build_node(builder, IR_CATCH, KIND_REFERENCE, 0, NULL);
    exception->non_null = true;
    for (const Scope *scope = first; scope && builder->block; scope = scope->caller) {
        Scope copy = catching(builder, scope, exception);
        builder->scope = &copy;
        dispatch(builder, exception);
        builder->scope = innermost;
    }
    if (builder->block) {
        rethrow(builder, exception);
        build_node(builder, IR_UNWIND, KIND_UNSET, 0, NULL);
    }
    build_resume(builder, &returned);
}
