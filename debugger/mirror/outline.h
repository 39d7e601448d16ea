/* Where the frames of a stack stand, in four bytes a frame: a recursion may have millions. */
#pragma once

#include "debugger/mirror/frame.h"

typedef struct StackOutline {
    Debuggee *debuggee;
    ObjectHandle thread;
    uint32_t first; /* the depth of the first frame */
    uint32_t count;
    VECTOR(CodeLocation) sites; /* which need not differ */
    uint32_t *site_of;          /* for each frame, its index in `sites` */
} StackOutline;

/* In scratch memory. */
StackOutline thread_outline(Debuggee *debuggee, ObjectHandle thread, uint32_t first,
                            uint32_t count);

/* The index counts from the outline's first frame. */
static inline StackFrame outline_frame(const StackOutline *outline, uint32_t index) {
    return (StackFrame){outline->debuggee, outline->thread, outline->first + index,
                        outline->sites.items[outline->site_of[index]]};
}
