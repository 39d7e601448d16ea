/* Opening and closing scripts. */
#include "vm/core/names.h"
#include "vm/jni/script_parts.h"
#include "vm/outside/events.h"
#include "vm/runtime/exception.h"
#include "vm/threads/turn.h"
#include "vm/threads/walker.h"

const ActionRow action_rows[] = {
#define ACTION(name, number, arguments, result) [number] = {arguments, result, perform_##name},
#include "vm/jni/script_table.h"
};

const size_t action_limit = COUNT_OF(action_rows);

static void open_script(Thread *thread, Script *script, Handle locals) {
    JniThread *state = jni_thread(thread);
    *script = (Script){.outer = state->script, .frame = thread->frame, .locals = locals};
    state->script = script;
}

static void close_script(Thread *thread, Script *script) {
    VECTOR_EACH (array, &script->pinned) {
        free(array->copy);
    }
    VECTOR_FREE(&script->pinned);
    jni_thread(thread)->script = script->outer;
}

bool script_is_open(Thread *thread) {
    const JniThread *state = thread->jni;
    return is_recording() && state && state->script && state->script->frame == thread->frame;
}

static void refuse_off_the_record(Thread *thread) {
    AUTO_RELEASE Arena arena = {0};
    FrameCursor top;
    throw_new(thread, "java/lang/UnsupportedOperationException",
              "%s needs native code, which cannot run in a recording's past",
              frame_first(&top, thread) ? method_name(&arena, top.method) : "the call");
}

static Value record(Thread *thread, Type type, NativeCode *code, void *context) {
    Loan outer = turn_lend(thread);
    Value result = code(thread, context);
    turn_restore(thread, outer);
    script_record_return(thread, type, result);
    return result;
}

Value script_run(Thread *thread, Handle arguments, const char *result, NativeCode *code,
                 void *context) {
    if (run_mode == RUN_OFF_THE_RECORD) {
        refuse_off_the_record(thread);
        return (Value){0};
    }
    Type type = type_of_letter(*result);
    Script script;
    open_script(thread, &script, arguments);
    LocalFrame outer = local_frame_open(thread);
    Value value = is_replaying()   ? script_perform(thread, result)
                  : is_recording() ? record(thread, type, code, context)
                                   : code(thread, context);
    local_frame_close(thread, outer);
    close_script(thread, &script);
    if (thread->exception) {
        return (Value){0};
    }
    return type == TYPE_REFERENCE ? (Value){.object = handle_get(value.handle)} : value;
}

void script_open_outermost(Thread *thread) {
    if (is_deterministic()) {
        open_script(thread, allocate_zeroed(sizeof(Script)), thread->handle_top);
        turn_lend(thread);
    }
}

void script_close_outermost(Thread *thread) {
    Script *script = jni_thread(thread)->script;
    if (script) {
        turn_keep(thread);
        close_script(thread, script);
        free(script);
    }
}

void script_perform_outermost(Thread *thread) {
    script_open_outermost(thread);
    script_perform(thread, "V");
    replay_diverge("a native returned that had not been called");
}
