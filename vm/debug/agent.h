/* Starts the JDWP server: as -agentlib:jdwp asks, and on the socket for attaching by process id. */
#pragma once

#include "vm/debug/filters.h"

/* Starts a server that the onthrow or onuncaught option has kept waiting for this exception. */
void agent_on_exception(Occurrence *occurrence);

/* The same for the onjcmd option. It says what it did, in HotSpot's words. */
void agent_start_on_command(Thread *thread, Buffer *out);

/* Such as "dt_socket:5005", for the caller to free; NULL unless the server is listening on a port.
 */
char *agent_listener_address(void);

/* Takes over the socket of an admitted debugger that has come by way of the attach listener. */
void agent_serve_tool(int socket);
/* The option includevirtualthreads. */
bool agent_lists_virtual_threads(void);
