/* Commands that start, move and end the program. */
#include "debugger/commands/actions.h"
#include "debugger/commands/background.h"
#include "debugger/commands/report.h"
#include "debugger/control/connection.h"
#include "debugger/control/held.h"
#include "debugger/control/line_step.h"
#include "debugger/control/reload.h"
#include "debugger/control/step.h"
#include "debugger/mirror/names.h"

static void resume(Shell *shell, bool in_background, cJSON *result) {
    if (in_background) {
        background_begin(shell, result);
        return;
    }
    report_prepare(shell);
    Stop stop = events_run(&shell->session);
    report_stop(shell, &stop, (StopDetail){0}, result);
}

/* A VM that vdb has attached to cannot be started again, but it may be waiting to start. */
static void launch(Shell *shell, const char *arguments) {
    Session *session = &shell->session;
    if (session->debuggee && !session->process.pid) {
        session_live_debuggee(session);
        expect_end(arguments);
        return;
    }
    RunArguments parsed = run_arguments_parse(arguments);
    if (session->debuggee && !shell_confirm(shell, "The program is running. Start it again?")) {
        fail("The program was left as it is.");
    }
    if (*arguments) {
        program_set_arguments(&session->program, parsed);
    }
    connection_launch(session);
}

void do_run(Shell *shell, const char *arguments, cJSON *result) {
    bool in_background = background_is_wanted(shell, &arguments);
    launch(shell, arguments);
    resume(shell, in_background, result);
}

void do_start(Shell *shell, const char *arguments, cJSON *result) {
    bool in_background = background_is_wanted(shell, &arguments);
    Session *session = &shell->session;
    if (!session->program.main_class) {
        fail("The main class is not known. Use \"tbreak Class.main\", and then \"run\".");
    }
    launch(shell, arguments);
    Breakpoint wish = {.kind = BREAK_CODE, .temporary = true};
    wish.spec = (Spec){.class = session->program.main_class,
                       .method = "main",
                       .parameters = session->program.main_takes_nothing ? "" : "String[]",
                       .offset = -1};
    wish.text = spec_text(&wish.spec);
    breakpoint_add(session, &wish);
    resume(shell, in_background, result);
}

void do_continue(Shell *shell, const char *arguments, cJSON *result) {
    bool in_background = background_is_wanted(shell, &arguments);
    Session *session = &shell->session;
    session_live_debuggee(session);
    if (take_keyword(&arguments, "-a")) {
        expect_end(arguments);
        held_release(session, 0);
    } else if (*arguments) {
        int64_t count = take_number(&arguments, "which hit to stop at", 1, INT32_MAX);
        expect_end(arguments);
        Breakpoint *breakpoint = breakpoint_numbered(session, session->stopped_by);
        if (!breakpoint) {
            fail("The program is not stopped at a breakpoint.");
        }
        breakpoint_set_ignore_count(session, breakpoint, count - 1);
    }
    resume(shell, in_background, result);
}

static void step_repeatedly(Shell *shell, const char *arguments, StepKind kind, cJSON *result) {
    int64_t count = *arguments ? take_number(&arguments, "a number of steps", 1, INT32_MAX) : 1;
    expect_end(arguments);
    report_prepare(shell);
    Stop stop;
    for (;;) {
        ScratchScope scope = scratch_open();
        stop = step(&shell->session, kind);
        if (--count == 0 || !stop.reached_goal || stop.number) {
            break;
        }
        scratch_close(scope);
    }
    bool by_instruction = kind == STEP_INTO_INSTRUCTION || kind == STEP_OVER_INSTRUCTION;
    report_stop(shell, &stop, (StopDetail){.by_instruction = by_instruction}, result);
}

void do_step(Shell *shell, const char *arguments, cJSON *result) {
    if (!is_identifier_byte(*arguments) || strchr("0123456789", *arguments)) {
        step_repeatedly(shell, arguments, STEP_INTO_LINE, result);
        return;
    }
    take_keyword(&arguments, "new");
    const char *word = take_word(&arguments);
    const char *name =
        scratch_copy(word, strlen(word) - (ends_with(word, "()") ? strlen("()") : 0));
    int64_t nth = *arguments ? take_number(&arguments, "which of its calls", 1, INT32_MAX) : 1;
    expect_end(arguments);
    shell_set_repeat(shell, "step");
    report_prepare(shell);
    Stop stop = step_into_call(&shell->session, name, nth);
    report_stop(shell, &stop, (StopDetail){0}, result);
}

void do_next(Shell *shell, const char *arguments, cJSON *result) {
    step_repeatedly(shell, arguments, STEP_OVER_LINE, result);
}

void do_stepi(Shell *shell, const char *arguments, cJSON *result) {
    step_repeatedly(shell, arguments, STEP_INTO_INSTRUCTION, result);
}

