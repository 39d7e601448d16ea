#include "debugger/commands/report.h"

#include "debugger/commands/describe.h"
#include "debugger/control/own_code.h"
#include "debugger/mirror/history.h"
#include "debugger/mirror/lines.h"
#include "debugger/postmortem/overflow.h"
#include "protocol/bytecode/bytecode.h"
#include "protocol/support/unicode.h"

enum { LONGEST_MESSAGE = 2000 };

static CellList kept_cells(Arena *arena, CellList cells) {
    CellList kept = {0};
    VECTOR_EACH (cell, &cells) {
        VECTOR_PUSH_IN(arena, &kept, *cell);
    }
    return kept;
}

static void take_snapshot(Snapshot *snapshot, const Session *session) {
    Debuggee *debuggee = session->debuggee;
    snapshot->depth = thread_depth(debuggee, session->thread);
    StackFrame frame = thread_frame(debuggee, session->thread, 0);
    snapshot->location = frame.location;
    snapshot->slots = kept_cells(&snapshot->arena, frame_slots(&frame));
    if (debuggee->is_vitro) {
        snapshot->operands = kept_cells(&snapshot->arena, frame_operands(&frame));
    }
    snapshot->thread = session->thread;
}

void report_prepare(Shell *shell) {
    arena_release(&shell->before.arena);
    shell->before = (Snapshot){0};
    shell->resumptions++;
    if (shell->session.thread) {
        TRY(take_snapshot(&shell->before, &shell->session));
    }
}

static const char *message_of(const Shell *shell, ObjectHandle exception) {
    Debuggee *debuggee = shell->session.debuggee;
    ObjectHandle message = object_read_named(debuggee, exception, "detailMessage").object;
    if (!message) {
        return NULL;
    }
    size_t length;
    JavaText start = string_read(debuggee, message,
                                 shell->view.json ? MOST_VALUES_READ : LONGEST_MESSAGE, &length);
    Buffer *text = scratch_buffer();
    utf8_encode(text, start.units, start.count, UTF8_MODIFIED);
    buffer_append_text(text, start.count < length ? "..." : "");
    return buffer_text(text);
}

static void describe_exception(cJSON *result, const Shell *shell, ObjectHandle exception) {
    describe_object(put_object(result, "exception"), shell->session.debuggee, exception);
    const char *message;
    if (TRY(message = message_of(shell, exception)) && message) {
        put_string(result, "message", message);
    }
}

static void describe_throw(cJSON *result, const Shell *shell, const JdwpEvent *event) {
    describe_exception(result, shell, event->object.bits);
    CodeLocation handler = location_from_wire(shell->session.debuggee, event->catch_location);
    if (handler.method) {
        describe_location(put_object(result, "caught_at"), handler);
    } else {
        put_string(result, "caught_at", NULL);
    }
}

static CodeLocation instruction_before(CodeLocation location) {
    if (location.bci > 0) {
        MethodCode code = method_code(location.method);
        location.bci = bytecode_start_of(code.bytes, code.length, location.bci - 1);
    }
    return location;
}

/* Vitro stops after the instruction, which may be on the next line, or deep in the JDK. Going
 * backward, it stops before it. */
static StackFrame accessing_frame(Debuggee *debuggee, const Stop *stop) {
    const JdwpEvent *event = &stop->event;
    StackFrame frame = thread_program_frame(debuggee, event->thread);
    if (frame.index == 0 && event->kind == JDWP_EVENT_WATCH && !stop->went_backward) {
        frame.location = instruction_before(frame.location);
    }
    return frame;
}

static void describe_access(cJSON *result, Shell *shell, const Stop *stop) {
    Debuggee *debuggee = shell->session.debuggee;
    const JdwpEvent *event = &stop->event;
    put_string(result, "expression", stop->text);
    if (event->flag == JDWP_ACCESS_SCOPE_ENDED) {
        return;
    }
    put_string(result, "access", event->flag == JDWP_ACCESS_READ ? "read" : "write");
    value_describe(put_object(result, "old"), debuggee, datum_from_wire(event->old_value), NULL,
                   full_style(shell));
    value_describe(put_object(result, "new"), debuggee, datum_from_wire(event->value), NULL,
                   full_style(shell));
    StackFrame frame = accessing_frame(debuggee, stop);
    cJSON *place = put_object(result, "access_at");
    describe_frame(place, &frame);
    put_source_line(place, &shell->session, frame.location);
    if (stop->on_any_object && event->object.bits) {
        describe_object(put_object(result, "object"), debuggee, event->object.bits);
    }
}

static void describe_hit(cJSON *result, Shell *shell, const Stop *stop) {
    Debuggee *debuggee = shell->session.debuggee;
    const JdwpEvent *event = &stop->event;
    put_integer(result, "breakpoint", stop->number);
    put_string(result, "type", breakpoint_title(&(Breakpoint){.kind = stop->kind}));
    put_flag(result, "temporary", stop->temporary);
    if (stop->problem) {
        put_string(result, "problem", stop->problem);
    }
    if (event->kind == JDWP_EVENT_EXCEPTION) {
        describe_throw(result, shell, event);
    } else if (event->kind == JDWP_EVENT_CLASS_PREPARE) {
        put_string(result, "loaded",
                   class_by_id(debuggee, (ClassKind)event->type_tag, event->class_id)->name);
    } else if (event->kind == JDWP_EVENT_COLLECTION) {
        put_string(result, "collection", event->flag ? "full" : "minor");
        put_integer(result, "used_before", event->amount);
        put_integer(result, "used_after", event->second_amount);
    } else if (event->kind == JDWP_EVENT_PROMOTION) {
        describe_object(put_object(result, "object"), debuggee, event->object.bits);
        put_integer(result, "age", event->number);
    } else if (breakpoint_is_watch(&(Breakpoint){.kind = stop->kind})) {
        describe_access(result, shell, stop);
    }
}

