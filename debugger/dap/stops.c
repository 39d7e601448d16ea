#include "debugger/dap/stops.h"

#include "debugger/commands/background.h"
#include "debugger/commands/report.h"
#include "debugger/control/connection.h"
#include "debugger/dap/breakpoints.h"
#include "debugger/dap/nodes.h"
#include "debugger/dap/output.h"
#include "debugger/dap/requests.h"
#include "debugger/dap/stack.h"
#include "debugger/support/interrupt.h"

static const struct {
    const char *ours;
    const char *protocols;
    const char *description; /* or NULL */
} reasons[] = {
    {"watchpoint", "data breakpoint"},
    {"watchpoint-scope", "data breakpoint", "Paused as a watched variable ends"},
    {"interrupted", "pause"},
    {"attached", "entry"},
    {"dump", "pause", "Dump"},
    {"history-start", "entry", "At the start of the recording"},
    {"history-end", "pause", "At the end of the recording"},
    {"exited", "pause", "Exited; you can still step back"},
    {"load", "breakpoint", "Paused on a class's loading"},
    {"gc", "breakpoint", "Paused on a collection"},
    {"promote", "breakpoint", "Paused on a promotion"},
};

/* An editor offers to pause only a program that has a thread. The first of a JVM is `main`. */
static void announce_jvm(Adapter *adapter) {
    const Session *session = &adapter->shell.session;
    if (!session->debuggee || adapter->announced_jvm) {
        return;
    }
    adapter->announced_jvm = session->jvm_number;
    if (session->process.pid) {
        const Program *program = &session->program;
        cJSON *process = result_new();
        put_string(process, "name", program->main_class ?: program->leading.items[0]);
        put_integer(process, "systemProcessId", session->process.pid);
        put_string(process, "startMethod", "launch");
        adapter_send_event(adapter, "process", process);
    }
    cJSON *thread = result_new();
    put_string(thread, "reason", "started");
    put_integer(thread, "threadId", 1);
    adapter_send_event(adapter, "thread", thread);
}

void stops_note_running(Adapter *adapter) {
    if (!adapter->is_running) {
        adapter->is_running = true;
        adapter_respond(adapter);
        if (adapter->is_at_console) {
            cJSON *body = result_new();
            put_integer(body, "threadId", LARGER(selected_thread_id(adapter), 1));
            put_flag(body, "allThreadsContinued", true);
            adapter_send_event(adapter, "continued", body);
        }
    }
    background_note_stop(&adapter->shell, NULL);
    output_release(adapter);
    nodes_forget(adapter);
    announce_jvm(adapter);
    editor_breakpoints_report_changes(adapter);
}

/* The editor shows where the program is. The prompt's text is for stops that have more to say. */
static bool needs_no_words(const Session *session, const cJSON *stop) {
    const char *reason = text_of(stop, "reason");
    if (same_text(reason, "exited")) {
        return number_of(stop, "exit_code") == 0;
    }
    const Breakpoint *hit = breakpoint_numbered(session, number_of(stop, "breakpoint"));
    return !has(stop, "problem") && !has(stop, "displays") && !(hit && hit->commands.count > 0) &&
           (same_text(reason, "step") || same_text(reason, "breakpoint") ||
            same_text(reason, "interrupted"));
}

/* A recorded program that fails is kept at its end, so that the user can go back from there. */
static bool has_ended_well(const Adapter *adapter) {
    const cJSON *stop = adapter->shell.last_stop;
    return same_text(text_of(stop, "reason"), "exited") && has(stop, "time") &&
           number_of(stop, "exit_code") == 0;
}

void stops_await(Adapter *adapter, const char *command) {
    adapter_execute(adapter, command);
    if (has_ended_well(adapter)) {
        output_take_printed(adapter);
        connection_kill(&adapter->shell.session);
    }
    adapter->owes_stop = true;
    if (needs_no_words(&adapter->shell.session, adapter->shell.last_stop)) {
        output_take_printed(adapter);
    }
}

