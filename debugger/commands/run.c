/* Commands that start, move and end the program. */
#include "debugger/commands/actions.h"
#include "debugger/commands/background.h"
#include "debugger/commands/report.h"
#include "debugger/control/connection.h"
#include "debugger/control/held.h"
#include "debugger/control/line_step.h"
#include "debugger/control/reload.h"
#include "debugger/control/step.h"
#include "debugger/control/travel.h"
#include "debugger/mirror/names.h"

static void prepare_to_move(Shell *shell, bool is_backward) {
    travel_prepare(&shell->session, is_backward);
    report_prepare(shell);
}

static void resume(Shell *shell, bool in_background, bool is_backward, cJSON *result) {
    travel_prepare(&shell->session, is_backward);
    if (in_background) {
        background_begin(shell, result);
        return;
    }
    report_prepare(shell);
    Stop stop = events_run(&shell->session);
    report_stop(shell, &stop, (StopDetail){0}, result);
}

/* A replay keeps its VM, so that what has been learnt of the run stays known. */
static void rewind_replay(Session *session, const char *arguments) {
    if (*arguments) {
        fail_at(arguments, "A replay has the arguments and the input that were recorded.");
    }
    if (!session->debuggee) {
        connection_open_replay(session);
    }
    session->runs_in_background = false;
    if (!history_position(session->debuggee).is_start) {
        travel_to(session, "start");
    }
    VECTOR_EACH (breakpoint, &session->breakpoints.list) {
        (*breakpoint)->hits = 0;
    }
}

/* A VM that vdb has attached to cannot be started again, but it may be waiting to start. */
static void launch(Shell *shell, const char *arguments) {
    Session *session = &shell->session;
    if (session->program.kind == PROGRAM_REPLAY) {
        rewind_replay(session, arguments);
        return;
    }
    if (session->debuggee && !session->process.pid) {
        session_live_debuggee(session);
        expect_end(arguments);
        return;
    }
    RunArguments parsed = run_arguments_parse(arguments);
    if (session->debuggee && !session->saw_death &&
        !shell_confirm(shell, "The program is running. Start it again?")) {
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
    resume(shell, in_background, false, result);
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
    if (session->program.recording) {
        wish.spec.parameters = NULL; /* the recording does not say */
    }
    wish.text = spec_text(&wish.spec);
    breakpoint_add(session, &wish);
    resume(shell, in_background, false, result);
}

static void go_on(Shell *shell, const char *arguments, bool is_backward, cJSON *result) {
    bool in_background = background_is_wanted(shell, &arguments);
    Session *session = &shell->session;
    (is_backward ? travel_debuggee : session_live_debuggee)(session);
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
    resume(shell, in_background, is_backward, result);
}

void do_continue(Shell *shell, const char *arguments, cJSON *result) {
    go_on(shell, arguments, shell->runs_in_reverse, result);
}

void do_reverse_continue(Shell *shell, const char *arguments, cJSON *result) {
    go_on(shell, arguments, true, result);
}

static void step_repeatedly(Shell *shell, const char *arguments, StepKind kind, bool is_backward,
                            cJSON *result) {
    int64_t count = *arguments ? take_number(&arguments, "a number of steps", 1, INT32_MAX) : 1;
    expect_end(arguments);
    prepare_to_move(shell, is_backward);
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

static void expect_forward(const Shell *shell, const char *what) {
    if (shell->runs_in_reverse) {
        fail("%s goes only forward. Type \"set exec-direction forward\" first.", what);
    }
}

void do_step(Shell *shell, const char *arguments, cJSON *result) {
    if (!is_identifier_byte(*arguments) || strchr("0123456789", *arguments)) {
        step_repeatedly(shell, arguments, STEP_INTO_LINE, shell->runs_in_reverse, result);
        return;
    }
    take_keyword(&arguments, "new");
    const char *word = take_word(&arguments);
    const char *name =
        scratch_copy(word, strlen(word) - (ends_with(word, "()") ? strlen("()") : 0));
    int64_t nth = *arguments ? take_number(&arguments, "which of its calls", 1, INT32_MAX) : 1;
    expect_end(arguments);
    expect_forward(shell, "Stepping into a chosen call");
    shell_set_repeat(shell, "step");
    prepare_to_move(shell, false);
    Stop stop = step_into_call(&shell->session, name, nth);
    report_stop(shell, &stop, (StopDetail){0}, result);
}

void do_next(Shell *shell, const char *arguments, cJSON *result) {
    step_repeatedly(shell, arguments, STEP_OVER_LINE, shell->runs_in_reverse, result);
}

void do_stepi(Shell *shell, const char *arguments, cJSON *result) {
    step_repeatedly(shell, arguments, STEP_INTO_INSTRUCTION, shell->runs_in_reverse, result);
}

void do_nexti(Shell *shell, const char *arguments, cJSON *result) {
    step_repeatedly(shell, arguments, STEP_OVER_INSTRUCTION, shell->runs_in_reverse, result);
}

void do_reverse_step(Shell *shell, const char *arguments, cJSON *result) {
    step_repeatedly(shell, arguments, STEP_INTO_LINE, true, result);
}

void do_reverse_next(Shell *shell, const char *arguments, cJSON *result) {
    step_repeatedly(shell, arguments, STEP_OVER_LINE, true, result);
}

void do_reverse_stepi(Shell *shell, const char *arguments, cJSON *result) {
    step_repeatedly(shell, arguments, STEP_INTO_INSTRUCTION, true, result);
}

void do_reverse_nexti(Shell *shell, const char *arguments, cJSON *result) {
    step_repeatedly(shell, arguments, STEP_OVER_INSTRUCTION, true, result);
}

static void finish(Shell *shell, bool is_backward, cJSON *result) {
    prepare_to_move(shell, is_backward);
    Stop stop = step_out(&shell->session);
    report_stop(shell, &stop, (StopDetail){.left_frame = true}, result);
}

void do_finish(Shell *shell, UNUSED const char *arguments, cJSON *result) {
    finish(shell, shell->runs_in_reverse, result);
}

void do_reverse_finish(Shell *shell, UNUSED const char *arguments, cJSON *result) {
    finish(shell, true, result);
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
    prepare_to_move(shell, shell->runs_in_reverse);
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
    expect_forward(shell, "Without a place, \"until\"");
    prepare_to_move(shell, false);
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
    travel_expect_no_history(session, "\"return\"");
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
