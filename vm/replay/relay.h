/* Passes the client's ordinary commands to the present, and its replies back. Any number may be on
   their way at once. */
#pragma once

#include "protocol/jdwp/codec.h"

/* For a command that only looks. */
void relay_query(const JdwpPacket *command);
/* For one that may change the program. If it would, it goes to a copy of the present. */
void relay_action(const JdwpPacket *command);
/* Returns whether any had come. */
bool relay_replies(void);
/* Before the present is replaced: waits for the replies to queries, and fails unfinished calls. */
void relay_finish(void);

/* A call runs in the copy while the client's counts say that all is suspended. The suspensions that
   come meanwhile are the copy's own, and are *borrowed*: these two return whether the suspension or
   the resume is of that kind. The second also resumes the copy. */
bool relay_borrow_suspension(void);
bool relay_return_suspension(void);
