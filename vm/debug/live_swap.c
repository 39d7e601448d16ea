/* Hot swaps as the debugger meets them: its own, the one operation that runs Java code on the
   server's thread; and those of agents. */
#include "vm/agents/agents.h"
#include "vm/debug/bodies.h"
#include "vm/debug/connection.h"
#include "vm/debug/debug.h"
#include "vm/debug/events.h"
#include "vm/debug/ids.h"
#include "vm/debug/operations.h"
#include "vm/debug/threads.h"
#include "vm/jdk/thread_object.h"
#include "vm/link/redefine.h"
#include "vm/runtime/exception.h"

static const JdwpError errors[] = {
    [REDEFINE_DONE] = JDWP_OK,
    [REDEFINE_UNMODIFIABLE] = JDWP_ERROR_NOT_IMPLEMENTED,
    [REDEFINE_BAD_FORMAT] = JDWP_ERROR_INVALID_CLASS_FORMAT,
    [REDEFINE_BAD_VERSION] = JDWP_ERROR_UNSUPPORTED_VERSION,
    [REDEFINE_FAILS_VERIFICATION] = JDWP_ERROR_FAILS_VERIFICATION,
    [REDEFINE_WRONG_NAME] = JDWP_ERROR_NAMES_DONT_MATCH,
    [REDEFINE_HIERARCHY_CHANGED] = JDWP_ERROR_HIERARCHY_CHANGE_NOT_IMPLEMENTED,
    [REDEFINE_FIELDS_CHANGED] = JDWP_ERROR_SCHEMA_CHANGE_NOT_IMPLEMENTED,
    [REDEFINE_METHOD_ADDED] = JDWP_ERROR_ADD_METHOD_NOT_IMPLEMENTED,
    [REDEFINE_LAMBDAS_RENUMBERED] = JDWP_ERROR_SCHEMA_CHANGE_NOT_IMPLEMENTED,
    [REDEFINE_CLASS_MODIFIERS_CHANGED] = JDWP_ERROR_CLASS_MODIFIERS_CHANGE_NOT_IMPLEMENTED,
    [REDEFINE_METHOD_MODIFIERS_CHANGED] = JDWP_ERROR_METHOD_MODIFIERS_CHANGE_NOT_IMPLEMENTED,
    [REDEFINE_CLASS_ATTRIBUTE_CHANGED] = JDWP_ERROR_CLASS_ATTRIBUTE_CHANGE_NOT_IMPLEMENTED,
};

/* These two are guarded by the debugger's lock. */
static const Thread *debuggers_swapper;
static bool reports_swap;

/* A debugger that is to hear of the swap must get to move its breakpoints before any thread can run
   the new code. So the others are suspended now, and wake from the swap's safepoint suspended. */
void debug_begin_swap(Thread *thread) {
    debug_lock(thread);
    reports_swap =
        debug_listener && *requests_of(JDWP_EVENT_REDEFINITION) && thread != debuggers_swapper;
    if (reports_swap) {
        threads_suspend_others();
    }
}

void debug_on_class_redefined(Class *class) {
    bodies_mark_obsolete(class);
    requests_on_redefinition(class, current_thread == debuggers_swapper);
}

void debug_end_swap(Thread *thread, Class *const *classes, size_t count) {
    if (reports_swap) {
        events_report_swap(thread, classes, count);
    } else {
        debug_unlock(thread);
    }
}

JdwpError live_redefine(TargetCall *call, const TargetDefinition *definitions, size_t count) {
    /* Verifying may run a class loader, which needs a java.lang.Thread to run on. */
    Thread *thread = current_thread;
    HANDLE_SCOPE(thread);
    if (!thread->object && !thread_create_object(thread, "JDWP", system_thread_group, true)) {
        exception_take(thread);
        return JDWP_ERROR_OUT_OF_MEMORY;
    }
    Redefinition *redefinitions = ARENA_ARRAY(call->arena, Redefinition, count);
    for (size_t i = 0; i < count; i++) {
        JdwpBytes file = definitions[i].class_file;
        JDWP_TRY(ids_class(definitions[i].class_id, &redefinitions[i].class));
        handle_new(thread, class_mirror(redefinitions[i].class));
        redefinitions[i].file = (Bytes){(const uint8_t *)file.bytes, (uint32_t)file.length};
    }
    debuggers_swapper = thread;
    /* Loaders and agents may wait for a thread that first has an event to report. */
    debug_unlock(thread);
    RedefineResult result = agents_redefine(thread, redefinitions, count, &call->detail);
    debug_lock(thread);
    debuggers_swapper = NULL;
    return errors[result];
}
