#include "debugger/control/agents.h"

#include "debugger/mirror/outline.h"
#include "debugger/mirror/pool.h"

static const char interface_name[] = "sun.instrument.InstrumentationImpl";
static const char interface_descriptor[] = "Lsun/instrument/InstrumentationImpl;";

/* Both methods that make the native calls take an array, of classes or of their definitions. */
enum { CLASSES_SLOT = 1 };

static bool changes_classes(MethodMirror *method, const Bytecode *instruction) {
    if (!opcode_is_invoke(instruction->opcode) || instruction->opcode == OP_INVOKEDYNAMIC) {
        return false;
    }
    const char *callee = pool_member(method_pool(method), instruction->index).name;
    return same_text(callee, "retransformClasses0") || same_text(callee, "redefineClasses0");
}

static void stop_at(Session *session, CodeLocation place) {
    ModifierList modifiers = {0};
    ADD_MODIFIER(&modifiers, LOCATION_ONLY, .location = location_to_wire(place));
    VECTOR_PUSH(
        &session->breakpoints.agents.calls,
        event_request_set(session->debuggee, JDWP_EVENT_BREAKPOINT, JDWP_SUSPEND_ALL, modifiers));
}

/* The requests come in pairs: before a call, and behind it. */
static void watch_calls(Session *session) {
    ClassMirror *class = class_find(session->debuggee, interface_descriptor, NULL);
    MethodList methods = class && session->breakpoints.agents.calls.count == 0
                             ? class_methods(class)
                             : (MethodList){0};
    VECTOR_EACH (method, &methods) {
        uint32_t length = ends_with((*method)->name, "Classes") ? method_code(*method).length : 0;
        for (uint32_t bci = 0; bci < length;) {
            Bytecode instruction = instruction_at(*method, bci);
            if (changes_classes(*method, &instruction)) {
                stop_at(session, (CodeLocation){*method, bci});
                stop_at(session, (CodeLocation){*method, bci + instruction.length});
            }
            bci += instruction.length;
        }
    }
}

static void ask_to_hear(Session *session) {
    AgentWatch *watch = &session->breakpoints.agents;
    ModifierList modifiers = {0};
    if (session->debuggee->is_vitro) {
        watch->announcement = event_request_set(session->debuggee, JDWP_EVENT_REDEFINITION,
                                                JDWP_SUSPEND_ALL, modifiers);
        return;
    }
    ADD_MODIFIER(&modifiers, CLASS_MATCH, .text = text_bytes(interface_name));
    watch->announcement = event_request_set(session->debuggee, JDWP_EVENT_CLASS_PREPARE,
                                            JDWP_SUSPEND_THREAD, modifiers);
    watch_calls(session);
}

void agents_watch(Session *session) {
    if (session->debuggee && !session->debuggee->is_dump &&
        !session->breakpoints.agents.announcement.id && !TRY(ask_to_hear(session)) &&
        last_failure()->code != JDWP_ERROR_VM_DEAD) {
        session_notify(session, "Breakpoints will not follow the changes of agents: %s",
                       last_failure()->message);
    }
}

void agents_forget(AgentWatch *watch) {
    VECTOR_FREE(&watch->calls);
    VECTOR_FREE(&watch->changing);
    watch->announcement.id = 0;
}

void agents_remember_frames(Session *session, ClassList changing) {
    ThreadList threads = session->debuggee->is_vitro ? (ThreadList){0} : session_threads(session);
    threads_ask_ahead(session->debuggee, threads, JDWP_ThreadReference_FrameCount);
    VECTOR_EACH (thread, &threads) {
        TRY(thread_remember_code(session->debuggee, *thread, changing));
    }
}

/* What the threads are doing in a class that has just changed. */
typedef struct Activity {
    MethodList old_code;
    LocationList standing; /* on Vitro, the innermost frames */
} Activity;

