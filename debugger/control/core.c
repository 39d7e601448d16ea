#include "debugger/control/core.h"

#include <errno.h>
#include <pthread.h>
#include <sys/socket.h>

#include "debugger/support/words.h"
#include "protocol/dump/folder.h"
#include "protocol/dump/reader.h"
#include "protocol/jdwp/transport.h"
#include "protocol/server/server.h"

struct CoreServer {
    Target *target;
    int socket;
    pthread_t thread;
};

static Target *open_dump(const char *path) {
    if (same_text(path, "last")) {
        path = scratch_own(dump_folder_latest(), free);
    }
    if (!path) {
        const char *folder = scratch_own(dump_folder(), free);
        fail("There is no dump in %s.", folder ? folder : "a home folder");
    }
    Buffer *error = scratch_buffer();
    Target *target = dump_open(path, error);
    if (!target) {
        fail("%s", buffer_text(error));
    }
    return target;
}

static void *serve(void *argument) {
    const CoreServer *core = argument;
    server_serve(core->target, core->socket, NULL);
    return NULL;
}

CoreServer *core_start(const char *path, int *socket) {
    Target *target = open_dump(path);
    int ends[2];
    INVARIANT(socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) == 0);
    CoreServer *core = allocate_zeroed(sizeof *core);
    *core = (CoreServer){.target = target, .socket = ends[0]};
    INVARIANT(pthread_create(&core->thread, NULL, serve, core) == 0);
    *socket = ends[1];
    return core;
}

void core_stop(CoreServer *core) {
    pthread_join(core->thread, NULL);
    dump_close(core->target);
    free(core);
}

void core_serve(const char *path, const char *address) {
    Target *target = open_dump(path);
    Buffer *error = scratch_buffer();
    int listener = jdwp_listen(address, error);
    if (listener < 0) {
        fail("Cannot listen at %s: %s.", address, buffer_text(error));
    }
    int port = jdwp_listening_port(listener);
    const char *announced = port ? scratch_format("%d", port) : address;
    for (;;) {
        /* IDEs look for these words of HotSpot's. */
        printf("Listening for transport dt_socket at address: %s\n", announced);
        fflush(stdout);
        int socket = jdwp_accept(listener, JDWP_TARGET, &(JdwpAdmission){0}, 0, -1, error);
        if (socket < 0) {
            fail("Cannot accept a debugger: %s.", buffer_text(error));
        }
        server_serve(target, socket, NULL);
    }
}
