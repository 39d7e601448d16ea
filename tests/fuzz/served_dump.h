/* For the fuzzers: a dump behind the JDWP server, as `vdb --core` has it. */
#pragma once

#include <pthread.h>
#include <sys/socket.h>

#include "debugger/mirror/debuggee.h"
#include "protocol/dump/reader.h"
#include "protocol/server/server.h"
#include "tests/fuzz/chance.h"

typedef struct ServedDump {
    Target *target;
    int sockets[2];
    pthread_t server;
    Debuggee *debuggee;
} ServedDump;

static inline void *run_server(void *context) {
    ServedDump *served = context;
    server_serve(served->target, served->sockets[0], NULL);
    return NULL;
}

/* The debugger calls this while a reply is slow in coming. */
static inline void await_server(void *context, UNUSED ObjectHandle caller,
                                UNUSED uint64_t deadline) {
    jdwp_client_pump(((ServedDump *)context)->debuggee->client, -1);
}

/* Returns the debugger's end of the connection. */
static inline int served_dump_start(ServedDump *served, Target *target) {
    served->target = target;
    INVARIANT(socketpair(AF_UNIX, SOCK_STREAM, 0, served->sockets) == 0);
    INVARIANT(pthread_create(&served->server, NULL, run_server, served) == 0);
    return served->sockets[1];
}

static inline void served_dump_open(ServedDump *served, Target *target) {
    served->debuggee = debuggee_open(served_dump_start(served, target), await_server, served);
    debuggee_greet(served->debuggee);
}

static inline void served_dump_close(ServedDump *served) {
    debuggee_close(served->debuggee);
    pthread_join(served->server, NULL);
    dump_close(served->target);
}
