#include "debugger/dap/stack.h"

#include "debugger/dap/disassembly.h"
#include "debugger/dap/nodes.h"
#include "debugger/dap/requests.h"
#include "debugger/dap/sources.h"
#include "debugger/mirror/debuggee.h"

enum {
    /* The protocol cannot page threads, and an editor asks for them at every stop. */
    MOST_THREADS_LISTED = 1000,
    MOST_THREADS_ALIKE = 10, /* of virtual threads with equal stacks */
    UNLISTED_THREADS_ID = INT32_MAX,
    /* For an editor that asks for the whole stack at once. */
    MOST_FRAMES_LISTED = 10000,
    /* VS Code's "load all" asks for every frame by number. */
    LARGEST_FRAME_PAGE = 100000,
};

ObjectHandle thread_named_in(Adapter *adapter, const cJSON *arguments) {
    Session *session = &adapter->shell.session;
    int32_t id = required_integer(arguments, "threadId");
    session_debuggee(session);
    if (id >= 1 && (size_t)id > session->threads.count) {
        session_threads(session);
    }
    if (id < 1 || (size_t)id > session->threads.count) {
        fail("There is no thread %d.", id);
    }
    return session->threads.items[id - 1];
}

int32_t selected_thread_id(Adapter *adapter) {
    Session *session = &adapter->shell.session;
    return (int32_t)session_thread_number(session, session->thread);
}

static void list_thread(cJSON *list, int64_t id, const char *name) {
    cJSON *entry = append_object(list);
    put_integer(entry, "id", id);
    put_string(entry, "name", escaped(name, ""));
}

void serve_threads(Adapter *adapter, UNUSED const cJSON *arguments, cJSON *body) {
    Session *session = &adapter->shell.session;
    cJSON *list = put_list(body, "threads");
    AllStacks all = session->debuggee ? session_thread_summaries(session, false, MOST_THREADS_ALIKE)
                                      : (AllStacks){0};
    size_t listed = 0;
    long long left_out = 0;
    VECTOR_EACH (summary, &all.threads) {
        if (listed >= MOST_THREADS_LISTED && summary->thread != session->thread) {
            left_out += 1 + summary->unlisted;
            continue;
        }
        listed++;
        list_thread(list, (int64_t)session_thread_number(session, summary->thread),
                    summary->unlisted ? scratch_format("%s and %s more like it", summary->name,
                                                       grouped(summary->unlisted))
                                      : summary->name);
    }
    if (left_out) {
        list_thread(
            list, UNLISTED_THREADS_ID,
            scratch_format("%s more: type \"info threads\" in the console", grouped(left_out)));
    }
}

static void describe_stack_frame(cJSON *into, Adapter *adapter, const StackFrame *frame) {
    CodeLocation location = frame->location;
    MethodMirror *method = location.method;
    put_integer(into, "id",
                node_add(adapter, &(Node){.thread = frame->thread, .frame = frame->index}));
    put_string(into, "name",
               escaped(scratch_format("%s.%s%s", class_simple_name(method->owner), method->name,
                                      method_is_obsolete(method) ? " [old code]" : ""),
                       ""));
    if (put_source(into, adapter, location)) {
        put_line(into, adapter, location_line(location));
        put_column(into, adapter, frame->index == 0 ? location_column(adapter, location) : 1);
    } else {
        put_integer(into, "line", 0);
        put_integer(into, "column", 0);
    }
    if (location.bci >= 0) {
        put_string(into, "instructionPointerReference", address_of(adapter, location));
    }
    if (method->owner->is_library || method_is_glue(method)) {
        put_string(into, "presentationHint", "subtle");
    }
}

void serve_stack_trace(Adapter *adapter, const cJSON *arguments, cJSON *body) {
    cJSON *list = put_list(body, "stackFrames");
    if (required_integer(arguments, "threadId") == UNLISTED_THREADS_ID) {
        return;
    }
    ObjectHandle thread = thread_named_in(adapter, arguments);
    Debuggee *debuggee = adapter->shell.session.debuggee;
    uint32_t depth = thread_depth(debuggee, thread);
    uint32_t first = SMALLER((uint32_t)optional_count(arguments, "startFrame"), depth);
    uint32_t levels = SMALLER(optional_count(arguments, "levels"), LARGEST_FRAME_PAGE);
    uint32_t count = SMALLER(levels ? levels : MOST_FRAMES_LISTED, depth - first);
    const StackFrame *frames = count ? thread_frames(debuggee, thread, first, count) : NULL;
    for (uint32_t i = 0; i < count; i++) {
        ScratchScope scope = scratch_open();
        describe_stack_frame(append_object(list), adapter, &frames[i]);
        scratch_close(scope);
    }
    put_integer(body, "totalFrames", depth);
}
