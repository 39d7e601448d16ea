/* Commands that walk the stack and look into a frame. */
#include "debugger/commands/actions.h"
#include "debugger/commands/describe.h"
#include "debugger/commands/framework_folds.h"
#include "debugger/commands/handovers.h"
#include "debugger/commands/report.h"
#include "debugger/mirror/dialect.h"
#include "debugger/mirror/flow.h"
#include "debugger/mirror/outline.h"
#include "debugger/mirror/pool.h"
#include "debugger/postmortem/overflow.h"
#include "debugger/support/interrupt.h"

/* A recursion's first and last turns always show, and folding a few frames would only hide them. */
enum { LONGEST_PERIOD = 256, FEWEST_FRAMES_FOLDED = 8, FEWEST_TURNS_FOLDED = 2 };

typedef struct Fold {
    uint32_t period;
    uint32_t turns; /* that are hidden, after the first */
} Fold;

static const MethodMirror *method_at(const StackOutline *stack, uint32_t index) {
    return outline_frame(stack, index).location.method;
}

static Fold fold_at(const StackOutline *stack, uint32_t start) {
    uint32_t count = stack->count - start;
    for (uint32_t period = 1;
         period <= LONGEST_PERIOD && period * (FEWEST_TURNS_FOLDED + 2) <= count; period++) {
        uint32_t length = period;
        while (length < count &&
               method_at(stack, start + length) == method_at(stack, start + length - period)) {
            length++;
        }
        uint32_t turns = length / period - SMALLER(length / period, 2);
        if (turns >= FEWEST_TURNS_FOLDED && turns * period >= FEWEST_FRAMES_FOLDED) {
            return (Fold){period, turns};
        }
    }
    return (Fold){0};
}

static void list_frames(cJSON *list, const Shell *shell, const StackOutline *stack, uint32_t start,
                        uint32_t count, bool full) {
    for (uint32_t i = start; i < start + count; i++) {
        interrupt_check();
        StackFrame frame = outline_frame(stack, i);
        ScratchScope scope = scratch_open();
        cJSON *entry = append_object(list);
        describe_frame_with_arguments(entry, &frame);
        if (full) {
            list_variables(put_list(entry, "locals"), &frame, LOCALS, full_style(shell));
        }
        scratch_close(scope);
    }
}

/* JSON lists the hidden frames too. */
static void list_fold(cJSON *list, cJSON *folds, const Shell *shell, const StackOutline *stack,
                      uint32_t start, Fold fold) {
    uint32_t count = fold.period * fold.turns;
    cJSON *entry = append_object(folds);
    put_integer(entry, "first", stack->first + start);
    put_integer(entry, "last", stack->first + start + count - 1);
    put_integer(entry, "period", fold.period);
    put_integer(entry, "turns", fold.turns);
    for (uint32_t i = 0; i < count && shell->view.json; i++) {
        StackFrame hidden = outline_frame(stack, start + i);
        describe_frame(append_object(list), &hidden);
    }
}

void do_backtrace(Shell *shell, const char *arguments, cJSON *result) {
    Session *session = &shell->session;
    Debuggee *debuggee = session_debuggee(session);
    bool full = take_keyword(&arguments, "full") || take_keyword(&arguments, "-full");
    bool shows_all = take_keyword(&arguments, "all") || take_keyword(&arguments, "-all");
    full |= take_keyword(&arguments, "full");
    bool folds_frameworks = shell->folds_recursion && !shows_all && !*arguments;
    int64_t wanted = *arguments
                         ? take_number(&arguments, "a number of frames", -INT32_MAX, INT32_MAX)
                         : INT32_MAX;
    full |= take_keyword(&arguments, "full");
    expect_end(arguments);
    uint32_t depth = session->thread ? thread_depth(debuggee, session->thread) : 0;
    uint32_t count = SMALLER(llabs(wanted), depth);
    StackOutline stack =
        thread_outline(debuggee, session->thread, wanted < 0 ? depth - count : 0, count);
    cJSON *list = put_list(result, "frames");
    put_integer(result, "depth", depth);
    cJSON *folds = put_list(result, "folds");
    FrameworkFolder folder = framework_folder(session, &stack, result, folds_frameworks);
    for (uint32_t i = 0; i < count;) {
        uint32_t start = i;
        Fold fold = {0};
        while (i < count && !(shell->folds_recursion && (fold = fold_at(&stack, i)).period)) {
            i++;
        }
        list_frames(list, shell, &stack, start, i - start + fold.period, full);
        framework_fold(&folder, start, i);
        i += fold.period;
        if (fold.period) {
            list_fold(list, folds, shell, &stack, i, fold);
            i += fold.period * fold.turns;
        }
    }
    if (stack.first + count == depth) {
        describe_handovers(result, session, folds_frameworks);
    }
}

