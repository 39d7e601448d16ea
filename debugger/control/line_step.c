#include "debugger/control/line_step.h"

#include "debugger/control/motion.h"
#include "debugger/control/running.h"
#include "debugger/control/skip.h"
#include "debugger/mirror/dialect.h"
#include "debugger/mirror/pool.h"
#include "debugger/mirror/scopes.h"

typedef struct LineStep {
    Session *session;
    int depth; /* JDWP's */
    CodeLocation start;
    uint32_t start_height;
    bool enters_all;
    bool was_in_inlined; /* the last move ended in inlined code that is passed over */
    WordList excluded;   /* grows as the step meets skipped packages */
} LineStep;

/* A size of -1 ends the step. */
typedef struct Move {
    int size;
    int depth;
} Move;

static const Move arrived = {-1, 0};

static Move onward(const LineStep *step) {
    return (Move){JDWP_STEP_LINE, step->depth};
}

/* Towards the start of the next run, which may be of the same line, and which a step by line would
   then miss. */
static Move edging(const LineStep *step, CodeLocation here) {
    bool enters = step->depth == JDWP_STEP_INTO && location_line(here) > 0 &&
                  opcode_is_invoke(instruction_at(here.method, here.bci).opcode);
    return enters ? onward(step) : (Move){JDWP_STEP_MIN, JDWP_STEP_OVER};
}

/* The VM is told of a skipped class, and still stops in what that calls back. A skipped method in
   another class is left at once, as gdb does. */
static Move passing(LineStep *step, CodeLocation here) {
    const char *pattern = skip_pattern_for(step->session, step->start, here.method->owner);
    if (!pattern || words_contain(step->excluded, pattern)) {
        return (Move){JDWP_STEP_MIN, JDWP_STEP_OUT};
    }
    SCRATCH_PUSH(&step->excluded, pattern);
    return onward(step);
}

static bool is_skipped(const LineStep *step, CodeLocation here) {
    return !step->enters_all && skip_applies(step->session, step->start, here);
}

/* `next` takes an inlined function for a call, but stops in the lambdas that it is given. */
static bool is_in_inlined_call(const LineStep *step, CodeLocation here) {
    return location_run(here).inlined_at.source &&
           (!location_run(step->start).inlined_at.source ||
            location_inline_depth(here) > location_inline_depth(step->start));
}

static Move move_in_start_frame(LineStep *step, CodeLocation here) {
    bool was_in_inlined = step->was_in_inlined;
    LineRun run = location_run(here);
    bool is_over = step->depth == JDWP_STEP_OVER;
    step->was_in_inlined = run.inlined_at.source &&
                           ((is_over && is_in_inlined_call(step, here)) || is_skipped(step, here));
    if (step->was_in_inlined) {
        return onward(step);
    }
    bool is_start_line = same_line(run.at, location_run(step->start).at);
    /* A jump back into the middle of a line is a loop's next turn; a jump forward only joins it. */
    if (here.bci < step->start.bci && run.at.source && !is_start_line &&
        !location_is_shared_tail(here)) {
        return arrived;
    }
    if (!location_starts_line(here)) {
        return is_start_line && here.bci > step->start.bci ? onward(step) : edging(step, here);
    }
    /* At an earlier offset it is a new call of the method, or a new turn of an inlined lambda. */
    bool goes_on = here.bci > step->start.bci &&
                   location_inline_marker(here) == location_inline_marker(step->start);
    return is_start_line && (goes_on || (is_over && was_in_inlined)) ? onward(step) : arrived;
}

/* Other compilers than Java's leave out the lines only of methods that they have made up. */
static bool is_unwritten(MethodMirror *method) {
    return method_is_glue(method) ||
           (method_runs(method).count == 0 && class_dialect(method->owner) != DIALECT_JAVA);
}

