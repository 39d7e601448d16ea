/* The checkpoints: replayers that stand still, and are only ever forked. They lie closest together
   near the present, and are thinned out so that they stay within a cap on memory.

   A live run's checkpoints are made by the *trailer*, a replayer that follows the recorder. */
#pragma once

#include "vm/replay/process.h"

/* `first` stands at the history's start, and is kept for good. */
void timeline_begin(Process *first);
bool timeline_has_begun(void);
Position timeline_start(void);
JdwpId timeline_first_thread(void);
/* POSITION_LAST until a checkpoint has been made there. */
Position timeline_end(void);

/* Takes over a checkpoint that Pace has made. */
void timeline_add(Process *checkpoint);
/* Makes a checkpoint where this replayer stands, unless there is one. */
void timeline_keep(Process *process);
/* The same, only if there is none as late: that one knows every class that the client has met. */
void timeline_keep_if_latest(Process *process);
/* The client has stopped here, and is likely to come back. */
void timeline_note_visit(Position position);
/* The checkpoint that has loaded the most classes. Valid until timeline_release. */
Process *timeline_hold_latest(void);
void timeline_release(void);

/* A new replayer that stands at the target, or at the history's end if that comes first. */
JdwpError timeline_reach(Position target, Process **out);
/* A new replayer that stands before `end`, which must be later than the start. If `reach` is less
   than the distance from the last checkpoint, it stands about that many ticks before. */
JdwpError timeline_approach(Position end, uint64_t reach, Process **out);

/* A live run has been recorded this far. */
void timeline_extend(Position recorded);
/* The recorder should wait for the trailer. */
bool timeline_lags(void);
/* The trailer has come to the end of the whole recording. */
void timeline_end_trailing(void);
/* NULL unless the run is live. */
Process *timeline_trailer(void);
/* Takes what the trailer has sent, and keeps it going. */
void timeline_tend(void);
