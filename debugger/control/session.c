#include "debugger/control/session.h"

#include "debugger/control/connection.h"
#include "debugger/control/jvms.h"
#include "debugger/control/own_code.h"
#include "debugger/control/running.h"
#include "debugger/mirror/names.h"
#include "debugger/support/result.h"

void session_init(Session *session, EventSink *report, void *context) {
    *session =
        (Session){.listener = -1, .exit_code = -1, .report = report, .report_context = context};
    session->notes_handovers = true;
    session->variables = variables_new();
}

void session_free(Session *session) {
    connection_end(session);
    jvms_free_current(session);
    VECTOR_FREE(&session->parked);
    temporary_folder_remove(&session->recordings);
    program_free(&session->program);
    class_path_free(&session->class_path);
    sources_free(&session->sources);
    skips_free(&session->skips);
    variables_free(session->variables);
    buffer_free(&session->typed_ahead);
}

void session_notify(Session *session, const char *format, ...) {
    Buffer *text = scratch_buffer();
    va_list arguments;
    va_start(arguments, format);
    buffer_format_list(text, format, arguments);
    va_end(arguments);
    cJSON *event = result_new();
    put_string(event, "event", "notice");
    put_string(event, "text", buffer_text(text));
    session->report(session->report_context, event);
}

void session_report_output(void *session, const char *stream, const char *text, size_t length) {
    AUTO_JSON cJSON *event = cJSON_CreateObject();
    put_output_event(event, stream, text, length);
    ((Session *)session)->report(((Session *)session)->report_context, event);
}

Debuggee *session_debuggee(Session *session) {
    if (!session->debuggee && session->runs_in_background) {
        fail("The program has no JVM to debug yet. \"wait\" waits for it to stop.");
    }
    if (!session->debuggee) {
        fail("The program is not running.%s", session->program.kind == PROGRAM_NONE
                                                  ? ""
                                                  : " Use \"start\", or \"break\" and \"run\".");
    }
    return session->debuggee;
}

Debuggee *session_live_debuggee(Session *session) {
    if (session_debuggee(session)->is_dump) {
        fail("This is a dump: it can be read, but not run or changed.");
    }
    return session->debuggee;
}

const StackFrame *session_frame_if_any(Session *session) {
    if (!session->debuggee || !session->thread || session->runs_in_background ||
        thread_depth(session->debuggee, session->thread) <= session->frame_index) {
        return NULL;
    }
    return thread_frames(session->debuggee, session->thread, session->frame_index, 1);
}

void session_expect_stopped(const Session *session) {
    if (session->runs_in_background) {
        fail("The program is running. \"interrupt\" stops it, and \"wait\" waits for it to stop.");
    }
}

StackFrame session_frame(Session *session) {
    session_expect_stopped(session);
    session_debuggee(session);
    const StackFrame *frame = session_frame_if_any(session);
    if (!frame) {
        fail("No stack: the selected thread is not running Java code.%s",
             session->debuggee->has_history ? " From the recording's start, use \"start\" or "
                                              "\"continue\"; from its end, \"reverse-step\"."
                                            : "");
    }
    return *frame;
}

Scope session_scope_in(Session *session, const StackFrame *frame) {
    return (Scope){session->variables, session->debuggee,    frame,
                   session->exception, &session->class_path, &session->sources};
}

Scope session_scope(Session *session) {
    return session_scope_in(session, session_frame_if_any(session));
}

ClassMirror *session_current_class(Session *session) {
    const StackFrame *frame = session_frame_if_any(session);
    if (frame) {
        return frame->location.method->owner;
    }
    const char *main_class = session->program.main_class;
    return main_class ? class_path_class(&session->class_path, main_class) : NULL;
}

const SourceFile *session_source(Session *session, ClassMirror *class) {
    return session_source_named(session, class_sources(class).items[0]);
}

const SourceFile *session_source_named(Session *session, const SourceName *name) {
    SourceFile *file = sources_find_named(&session->sources, &session->class_path, name);
    if (file && file->is_newer) {
        file->is_newer = false; /* once is enough */
        session_notify(session, "%s is newer than its class file, so its lines may not match.",
                       name->file);
    }
    return file;
}

const SourceFile *session_source_at(Session *session, CodeLocation location) {
    return location_line(location) > 0 && method_matches_source(location.method)
               ? session_source_named(session, location_run(location).at.source)
               : NULL;
}

void session_select(Session *session, ObjectHandle thread, uint32_t frame_index) {
    session->thread = thread;
    session->frame_index = frame_index;
}

/* The thread that is selected stays so, unless another runs code that is nearer to the user. */
void session_select_busy_thread(Session *session) {
    ThreadList threads = session_threads(session);
    ObjectHandle chosen = threads.count > 0 ? threads.items[0] : 0;
    CodeOrigin nearest = ORIGIN_JDK;
    VECTOR_EACH (thread, &threads) {
        bool is_selected = *thread == session->thread;
        CodeOrigin origin;
        if ((nearest != ORIGIN_PROGRAM || is_selected) &&
            TRY(origin = session_origin(
                    session, session_own_frame(session, *thread).location.method->owner)) &&
            origin != ORIGIN_JDK && (origin < nearest || (origin == nearest && is_selected))) {
            chosen = *thread;
            nearest = origin;
        }
    }
    session_select(session, chosen, 0);
}
