/* What a client needs that knows only standard JDWP, such as an IDE. It expects time to go forward:
   a class is prepared once, a thread that has ended stays so, and every resume ends in an event of
   its own requests. For a client that has said Hello, these do nothing. */
#pragma once

#include "vm/replay/process.h"

/* Whether creating this string is the switch of direction, and to which. */
bool plain_client_reads_switch(JdwpBytes text, bool *backward);
/* A line on standard error, since JDWP has no way to say it. */
void plain_client_tell_user(const char *text);

/* Sees every event that is about to be reported. False if the client has had it before. */
bool plain_client_admits(const JdwpEvent *event);
/* The present is about to be replaced: reports the threads that so start and end. */
void plain_client_follow_threads(Process *before, Process *after);
/* An event that makes the client stop where the present stands. False if there is none. */
bool plain_client_find_stop(Process *present, JdwpEvent *event);
void plain_client_forget(void);
