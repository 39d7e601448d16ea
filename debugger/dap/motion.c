/* The requests that move the program. Each is one of the prompt's commands. */
#include <signal.h>

#include "debugger/control/line_step.h"
#include "debugger/dap/nodes.h"
#include "debugger/dap/requests.h"
#include "debugger/dap/stack.h"
#include "debugger/dap/stops.h"

static void move_thread(Adapter *adapter, const cJSON *arguments, const char *by_line,
                        const char *by_instruction) {
    bool is_fine = same_text(optional_text(arguments, "granularity") ?: "", "instruction");
    session_select(&adapter->shell.session, thread_named_in(adapter, arguments), 0);
    stops_await(adapter, is_fine ? by_instruction : by_line);
}

/* All threads go on, so it does not matter which one is named. */
void serve_continue(Adapter *adapter, UNUSED const cJSON *arguments, cJSON *body) {
    put_flag(body, "allThreadsContinued", true);
    stops_await(adapter, "continue");
}

void serve_next(Adapter *adapter, const cJSON *arguments, UNUSED cJSON *body) {
    move_thread(adapter, arguments, "next", "nexti");
}

void serve_step_out(Adapter *adapter, const cJSON *arguments, UNUSED cJSON *body) {
    move_thread(adapter, arguments, "finish", "finish");
}

void serve_step_back(Adapter *adapter, const cJSON *arguments, UNUSED cJSON *body) {
    move_thread(adapter, arguments, "reverse-next", "reverse-nexti");
}

void serve_reverse_continue(Adapter *adapter, UNUSED const cJSON *arguments, UNUSED cJSON *body) {
    stops_await(adapter, "reverse-continue");
}

/* Which of the calls of its name this is, from 1. */
static size_t call_ordinal(CallList calls, size_t index) {
    size_t ordinal = 0;
    for (size_t i = 0; i <= index; i++) {
        ordinal += same_text(calls.items[i].name, calls.items[index].name);
    }
    return ordinal;
}

/* A target's id is its place among the calls ahead, from 1. */
void serve_step_in_targets(Adapter *adapter, const cJSON *arguments, cJSON *body) {
    StackFrame frame = node_frame(adapter, frame_node_named_in(adapter, arguments));
    CallList calls = frame.index == 0 ? line_calls_ahead(frame.location) : (CallList){0};
    cJSON *targets = put_list(body, "targets");
    for (size_t i = 0; i < calls.count; i++) {
        const Call *call = &calls.items[i];
        size_t ordinal = call_ordinal(calls, i);
        const char *label = scratch_format("%s.%s%s", after_last(call->class, '.'), call->name,
                                           ordinal > 1 ? scratch_format(" (%zu)", ordinal) : "");
        cJSON *target = append_object(targets);
        put_integer(target, "id", (int64_t)i + 1);
        put_string(target, "label", escaped(label, ""));
    }
}

void serve_step_in(Adapter *adapter, const cJSON *arguments, UNUSED cJSON *body) {
    if (!has(arguments, "targetId")) {
        move_thread(adapter, arguments, "step", "stepi");
        return;
    }
    Session *session = &adapter->shell.session;
    session_select(session, thread_named_in(adapter, arguments), 0);
    CallList calls = line_calls_ahead(session_frame(session).location);
    size_t index = (size_t)optional_count(arguments, "targetId") - 1;
    if (index >= calls.count) {
        fail("This line has no such target to step into.");
    }
    stops_await(adapter,
                scratch_format("step %s %zu", calls.items[index].name, call_ordinal(calls, index)));
}

void serve_restart_frame(Adapter *adapter, const cJSON *arguments, UNUSED cJSON *body) {
    node_select_frame(adapter, frame_node_named_in(adapter, arguments));
    stops_await(adapter, "restart-frame");
}

/* At the prompt, Ctrl-C would end a build tool that has no JVM to stop yet. */
void serve_pause(Adapter *adapter, UNUSED const cJSON *arguments, UNUSED cJSON *body) {
    const Session *session = &adapter->shell.session;
    if (!session->debuggee) {
        fail("There is no JVM to pause%s.", session->process.pid ? " yet" : "");
    }
    adapter_respond(adapter);
    if (adapter->is_running) {
        raise(SIGINT);
    }
}
