/* What keeps a call into the program from ending, while the other threads are stopped. */
#pragma once

#include "debugger/mirror/debuggee.h"
#include "debugger/mirror/waits.h"

typedef struct Obstacle {
    WaitKind kind;
    ObjectHandle object; /* what the call waits on, or zero */
    const char *text;    /* NULL unless no thread that can move could end the wait */
    bool has_owner;      /* the text names a thread; otherwise all that could help are stopped */
    /* The wait ends once the program goes on, and the call must be left to see that: the VM cannot
       end it, or an error would leave a class unusable for good. */
    bool must_finish;
} Obstacle;

/* Suspends the call's thread for a moment. What cannot be read is no obstacle. */
Obstacle obstacle_find(Debuggee *debuggee, PendingCall call);
/* Whether the wait is of a kind that Thread.interrupt usually ends. */
bool obstacle_is_interruptible(Obstacle obstacle);