static void select_frame(Shell *shell, uint32_t index, cJSON *result) {
    Session *session = &shell->session;
    session_select(session, session->thread, index);
    StackFrame frame = session_frame(session);
    describe_frame_with_arguments(put_object(result, "frame"), &frame);
    put_source_line(result, session, frame.location);
    shell_forget_listing(shell);
}

static int64_t outermost_index(Session *session) {
    StackFrame frame = session_frame(session);
    return thread_depth(frame.debuggee, frame.thread) - 1;
}

static bool has_name(const MethodMirror *method, const char *typed) {
    const char *name = after_last(typed, '.');
    return (same_text(method->name, same_text(name, "new") ? "<init>" : name) ||
            method_is_renamed(method, name)) &&
           (name == typed ||
            class_holds_code_of(method->owner->name, scratch_copy(typed, name - 1 - typed)));
}

static uint32_t take_frame_of_function(Session *session, const char *cursor) {
    const char *place = cursor;
    const char *typed = take_word(&cursor);
    expect_end(cursor);
    if (!*typed) {
        fail_at(place, "Expected a method's name.");
    }
    uint32_t depth = outermost_index(session) + 1;
    StackOutline stack = thread_outline(session->debuggee, session->thread, 0, depth);
    bool *matches = SCRATCH_ARRAY(bool, stack.sites.count);
    WordList names = {0};
    for (size_t i = 0; i < stack.sites.count; i++) {
        matches[i] = has_name(stack.sites.items[i].method, typed);
        SCRATCH_PUSH(&names, stack.sites.items[i].method->name);
    }
    for (uint32_t i = 0; i < depth; i++) {
        if (matches[stack.site_of[i]]) {
            return i;
        }
    }
    fail_at(place, "No frame of this thread runs %s.%s", typed, suggestion(typed, names));
}

void do_frame(Shell *shell, const char *arguments, cJSON *result) {
    if (take_keyword(&arguments, "function")) {
        select_frame(shell, take_frame_of_function(&shell->session, arguments), result);
        return;
    }
    take_keyword(&arguments, "level");
    int64_t outermost = outermost_index(&shell->session);
    int64_t index = *arguments
                        ? take_number(&arguments, "a frame's number", -outermost - 1, outermost)
                        : shell->session.frame_index;
    expect_end(arguments);
    select_frame(shell, index < 0 ? outermost + 1 + index : index, result);
}

static void move_by(Shell *shell, const char *arguments, int direction, cJSON *result) {
    int64_t outermost = outermost_index(&shell->session);
    bool is_single_step = !*arguments;
    int64_t steps =
        *arguments ? take_number(&arguments, "a number of frames", -INT32_MAX, INT32_MAX) : 1;
    expect_end(arguments);
    int64_t index = LARGER(0, SMALLER(shell->session.frame_index + direction * steps, outermost));
    if (steps && index == shell->session.frame_index) {
        fail("This is the %s frame.", direction * steps > 0 ? "outermost" : "innermost");
    }
    const Session *session = &shell->session;
    while (
        is_single_step && index > 0 && index < outermost &&
        method_is_glue(thread_frame(session->debuggee, session->thread, index).location.method)) {
        index += direction;
    }
    select_frame(shell, index, result);
}

void do_up(Shell *shell, const char *arguments, cJSON *result) {
    move_by(shell, arguments, 1, result);
}

void do_down(Shell *shell, const char *arguments, cJSON *result) {
    move_by(shell, arguments, -1, result);
}

