#include "debugger/control/own_code.h"

#include "debugger/control/session.h"
#include "debugger/mirror/outline.h"

/* The frame is nearly always close, and a stack may have millions. So each look goes this many
   times as deep as the one before. */
enum { FRAMES_IN_FIRST_LOOK = 32, LOOK_GROWTH = 16 };

CodeOrigin session_origin(Session *session, ClassMirror *class) {
    ClassPath *path = &session->class_path;
    CodeOrigin origin = origin_of_class(path, session->program.main_class, class->name);
    /* A class with neither a file nor a source was generated, as Groovy's call sites are. */
    bool is_generated = origin == ORIGIN_PROGRAM && class->kind != CLASS_KIND_ARRAY &&
                        !strchr(class->name, '/') && !class_path_entry(path, class->name) &&
                        !class_source_file(class);
    return is_generated ? ORIGIN_DEPENDENCY : origin;
}

CodeOrigin session_origin_at(Session *session, CodeLocation location) {
    return method_is_glue(location.method) ? ORIGIN_JDK
                                           : session_origin(session, location.method->owner);
}

StackFrame session_own_frame(Session *session, ObjectHandle thread) {
    Debuggee *debuggee = session->debuggee;
    uint32_t depth = thread_depth(debuggee, thread);
    StackFrame best = thread_frame(debuggee, thread, 0);
    CodeOrigin best_origin = session_origin_at(session, best.location);
    for (uint32_t first = 0; first < depth && best_origin != ORIGIN_PROGRAM;) {
        uint64_t wanted = LARGER((uint64_t)first * LOOK_GROWTH, FRAMES_IN_FIRST_LOOK);
        StackOutline stack =
            thread_outline(debuggee, thread, first, SMALLER(wanted, depth - first));
        CodeOrigin *origins = SCRATCH_ARRAY(CodeOrigin, stack.sites.count);
        for (size_t i = 0; i < stack.sites.count; i++) {
            origins[i] = session_origin_at(session, stack.sites.items[i]);
        }
        for (uint32_t i = 0; i < stack.count; i++) {
            if (origins[stack.site_of[i]] < best_origin) {
                best_origin = origins[stack.site_of[i]];
                best = outline_frame(&stack, i);
            }
        }
        first += stack.count;
    }
    return best;
}
