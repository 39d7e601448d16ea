/* Stepping. Only the frame being stepped is marked; what it calls runs at full speed, unless the
   step may enter it. */
#pragma once

#include "vm/debug/filters.h"
#include "vm/debug/threads.h"

/* Whose lines a step goes by, in a class with a source map; NULL for each map's own default. */
extern const Symbol *_Atomic step_stratum;

/* These two need the debugger's lock, and accept NULL for a thread that has ended. Objects can
 * move. */
void step_begin(DebugThread *record, Request *request);
void step_end(DebugThread *record, const Request *request);
/* Starts the step again from the innermost frame. For the thread itself, or one that is held. */
void step_restart(DebugThread *record);

/* Whether the thread must report the methods that it enters. */
bool step_needs_calls(const DebugThread *record);

/* The rest run on the thread itself, at its innermost frame. */
void step_on_entry(DebugThread *record, const FrameCursor *frame);
void step_on_exit(DebugThread *record, const FrameCursor *frame);
/* Adds the request to `matches` if the step completes here. Returns whether the frame must go on
   reporting its instructions. */
bool step_on_instruction(DebugThread *record, Occurrence *occurrence, Matches *matches);

/* Whether a step passes over the frame and its callees. Loading classes and linking call sites are
   the VM's business. So is a class's initialiser, unless `new` runs it. */
bool step_is_resolution(const FrameCursor *frame);
