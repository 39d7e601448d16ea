/* Commands about the JVMs that a build tool runs side by side. */
#include "debugger/control/jvms.h"

#include "debugger/commands/actions.h"
#include "debugger/commands/describe.h"
#include "debugger/control/own_code.h"

/* A JVM that was stopped only because another was may have no thread selected yet. */
static void enter(Session *session, int number) {
    jvms_switch(session, number);
    if (!session->thread) {
        session_select_busy_thread(session);
    }
}

static void describe_place(cJSON *into, Session *session, int number) {
    enter(session, number);
    StackFrame frame = session_own_frame(session, session->thread);
    describe_frame(put_object(into, "frame"), &frame);
}

void do_info_jvms(Shell *shell, UNUSED const char *arguments, cJSON *result) {
    Session *session = &shell->session;
    session_debuggee(session);
    int selected = session->jvm_number;
    JvmNumbers jvms = jvms_list(session);
    cJSON *list = put_list(result, "jvms");
    VECTOR_EACH (number, &jvms) {
        cJSON *entry = append_object(list);
        put_integer(entry, "number", *number);
        put_flag(entry, "selected", *number == selected);
        TRY(describe_place(entry, session, *number));
    }
    jvms_switch(session, selected);
}

void do_jvm(Shell *shell, const char *arguments, cJSON *result) {
    Session *session = &shell->session;
    session_expect_stopped(session);
    session_debuggee(session);
    const char *place = arguments;
    int number = (int)take_number(&arguments, "a JVM's number", 1, INT32_MAX);
    expect_end(arguments);
    enter(session, number);
    if (session->jvm_number != number) {
        fail_at(place, "There is no JVM %d; \"info jvms\" lists them.", number);
    }
    if (jvms_show_current(session)) {
        shell->before.thread = 0;
    }
    put_integer(result, "jvm", number);
    do_thread(shell, "", result);
}
