/* Serves a dump over JDWP, to this vdb or to another debugger. */
#pragma once

typedef struct CoreServer CoreServer;

/* `path` may be "last". The dump answers on `socket`, from a thread of its own. */
CoreServer *core_start(const char *path, int *socket);
/* Call this once the socket is closed. */
void core_stop(CoreServer *core);
/* Serves one debugger after another, until vdb is killed. */
_Noreturn void core_serve(const char *path, const char *address);
