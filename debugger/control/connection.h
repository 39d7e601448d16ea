/* How a session comes by a VM, and how it parts with one. */
#pragma once

#include "debugger/control/session.h"
#include "debugger/control/stop.h"

/* Makes the current JVM note hand-overs or not, as the session says, if it can. */
void connection_request_handovers(Session *session);
/* Reads the program's class path, after compiling it if it is a source file that has changed. */
void connection_prepare_program(Session *session);
/* Starts the program. Its VM connects during events_run. */
void connection_launch(Session *session);
void connection_accept(Session *session);

/* These leave the program stopped. `where` is an address or a process id. */
void connection_attach(Session *session, const char *where);
void connection_listen(Session *session, const char *address);
void connection_open_dump(Session *session, const char *path);
/* The session's program must be a recording. */
void connection_open_replay(Session *session);

/* Forgets a VM that is gone. A launched process may still be running. */
void connection_drop(Session *session);
void connection_report_end(Session *session, Stop *stop);
/* For $_exitcode and --return-child-result. */
void connection_note_exit_code(Session *session, int exit_code);
/* True, with `stop` filled in, if the VM has gone while it was stopped. */
bool connection_was_lost(Session *session, Stop *stop);

void connection_detach(Session *session);
void connection_kill(Session *session);
/* Kills a program that vdb started, and detaches from any other. */
void connection_end(Session *session);