static Move next_move(LineStep *step) {
    CodeLocation here = innermost_location(step->session);
    bool has_lines = method_runs(here.method).count > 0;
    if (has_lines && same_method(here.method, step->start.method) &&
        present_depth(step->session) == step->start_height) {
        return move_in_start_frame(step, here);
    }
    if (!same_method(here.method, step->start.method) && is_skipped(step, here)) {
        return location_run(here).inlined_at.source ? onward(step) : passing(step, here);
    }
    if (is_unwritten(here.method)) {
        return onward(step);
    }
    return has_lines && (location_line(here) < 0 || location_is_shared_tail(here))
               ? edging(step, here)
               : arrived;
}

/* The VM goes back to the start of a run, or stops in the middle of one at a call that it has come
   out of. */
static Move next_move_back(LineStep *step) {
    CodeLocation here = innermost_location(step->session);
    if (!same_method(here.method, step->start.method) ||
        present_depth(step->session) != step->start_height) {
        if (!same_method(here.method, step->start.method) && is_skipped(step, here) &&
            !location_run(here).inlined_at.source) {
            return passing(step, here);
        }
        bool has_lines = method_runs(here.method).count > 0;
        return is_unwritten(here.method) || (has_lines && location_line(here) < 0) ? onward(step)
                                                                                   : arrived;
    }
    bool is_passed_over = location_run(here).inlined_at.source &&
                          ((step->depth == JDWP_STEP_OVER && is_in_inlined_call(step, here)) ||
                           is_skipped(step, here));
    return method_runs(here.method).count > 0 && (is_passed_over || !location_starts_line(here))
               ? onward(step)
               : arrived;
}

static LineStep begin(Session *session, int depth) {
    CodeLocation start = innermost_location(session);
    return (LineStep){session, depth, start, present_depth(session),
                      .excluded = skip_known_patterns(session, start)};
}

static Stop carry_out(LineStep *step, Move move) {
    Stop stop;
    do {
        WordList excluded = move.size == JDWP_STEP_LINE ? step->excluded : (WordList){0};
        request_step(step->session, move.size, move.depth, excluded);
        stop = running_step(step->session, step->enters_all ? (CodeLocation){0} : step->start);
        move = !went_as_planned(&stop) ? arrived
               : stop.went_backward    ? next_move_back(step)
                                       : next_move(step);
    } while (move.size != arrived.size);
    return stop;
}

Stop step_line(Session *session, int depth) {
    LineStep step = begin(session, depth);
    return carry_out(&step, onward(&step));
}

static bool is_in_frame_of(const LineStep *step, const Stop *stop) {
    return went_as_planned(stop) && present_depth(step->session) == step->start_height &&
           same_method(innermost_location(step->session).method, step->start.method);
}

Stop step_out_of_inlined(Session *session) {
    LineStep step = begin(session, JDWP_STEP_OVER);
    unsigned depth = location_inline_depth(step.start);
    for (;;) {
        Stop stop = run_step(session, JDWP_STEP_MIN, JDWP_STEP_OVER, (WordList){0});
        if (!is_in_frame_of(&step, &stop) ||
            location_inline_depth(innermost_location(session)) < LARGER(depth, 1)) {
            return stop;
        }
    }
}

/* ---- Entering a chosen call ---- */

static Call call_at(MethodMirror *method, uint32_t bci, const Bytecode *instruction) {
    PoolMember callee = pool_member(method_pool(method), instruction->index);
    const char *name = callee.name;
    if (same_text(name, "<init>")) {
        name = after_last(after_last(callee.class, '.'), '$');
    } else if (class_dialect(method->owner) != DIALECT_JAVA && !strchr("$-", *name)) {
        name = scratch_copy(name, strcspn(name, "$-"));
    }
    return (Call){bci, callee.class, name, false};
}

