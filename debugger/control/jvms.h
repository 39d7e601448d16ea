/* Several JVMs in one session, as a build tool forks them.

   The session's own fields always describe one JVM, the current one, so that no other module has to
   know of the rest. Each of the others is parked: it keeps its copy of those fields here, until a
   switch exchanges them. A JVM has its own copy of the breakpoints too, which is brought up to date
   whenever it becomes current. The JVMs stop together, as threads do. */
#pragma once

#include <poll.h>

#include "debugger/control/session.h"

typedef VECTOR(int) JvmNumbers;

/* Parks the current JVM, if there is one, so that the session can take another. */
void jvms_make_room(Session *session);
/* Makes a parked JVM current. One that has ended is forgotten instead of being parked. */
void jvms_switch(Session *session, int number);
/* Runs the action with each JVM current in turn, and then goes back to the first. A JVM that is
   gone is noticed when the program next runs, so failures are passed over. */
void jvms_each(Session *session, void (*action)(Session *));
/* In ascending order. */
JvmNumbers jvms_list(const Session *session);
/* Notes that the user now looks at the current JVM. True if that was a parked one before. */
bool jvms_show_current(Session *session);

/* Fills one entry for each parked JVM, to be passed to jvms_note_input after the poll. */
void jvms_list_descriptors(const Session *session, struct pollfd *entries);
void jvms_note_input(Session *session, const struct pollfd *entries);
/* The number of a parked JVM that is suspended or has something to report, or 0. Without a current
   JVM, that of any. */
int jvms_next_in_need(const Session *session);

/* Frees what the session holds for its current JVM, which must have been dropped. */
void jvms_free_current(Session *session);
