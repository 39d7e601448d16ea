/* How `vdb --session NAME` talks to the process that holds the session.

   That listens on an abstract socket, which has no file to leave behind, and both ends check that
   the other is the same user. A request is the client's three standard descriptors and a list of
   words; the session writes straight to those descriptors. The reply is one byte, the exit status.
   If the client stops writing before that, it counts as Ctrl-C. */
#pragma once

#include "debugger/support/words.h"

enum { STANDARD_STREAMS = 3 };

/* These fail with the reason. */
int session_socket_listen(const char *name);
void session_socket_send(int socket, WordList words);
/* -1 if this user has no such session. */
int session_socket_connect(const char *name);
/* -1 if nobody is there, or another user. */
int session_socket_accept(int listener);
/* False if no whole request comes. Otherwise the caller has to close the descriptors. */
bool session_socket_receive(int socket, int streams[STANDARD_STREAMS], WordList *words);
/* Those of this user's sessions, sorted. */
WordList session_socket_names(void);