CallList line_calls_ahead(CodeLocation start) {
    CallList calls = {0};
    if (start.bci < 0) {
        return calls;
    }
    SourceLine line = location_run(start).at;
    const LocalVariable *start_marker = location_inline_marker(start);
    for (CodeLocation here = start; here.bci < method_code(start.method).length;) {
        Bytecode instruction = instruction_at(here.method, here.bci);
        LineRun run = location_run(here);
        const LocalVariable *marker =
            same_line(run.inlined_at, line) && line.source ? location_inline_marker(here) : NULL;
        if (marker_function(marker) && marker->start == here.bci && marker != start_marker) {
            SCRATCH_PUSH(&calls,
                         (Call){here.bci, run.at.source->class, marker_function(marker), true});
        } else if (same_line(run.at, line) && opcode_is_invoke(instruction.opcode) &&
                   instruction.opcode != OP_INVOKEDYNAMIC) {
            SCRATCH_PUSH(&calls, call_at(here.method, here.bci, &instruction));
        }
        here.bci += instruction.length;
    }
    return calls;
}

static bool call_is_named(const Call *call, const char *typed) {
    const char *name = after_last(typed, '.');
    return same_text(call->name, name) &&
           (name == typed ||
            class_holds_code_of(call->class, scratch_copy(typed, name - 1 - typed)));
}

static _Noreturn void fail_for_call(const char *typed, size_t found, CallList calls) {
    if (found > 0) {
        fail("The rest of this line has only %zu such call%s.", found, found == 1 ? "" : "s");
    }
    WordList names = {0};
    Buffer *choices = scratch_buffer();
    VECTOR_EACH (call, &calls) {
        if (!words_contain(names, call->name)) {
            buffer_format(choices, "%s%s", names.count ? ", " : " It calls ", call->name);
            SCRATCH_PUSH(&names, call->name);
        }
    }
    fail("The rest of this line has no call of %s.%s%s", typed, buffer_text(choices),
         names.count ? "." : "");
}

static Call chosen_call(CodeLocation start, const char *typed, size_t nth) {
    CallList calls = line_calls_ahead(start);
    size_t found = 0;
    VECTOR_EACH (call, &calls) {
        if (call_is_named(call, typed) && ++found == nth) {
            return *call;
        }
    }
    fail_for_call(typed, found, calls);
}

/* A statement may pass through other lines on its way to the call. It is over once control has got
   beyond the call, or has left the line backwards. */
static Stop run_to_call(LineStep *step, uint32_t call) {
    Session *session = step->session;
    CodeLocation target = {step->start.method, call};
    Stop stop = {.reached_goal = true, .thread = session->thread, .reason = "step"};
    for (int64_t bci = step->start.bci; bci >= step->start.bci && bci < call;
         bci = is_in_frame_of(step, &stop) ? innermost_location(session).bci : -1) {
        bool takes_breakpoints = !method_is_obsolete(target.method);
        aim_at(session, (LocationList){.items = &target, .count = takes_breakpoints},
               step->start_height);
        stop = run_step(session, takes_breakpoints ? JDWP_STEP_LINE : JDWP_STEP_MIN, JDWP_STEP_OVER,
                        step->excluded);
    }
    return stop;
}

Stop step_into_call(Session *session, const char *name, size_t nth) {
    session_live_debuggee(session);
    session_frame(session);
    LineStep step = begin(session, JDWP_STEP_OVER);
    Call call = chosen_call(step.start, name, nth);
    Stop stop = run_to_call(&step, call.bci);
    if (!went_as_planned(&stop)) {
        return stop;
    }
    if (!is_in_frame_of(&step, &stop) || innermost_location(session).bci != call.bci) {
        session_notify(session, "The line did not call %s.", name);
        Move move = next_move(&step);
        return move.size == arrived.size ? stop : carry_out(&step, move);
    }
    step = (LineStep){session, JDWP_STEP_INTO, step.start, step.start_height, .enters_all = true};
    return call.is_inlined ? stop : carry_out(&step, (Move){JDWP_STEP_MIN, JDWP_STEP_INTO});
}