static void describe_activation(cJSON *result, const StackFrame *frame) {
    static const char *const tiers[] = {"interpreted", "compiled", "inlined", "native"};
    Buffer *body = request_begin(frame->debuggee, JDWP_Vitro_FrameInfo);
    jdwp_put_id(body, frame->thread);
    jdwp_put_int(body, (int32_t)frame->index);
    JdwpReader reply = request_send(frame->debuggee);
    put_string(result, "tier", tiers[jdwp_read_byte(&reply) % COUNT_OF(tiers)]);
    put_integer(result, "size", jdwp_read_int(&reply));
}

static void list_monitors(cJSON *list, const StackFrame *frame) {
    JdwpReader reply = request_about(
        frame->debuggee, JDWP_ThreadReference_OwnedMonitorsStackDepthInfo, frame->thread);
    for (size_t count = jdwp_read_count(&reply); count > 0; count--) {
        ObjectHandle monitor = jdwp_read_value(&reply).bits;
        if ((uint32_t)jdwp_read_int(&reply) == frame->index) {
            describe_object(append_object(list), frame->debuggee, monitor);
        }
    }
}

static void describe_return_point(cJSON *into, const StackFrame *frame) {
    StackFrame caller = thread_frame(frame->debuggee, frame->thread, frame->index + 1);
    CodeLocation *call = &caller.location;
    if (method_code(call->method).length > 0) {
        /* An instruction that has the VM run Java code, to load a class say, has yet to finish. */
        Bytecode instruction = instruction_at(call->method, call->bci);
        call->bci += opcode_is_invoke(instruction.opcode) ? instruction.length : 0;
    }
    describe_frame(into, &caller);
}

void do_info_frame(Shell *shell, UNUSED const char *arguments, cJSON *result) {
    StackFrame frame = session_frame(&shell->session);
    MethodMirror *method = frame.location.method;
    describe_frame(put_object(result, "frame"), &frame);
    describe_thread(put_object(result, "thread"), &shell->session, frame.thread);
    put_integer(result, "depth", outermost_index(&shell->session) + 1);
    put_string(result, "signature", method_declaration(method, true));
    if (method_code(method).length > 0) {
        describe_instruction(put_object(result, "instruction"), frame.location);
        cJSON *pool = put_object(result, "constant_pool");
        put_string(pool, "class", method->owner->name);
        put_integer(pool, "count", method_pool(method)->count);
    }
    if (method_layout(method)) {
        put_integer(result, "max_locals", method_layout(method)->max_locals);
        put_integer(result, "max_stack", method_layout(method)->max_stack);
    }
    if (frame.debuggee->is_vitro) {
        describe_activation(result, &frame);
    }
    if (frame.index < outermost_index(&shell->session)) {
        describe_return_point(put_object(result, "returns_to"), &frame);
    }
    list_monitors(put_list(result, "monitors"), &frame);
}

void do_info_args(Shell *shell, UNUSED const char *arguments, cJSON *result) {
    StackFrame frame = session_frame(&shell->session);
    list_variables(put_list(result, "variables"), &frame, ARGUMENTS, full_style(shell));
}

void do_info_locals(Shell *shell, UNUSED const char *arguments, cJSON *result) {
    StackFrame frame = session_frame(&shell->session);
    list_variables(put_list(result, "variables"), &frame, LOCALS, full_style(shell));
}

void do_info_slots(Shell *shell, UNUSED const char *arguments, cJSON *result) {
    StackFrame frame = session_frame(&shell->session);
    list_slots(put_list(result, "slots"), &frame, frame_slots(&frame), cell_style(shell));
}

void do_info_operands(Shell *shell, UNUSED const char *arguments, cJSON *result) {
    StackFrame frame = session_frame(&shell->session);
    list_operands(put_list(result, "operands"), frame.debuggee, frame_operands(&frame),
                  cell_style(shell));
}

void do_info_overflow(Shell *shell, UNUSED const char *arguments, cJSON *result) {
    StackFrame frame = session_frame(&shell->session);
    overflow_describe(result, frame.debuggee, frame.thread);
}

void do_context(Shell *shell, UNUSED const char *arguments, cJSON *result) {
    describe_context(result, shell);
}