/* On Vitro, looking at a frame in old code is what makes that one of class_old_methods. */
static void add_activity(Activity *activity, const ClassMirror *class, ObjectHandle thread) {
    Debuggee *debuggee = class->debuggee;
    StackOutline stack = thread_outline(debuggee, thread, 0, thread_depth(debuggee, thread));
    VECTOR_EACH (site, &stack.sites) {
        if (site->method->owner == class && method_is_obsolete(site->method)) {
            SCRATCH_PUSH(&activity->old_code, site->method);
        }
    }
    if (debuggee->is_vitro && stack.count > 0) {
        SCRATCH_PUSH(&activity->standing, outline_frame(&stack, 0).location);
    }
}

static Activity activity_in(Session *session, const ClassMirror *class) {
    Activity activity = {0};
    ThreadList threads = session_threads(session);
    threads_ask_ahead(session->debuggee, threads, JDWP_ThreadReference_FrameCount);
    VECTOR_EACH (thread, &threads) {
        TRY(add_activity(&activity, class, *thread));
    }
    return activity;
}

static void warn_of_old_code(Session *session, const Breakpoint *breakpoint, MethodList running) {
    VECTOR_EACH (method, &running) {
        VECTOR_EACH (site, &breakpoint->sites) {
            if (breakpoint->spec.line && same_method((*site)->location.method, *method) &&
                !(session->debuggee->is_vitro && method_matches_source(*method))) {
                session_notify(
                    session,
                    "An agent has changed %s. Breakpoint %d cannot stop in the call of it "
                    "that is still running.",
                    method_title(*method), breakpoint->number);
                return;
            }
        }
    }
}

static void follow_change(Session *session, ClassMirror *class) {
    class_forget_code(class, false);
    debuggee_forget_stop(session->debuggee);
    Activity activity = activity_in(session, class);
    VECTOR_EACH (breakpoint, &session->breakpoints.list) {
        breakpoint_follow_class(session, *breakpoint, class, activity.standing);
        warn_of_old_code(session, *breakpoint, activity.old_code);
    }
    if (session->breakpoints.hidden) {
        breakpoint_follow_class(session, session->breakpoints.hidden, class, activity.standing);
    }
}

static void before_call(Session *session, ObjectHandle thread) {
    Debuggee *debuggee = session->debuggee;
    debuggee_forget_stop(debuggee);
    StackFrame frame = thread_frame(debuggee, thread, 0);
    ObjectHandle array = frame_read(&frame, CLASSES_SLOT, TYPE_REFERENCE).object;
    uint32_t count = array ? array_length(debuggee, array) : 0;
    const Datum *elements = count ? array_read(debuggee, array, 0, count) : NULL;
    ClassList classes = {0};
    for (uint32_t i = 0; i < count; i++) {
        ObjectHandle class = elements[i].object;
        if (class && same_text(frame.location.method->name, "redefineClasses")) {
            class = object_read_named(debuggee, class, "mClass").object;
        }
        if (class) {
            SCRATCH_PUSH(&classes, class_reflected_by(debuggee, class));
            VECTOR_PUSH(&session->breakpoints.agents.changing,
                        (ChangingClass){VECTOR_LAST(&classes), thread});
        }
    }
    agents_remember_frames(session, classes);
}

static void after_call(Session *session, ObjectHandle thread) {
    AgentWatch *watch = &session->breakpoints.agents;
    for (size_t i = watch->changing.count; i-- > 0;) {
        ChangingClass change = watch->changing.items[i];
        if (change.thread == thread) {
            VECTOR_SWAP_REMOVE(&watch->changing, i);
            follow_change(session, change.class);
        }
    }
}

void agents_take_event(Session *session, const JdwpEvent *event) {
    const AgentWatch *watch = &session->breakpoints.agents;
    if (!event->request) {
        return;
    }
    if (event->request == watch->announcement.id && event->kind == JDWP_EVENT_REDEFINITION) {
        const char *descriptor = scratch_copy(event->text.bytes, event->text.length);
        follow_change(session, class_introduce(session->debuggee, (ClassKind)event->type_tag,
                                               event->class_id, descriptor));
    } else if (event->request == watch->announcement.id) {
        watch_calls(session);
    }
    for (size_t i = 0; i < watch->calls.count; i++) {
        if (event->request == watch->calls.items[i].id) {
            (i % 2 == 0 ? before_call : after_call)(session, event->thread);
        }
    }
}