static void describe_position(cJSON *result, Shell *shell, const StackFrame *frame,
                              bool by_instruction) {
    describe_frame_with_arguments(put_object(result, "frame"), frame);
    put_source_line(result, &shell->session, frame->location);
    if (method_code(frame->location.method).length > 0 &&
        (by_instruction || location_line(frame->location) < 0 ||
         !method_matches_source(frame->location.method))) {
        describe_instruction(put_object(result, "instruction"), frame->location);
        if (frame->debuggee->is_vitro) {
            list_operands(put_list(result, "operands"), frame->debuggee, frame_operands(frame),
                          BRIEF);
        }
    }
    if (shell->shows_context) {
        describe_context(put_object(result, "context"), shell);
    }
    if (shell->displays.count > 0) {
        list_displays(put_list(result, "displays"), shell, NULL, false);
    }
}

static void describe_returned(cJSON *into, Shell *shell, const Stop *stop) {
    Result returned = {.value = stop->returned, .declared = stop->returned_type};
    put_integer(into, "history", (int64_t)history_add(shell->session.variables, &returned));
    result_describe(into, shell->session.debuggee, &returned, full_style(shell));
}

static void plan_commands(Shell *shell, WordList commands, cJSON *result) {
    if (commands.count > 0 && same_text(commands.items[0], "silent")) {
        put_flag(result, "silent", true);
    }
    WordList planned = {0};
    VECTOR_EACH (command, &commands) {
        if (!same_text(*command, "silent")) {
            SCRATCH_PUSH(&planned, *command);
        }
    }
    shell_set_upcoming(shell, planned);
}

static void describe_stopped_thread(cJSON *result, Shell *shell, const Stop *stop,
                                    StopDetail detail) {
    Session *session = &shell->session;
    const Snapshot *before = &shell->before;
    describe_thread(put_object(result, "thread"), session, stop->thread);
    ObjectHandle previous = before->thread ? before->thread : session->threads.items[0];
    if (stop->thread != previous && (stop->number || stop->reached_goal)) {
        put_flag(result, "switched_thread", true);
    }
    const StackFrame *frame = session_frame_if_any(session);
    if (!frame) {
        return;
    }
    if (stop->reached_goal && !stop->number && !detail.left_frame &&
        method_matches_source(frame->location.method) && before->thread == stop->thread &&
        same_method(before->location.method, frame->location.method) &&
        same_text(location_file(before->location) ?: "", location_file(frame->location) ?: "") &&
        before->depth == thread_depth(session->debuggee, stop->thread)) {
        put_flag(result, "same_frame", true);
    }
    describe_position(result, shell, frame, detail.by_instruction || stop->at_offset);
    /* After a step the user knows where they came from, and a watchpoint may have said it. */
    bool has_stepped = stop->reached_goal && !stop->number && !detail.has_jumped;
    StackFrame caller = has_stepped ? *frame : session_own_frame(session, frame->thread);
    if (caller.index > 0 && caller.index != number_of(item_at(result, "access_at"), "index")) {
        cJSON *entry = put_object(result, "program_frame");
        describe_frame(entry, &caller);
        put_source_line(entry, session, caller.location);
    }
}

static void describe_time(cJSON *result, Debuggee *debuggee, const Stop *stop) {
    put_string(result, "time", history_position(debuggee).time);
    if (stop->went_backward) {
        put_flag(result, "backward", true);
    }
    if (stop->note) {
        put_string(result, "note", stop->note);
    }
    if (stop->program_exited) {
        put_integer(result, "exit_code", stop->exit_code);
    }
}

void report_stop(Shell *shell, const Stop *stop, StopDetail detail, cJSON *result) {
    shell_forget_listing(shell);
    put_string(result, "reason", stop->reason);
    if (stop->has_ended) {
        shell->before.thread = 0;
        put_optional(result, "exit_code", stop->exit_code);
        if (stop->signal) {
            const char *name = sigabbrev_np(stop->signal);
            put_string(result, "signal",
                       name ? scratch_format("SIG%s", name)
                            : scratch_format("signal %d", stop->signal));
        }
        return;
    }
    if (shell->session.debuggee && shell->session.debuggee->has_history) {
        describe_time(result, shell->session.debuggee, stop);
    }
    if (shell->session.program.kind == PROGRAM_TOOL) {
        put_integer(result, "jvm", shell->session.jvm_number);
    }
    if (stop->switched_jvm) {
        shell->before.thread = 0;
        put_flag(result, "switched_jvm", true);
    }
    if (stop->number) {
        describe_hit(result, shell, stop);
    }
    if (stop->returned.type && stop->returned.type != TYPE_VOID) {
        describe_returned(put_object(result, "returned"), shell, stop);
    }
    if (stop->thread) {
        describe_stopped_thread(result, shell, stop, detail);
    }
    plan_commands(shell, stop->commands, result);
}

void report_arrival(Shell *shell, cJSON *result) {
    Session *session = &shell->session;
    Debuggee *debuggee = session->debuggee;
    shell->before.thread = 0;
    report_stop(
        shell,
        &(Stop){.reason = debuggee->is_dump ? "dump" : "attached", .thread = session->thread},
        (StopDetail){0}, result);
    if (*debuggee->note) {
        put_string(result, "note", debuggee->note);
    }
    if (!session->exception) {
        return;
    }
    describe_exception(result, shell, session->exception);
    if (class_is_subtype(object_class(debuggee, session->exception),
                         "Ljava/lang/StackOverflowError;")) {
        overflow_describe(put_object(result, "overflow"), debuggee, session->thread);
    }
}
