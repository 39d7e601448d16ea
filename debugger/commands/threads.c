/* Commands about threads. */
#include "debugger/commands/actions.h"
#include "debugger/commands/describe.h"
#include "debugger/control/connection.h"
#include "debugger/control/jvms.h"
#include "debugger/control/running.h"
#include "debugger/support/interrupt.h"

void do_thread(Shell *shell, const char *arguments, cJSON *result) {
    Session *session = &shell->session;
    session_debuggee(session);
    if (*arguments) {
        ObjectHandle thread = session_take_thread(session, &arguments);
        expect_end(arguments);
        session_select(session, thread, 0);
    }
    if (!session->thread) {
        fail("No thread is selected.");
    }
    describe_thread(put_object(result, "thread"), session, session->thread);
    if (session_frame_if_any(session)) {
        do_frame(shell, "", result);
    }
}

void do_set_non_stop(Shell *shell, const char *arguments, UNUSED cJSON *result) {
    running_set_non_stop(&shell->session, take_switch(arguments));
}

void do_set_handovers(Shell *shell, const char *arguments, UNUSED cJSON *result) {
    Session *session = &shell->session;
    bool is_wanted = take_switch(arguments);
    if (is_wanted && session->debuggee) {
        debuggee_require_vitro(session_live_debuggee(session), "Following work across threads");
    }
    session->notes_handovers = is_wanted;
    jvms_each(session, connection_request_handovers);
}

static ThreadList take_threads(Session *session, const char **cursor) {
    if (take_keyword(cursor, "all")) {
        return session_every_thread(session);
    }
    ThreadList threads = {0};
    while (**cursor >= '0' && **cursor <= '9') {
        SCRATCH_PUSH(&threads, session_take_thread(session, cursor));
    }
    if (threads.count == 0) {
        fail_at(*cursor, "Expected \"all\" or threads' numbers, and then a command.");
    }
    return threads;
}

static void apply(Shell *shell, const Command *command, const char *arguments, cJSON *entry) {
    bool succeeded = TRY(command->run(shell, arguments, put_object(entry, "result")));
    put_flag(entry, "ok", succeeded);
    if (!succeeded) {
        cJSON_DeleteItemFromObjectCaseSensitive(entry, "result");
        put_string(entry, "error", last_failure()->message);
    }
}

void do_thread_apply(Shell *shell, const char *arguments, cJSON *result) {
    Session *session = &shell->session;
    ThreadList threads = take_threads(session, &arguments);
    const char *place = arguments;
    const Command *command = command_take(&arguments);
    if (command->flags & (RESUMES | ENDS_PROGRAM) || command->run == do_thread_apply) {
        fail_at(place, "\"%s\" cannot be applied to threads.", command->name);
    }
    put_string(result, "command", command->name);
    cJSON *list = put_list(result, "threads");
    ObjectHandle selected = session->thread;
    uint32_t selected_frame = session->frame_index;
    threads_ask_ahead(session->debuggee, threads, JDWP_ThreadReference_Name);
    threads_ask_ahead(session->debuggee, threads, JDWP_ThreadReference_FrameCount);
    for (size_t i = 0; i < threads.count && !interrupt_pending(); i++) {
        cJSON *entry = append_object(list);
        describe_thread(entry, session, threads.items[i]);
        session_select(session, threads.items[i], 0);
        apply(shell, command, arguments, entry);
        session_select(session, selected, selected_frame);
    }
}
