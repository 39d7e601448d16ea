/* The JDWP server: answers one debugger at a time about a Target. */
#pragma once

#include <stdio.h>

#include "include/target.h"

/* Serves a socket whose handshake is done, on the calling thread, until the debugger leaves; then
   closes it. With a `trace` stream, every packet is written there in readable form. */
void server_serve(Target *target, int socket, FILE *trace);