static void put_reason(cJSON *body, Adapter *adapter) {
    const cJSON *stop = adapter->shell.last_stop;
    const char *reason = stop ? text_of(stop, "reason") : "interrupted";
    if (has(stop, "exception")) {
        put_string(body, "reason", "exception");
        put_string(body, "text", text_of(item_at(stop, "exception"), "type"));
        return;
    }
    for (size_t i = 0; i < COUNT_OF(reasons); i++) {
        if (same_text(reason, reasons[i].ours)) {
            put_string(body, "reason", reasons[i].protocols);
            if (reasons[i].description) {
                put_string(body, "description", reasons[i].description);
            }
            return;
        }
    }
    const char *kind = editor_breakpoint_reason(adapter, (int)number_of(stop, "breakpoint"));
    bool is_entry = adapter->stops_on_entry && flag_of(stop, "temporary");
    put_string(body, "reason", kind ? kind : is_entry ? "entry" : reason);
}

static void announce_stop(Adapter *adapter) {
    cJSON *body = result_new();
    put_reason(body, adapter);
    adapter->stops_on_entry &= !flag_of(adapter->shell.last_stop, "temporary");
    if (selected_thread_id(adapter)) {
        put_integer(body, "threadId", selected_thread_id(adapter));
    }
    put_flag(body, "allThreadsStopped", true);
    int id = editor_breakpoint_id(adapter, (int)number_of(adapter->shell.last_stop, "breakpoint"));
    if (id) {
        cJSON_AddItemToArray(put_list(body, "hitBreakpointIds"), cJSON_CreateNumber(id));
    }
    adapter_send_event(adapter, "stopped", body);
}

static void announce_end(Adapter *adapter) {
    adapter->phase = PHASE_TERMINATED;
    nodes_forget(adapter);
    if (adapter->shell.session.exit_code >= 0) {
        cJSON *body = result_new();
        put_integer(body, "exitCode", adapter->shell.session.exit_code);
        adapter_send_event(adapter, "exited", body);
    }
    adapter_send_event(adapter, "terminated", NULL);
}

/* A VM may die while it is stopped. */
static void notice_loss(Adapter *adapter) {
    Stop stop;
    if (connection_was_lost(&adapter->shell.session, &stop)) {
        cJSON *report = result_new();
        report_stop(&adapter->shell, &stop, (StopDetail){0}, report);
        view_result(&adapter->shell.view, "", show_stop, report);
    }
}

void stops_settle(Adapter *adapter) {
    Session *session = &adapter->shell.session;
    interrupt_clear();
    adapter->is_at_console = false;
    if (adapter->shell.quits) {
        connection_end(session);
    }
    /* After `continue &` at the console. */
    if (session->runs_in_background) {
        TRY(stops_await(adapter, "wait"));
        interrupt_clear();
    }
    TRY(notice_loss(adapter));
    output_end_travel_progress(adapter);
    output_release(adapter);
    bool has_stopped = adapter->is_running || adapter->owes_stop;
    adapter->is_running = adapter->owes_stop = false;
    if (adapter->phase != PHASE_STARTED) {
        return;
    }
    if (!session->debuggee) {
        announce_end(adapter);
        return;
    }
    if (has_stopped && !adapter->is_leaving) {
        announce_stop(adapter);
    }
    adapter->is_leaving = false;
    editor_breakpoints_report_changes(adapter);
}

void serve_exception_info(Adapter *adapter, const cJSON *arguments, cJSON *body) {
    thread_named_in(adapter, arguments);
    const cJSON *thrown = adapter->shell.last_stop;
    if (!has(thrown, "exception")) {
        fail("The program has not stopped at an exception.");
    }
    const char *type = text_of(item_at(thrown, "exception"), "type");
    put_string(body, "exceptionId", type);
    put_string(body, "breakMode", has(thrown, "caught_at") ? "always" : "unhandled");
    cJSON *details = put_object(body, "details");
    put_string(details, "typeName", after_last(type, '.'));
    put_string(details, "fullTypeName", type);
    put_string(details, "evaluateName", "$exception");
    if (has(thrown, "message")) {
        const char *message = escaped(item_at(thrown, "message")->valuestring, "\n\t");
        put_string(body, "description", message);
        put_string(details, "message", message);
    }
}