void do_nexti(Shell *shell, const char *arguments, cJSON *result) {
    step_repeatedly(shell, arguments, STEP_OVER_INSTRUCTION, result);
}

void do_finish(Shell *shell, UNUSED const char *arguments, cJSON *result) {
    report_prepare(shell);
    Stop stop = step_out(&shell->session);
    report_stop(shell, &stop, (StopDetail){.left_frame = true}, result);
}

static void run_to(Shell *shell, const char *arguments, bool in_callees, cJSON *result) {
    Session *session = &shell->session;
    session_live_debuggee(session);
    Spec spec = spec_take(session, &arguments);
    expect_end(arguments);
    ClassList classes = spec_known_classes(session, &spec);
    if (classes.count == 0) {
        fail("No class for %s is known.%s", spec_text(&spec),
             spec_class_suggestion(session, &spec));
    }
    spec_check(session, &spec, classes);
    report_prepare(shell);
    Stop stop = step_until(session, &spec, in_callees);
    report_stop(shell, &stop, (StopDetail){.by_instruction = spec.offset >= 0, .left_frame = true},
                result);
}

void do_until(Shell *shell, const char *arguments, cJSON *result) {
    if (*arguments) {
        shell_set_repeat(shell, NULL);
        run_to(shell, arguments, false, result);
        return;
    }
    report_prepare(shell);
    Stop stop = step_forward(&shell->session);
    report_stop(shell, &stop, (StopDetail){0}, result);
}

void do_advance(Shell *shell, const char *arguments, cJSON *result) {
    if (!*arguments) {
        fail_at(arguments, "Expected the place to run to.");
    }
    run_to(shell, arguments, true, result);
}

void do_return(Shell *shell, const char *arguments, cJSON *result) {
    Session *session = &shell->session;
    session_live_debuggee(session);
    const MethodMirror *method = session_frame(session).location.method;
    const char *type = descriptor_result(method->descriptor);
    if ((*type == 'V') != !*arguments) {
        fail_at(arguments, "%s returns %s%s.", method_title(method),
                *type == 'V' ? "nothing" : "a value: give one of type ",
                *type == 'V' ? "" : type_name(type));
    }
    Scope scope = session_scope(session);
    Datum value = *arguments ? evaluate_as(&scope, arguments, type) : (Datum){.type = TYPE_VOID};
    report_prepare(shell);
    Stop stop = step_return(session, value);
    report_stop(shell, &stop, (StopDetail){.left_frame = true}, result);
}

void do_restart_frame(Shell *shell, UNUSED const char *arguments, cJSON *result) {
    report_prepare(shell);
    Stop stop = step_restart_frame(&shell->session);
    report_stop(shell, &stop, (StopDetail){.left_frame = true}, result);
}

static int64_t count_frames_in(Session *session, ClassList classes) {
    uint32_t depth = session->thread ? thread_depth(session->debuggee, session->thread) : 0;
    const StackFrame *frames = thread_frames(session->debuggee, session->thread, 0, depth);
    int64_t count = 0;
    for (uint32_t i = 0; i < depth; i++) {
        VECTOR_EACH (class, &classes) {
            count += frames[i].location.method->owner == *class &&
                     method_is_obsolete(frames[i].location.method);
        }
    }
    return count;
}

void do_reload(Shell *shell, UNUSED const char *arguments, cJSON *result) {
    ClassList classes = reload_changed_classes(&shell->session);
    cJSON *names = put_list(result, "classes");
    VECTOR_EACH (class, &classes) {
        append_text(names, (*class)->name);
    }
    put_integer(result, "old_frames", count_frames_in(&shell->session, classes));
}

void do_attach(Shell *shell, const char *arguments, cJSON *result) {
    if (!*arguments) {
        fail_at(arguments, "Expected HOST:PORT, or a process id.");
    }
    connection_attach(&shell->session, arguments);
    report_arrival(shell, result);
}

void do_core(Shell *shell, const char *arguments, cJSON *result) {
    connection_open_dump(&shell->session, take_path(&arguments));
    report_arrival(shell, result);
}

void do_detach(Shell *shell, UNUSED const char *arguments, cJSON *result) {
    put_flag(result, "dump", session_debuggee(&shell->session)->is_dump);
    connection_detach(&shell->session);
}

void do_kill(Shell *shell, UNUSED const char *arguments, UNUSED cJSON *result) {
    if (!shell->session.process.pid) {
        session_live_debuggee(&shell->session);
    }
    if (!shell->session.process.pid &&
        !shell_confirm(shell, "vdb did not start this program. Kill it?")) {
        fail("The program was left as it is.");
    }
    connection_kill(&shell->session);
}
