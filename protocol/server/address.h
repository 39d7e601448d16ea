/* How a VM's JDWP agent starts: its options, and the address at which it meets its debugger. */
#pragma once

#include "protocol/server/options.h"

/* Prints the error as the JDK's agent does, and returns false. `about` is one word. */
bool server_complain(const char *about, const Buffer *error);
/* Also opens the trace. False, with the reason printed, on failure; `help` ends the process. */
bool server_read_options(const char *text, Arena *arena, ServerOptions *options);

/* These two give -1 on failure. The connection has had its handshake. */
int server_listen(const ServerOptions *options, Buffer *error);
int server_connect(const ServerOptions *options, Buffer *error);

/* The port, or else the address as it was given, for the caller to free. `listener` may be -1. */
char *server_address_text(const ServerOptions *options, int listener);
/* Prints the line that tools wait for, unless the options say not to. */
void server_announce(const ServerOptions *options, int listener);
