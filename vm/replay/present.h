/* Where the client stands in the history, and moving that.

   One back end is the *present*: a replayer, or the recorder at the end of a live run. Going
   forward lets it run; going anywhere else replaces it. A call or an assignment is made in a *copy*
   of it, off the record, which then answers in its place until the next move. */
#pragma once

#include "vm/replay/process.h"

/* `process` stands at the history's start. */
void present_begin(Process *process, bool is_recorder);
/* The one that answers the client: the copy, if there is one. */
Process *present_process(void);
/* NULL unless the run is live. */
Process *present_recorder(void);
/* The one that is on the record. */
Process *present_original(void);
/* Repeats what the client has told earlier back ends of itself. */
void present_greet(Process *process);
void present_set_stratum(JdwpBytes stratum);

bool present_is_backward(void);
void present_set_direction(bool backward);
bool present_is_changed(void);
bool present_is_at_end(void);
/* How far a live run is recorded, or where a replay ends; POSITION_LAST until that is known. */
Position present_last_known(void);

/* Passes on the events that have come, and moves if the client has resumed. False if there was
   nothing to do. */
bool present_attend(void);
/* Returns once it stands, with the events before that passed on. */
void present_stop(void);
/* Fails if the client has not suspended it. */
JdwpError present_locate(void);

/* NOT_FOUND, unless the target is POSITION_LAST, if the history ends before it. */
JdwpError present_go_to(Position target);
JdwpError present_make_copy(void);
/* The recorded program has ended. The rest of the session is the replay of its recording. */
JdwpError present_outlive_recorder(void);
/* The client has left. A live run goes on by itself, and a replay goes back to its start. */
void present_forget_client(void);
