/* Where a thread's work came from. While there is a HANDOVER request, it has a probe at each method
   that hands a task over, which notes the stack beside the task. Running a task costs nothing: the
   frames that run it are recognised only when somebody asks. */
#pragma once

#include "vm/debug/request.h"
#include "vm/threads/walker.h"

/* These two need the debugger's lock. The second follows the request's removal, and polls. */
void handovers_begin(void);
void handovers_end(void);
/* Whether the request wants a probe at the method's entry. */
bool handovers_need_probe(const Method *method);
/* The calling thread's top frame is at its entry. Objects can move. */
void handovers_on_entry(const FrameCursor *frame);
