/* Closing shared arenas, and the incubating vector interface, as far as they concern the VM. */
#include "vm/jdk/builtin.h"
#include "vm/jit/jit.h"
#include "vm/runtime/strings.h"
#include "vm/threads/park.h"
#include "vm/threads/safepoint.h"
#include "vm/threads/walker.h"

/* The library's @Scoped accessors call no deeper than this. */
enum { SCOPED_DEPTH = 10 };

static bool frame_holds(const FrameCursor *frame, const Object *scope) {
    for (unsigned slot = 0; slot < frame->method->argument_slots; slot++) {
        TypedValue argument = frame_slot(frame, slot);
        if (argument.kind == KIND_REFERENCE && argument.value.object == scope) {
            return true;
        }
    }
    return false;
}

static bool is_accessing(Thread *target, const Object *scope) {
    unsigned depth = 0;
    EACH_FRAME (frame, target) {
        if (frame.method->traits & TRAIT_SCOPED && frame_holds(&frame, scope)) {
            return true;
        }
        if (++depth == SCOPED_DEPTH) {
            break;
        }
    }
    return false;
}

/* A shared scope may close only while no thread is between checking it and using its memory.
   Compiled code may have checked it once for a whole loop, though never across a call. */
static bool try_closing(Thread *thread, Handle scope) {
    bool idle = true;
    safepoint_begin(thread);
    EACH_THREAD (target) {
        if (target != thread) {
            idle = idle && !is_accessing(target, *scope);
            jit_deoptimize_top_frame(target);
        }
    }
    safepoint_end(thread);
    return idle;
}

BUILTIN(close_scope) {
    return (Value){.i = try_closing(thread, &slots[1].object)};
}

/* From JDK 25 on closing cannot fail. The scope is already marked closed, so no new access begins,
   and those under way may finish. One that a debugger has stopped may take long. */
BUILTIN(close_scope_when_idle) {
    enum { FIRST_NAP = 10000, LONGEST_NAP = 20000000 }; /* in nanoseconds */
    for (long nap = FIRST_NAP; !try_closing(thread, &slots[1].object);
         nap = SMALLER(2 * nap, (long)LONGEST_NAP)) {
        thread_block(thread, *thread_wakeups(thread), deadline_after(nap, 1));
    }
    return NO_VALUE;
}

/* Without vector intrinsics the library chooses a shape itself and computes in Java. */
BUILTIN(maximum_lane_count) {
    return (Value){.i = -1};
}

BUILTIN(vector_features) {
    return (Value){.object = string_new(thread, "")};
}

BUILTIN(register_vectors) {
    return NO_VALUE;
}
