/* The handshake, with one peer or with all that are knocking at a listener. */
#include "protocol/jdwp/transport.h"

#include <errno.h>
#include <poll.h>
#include <stdio.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#define HANDSHAKE "JDWP-Handshake"

enum { HANDSHAKE_SIZE = sizeof HANDSHAKE - 1, MOST_PEERS = 32 };

typedef struct Peer {
    int socket;
    size_t heard; /* bytes of the handshake */
} Peer;

typedef enum Progress { SHAKING, SHAKEN, BROKEN } Progress;

static bool greet(int socket) {
    return jdwp_send_all(socket, HANDSHAKE, HANDSHAKE_SIZE);
}

static Progress hear(Peer *peer, JdwpRole role) {
    char bytes[HANDSHAKE_SIZE];
    ssize_t count = recv(peer->socket, bytes, HANDSHAKE_SIZE - peer->heard, MSG_DONTWAIT);
    if (count < 0 && (errno == EAGAIN || errno == EINTR)) {
        return SHAKING;
    }
    if (count <= 0 || memcmp(bytes, &HANDSHAKE[peer->heard], (size_t)count) != 0) {
        return BROKEN;
    }
    peer->heard += (size_t)count;
    if (peer->heard < HANDSHAKE_SIZE) {
        return SHAKING;
    }
    return role == JDWP_DEBUGGER || greet(peer->socket) ? SHAKEN : BROKEN;
}

/* In the form that poll takes. */
static int time_left(uint64_t start, int timeout_milliseconds) {
    int64_t left = timeout_milliseconds - (int64_t)((monotonic_nanoseconds() - start) / 1000000);
    return timeout_milliseconds ? (int)LARGER(left, 0) : -1;
}

bool jdwp_handshake(int socket, JdwpRole role, int timeout_milliseconds, Buffer *error) {
    uint64_t start = monotonic_nanoseconds();
    Peer peer = {.socket = socket};
    Progress progress = role == JDWP_TARGET || greet(socket) ? SHAKING : BROKEN;
    while (progress == SHAKING) {
        struct pollfd wait = {socket, POLLIN, 0};
        int ready = poll(&wait, 1, time_left(start, timeout_milliseconds));
        if (ready == 0) {
            buffer_append_text(error, "the peer did not answer the JDWP handshake in time");
            return false;
        }
        if (ready < 0 && errno != EINTR) {
            buffer_format(error, "cannot wait for the JDWP handshake: %m");
            return false;
        }
        progress = hear(&peer, role);
    }
    if (progress == BROKEN) {
        buffer_append_text(error, "the peer refused the connection, or does not speak JDWP");
    }
    return progress == SHAKEN;
}

/* Peers that have connected and not yet shaken hands, oldest first. */
typedef struct Lobby {
    Peer peers[MOST_PEERS];
    size_t count;
} Lobby;

static int lobby_remove(Lobby *lobby, size_t index) {
    int socket = lobby->peers[index].socket;
    lobby->count--;
    memmove(&lobby->peers[index], &lobby->peers[index + 1], (lobby->count - index) * sizeof(Peer));
    return socket;
}

/* False when accept has failed in a way that trying again will not cure. Linux also passes on the
   network errors of a connection that has died meanwhile, which concern only that one. */
static bool accept_may_recover(int cause) {
    enum { PAUSE_MILLISECONDS = 100 }; /* the listener stays readable, so a retry would spin */
    if (cause == EMFILE || cause == ENFILE || cause == ENOBUFS || cause == ENOMEM) {
        poll(NULL, 0, PAUSE_MILLISECONDS);
    }
    return cause != EBADF && cause != EINVAL && cause != ENOTSOCK && cause != EPERM &&
           cause != EACCES && cause != ENOSYS;
}

static void lobby_admit(Lobby *lobby, int socket, JdwpRole role, const JdwpAdmission *admission) {
    AUTO_BUFFER Buffer refusal = {0};
    if (!jdwp_admits(admission, socket, &refusal)) {
        fprintf(stderr, "JDWP: %s\n", buffer_text(&refusal));
        close(socket);
        return;
    }
    if (lobby->count == MOST_PEERS) {
        close(lobby_remove(lobby, 0));
    }
    if (role == JDWP_DEBUGGER) {
        greet(socket);
    }
    lobby->peers[lobby->count++] = (Peer){.socket = socket};
}

/* Returns 0, or the errno of a listener that is of no more use. */
static int lobby_accept(Lobby *lobby, int listener, JdwpRole role, const JdwpAdmission *admission) {
    int socket = accept4(listener, NULL, NULL, SOCK_CLOEXEC);
    if (socket < 0) {
        int cause = errno;
        return accept_may_recover(cause) ? 0 : cause;
    }
    lobby_admit(lobby, socket, role, admission);
    return 0;
}

/* Returns a peer that has finished the handshake, or -1. */
static int lobby_hear(Lobby *lobby, JdwpRole role) {
    for (size_t i = lobby->count; i-- > 0;) {
        Progress progress = hear(&lobby->peers[i], role);
        if (progress == SHAKEN) {
            return lobby_remove(lobby, i);
        }
        if (progress == BROKEN) {
            close(lobby_remove(lobby, i));
        }
    }
    return -1;
}

int jdwp_accept(int listener, JdwpRole role, const JdwpAdmission *admission,
                int timeout_milliseconds, int cancel, Buffer *error) {
    uint64_t start = monotonic_nanoseconds();
    Lobby lobby = {0};
    int chosen = -1;
    int cause = 0;
    while (chosen < 0 && !cause) {
        struct pollfd waits[2 + MOST_PEERS] = {{cancel, POLLIN, 0}, {listener, POLLIN, 0}};
        for (size_t i = 0; i < lobby.count; i++) {
            waits[2 + i] = (struct pollfd){lobby.peers[i].socket, POLLIN, 0};
        }
        int ready = poll(waits, 2 + lobby.count, time_left(start, timeout_milliseconds));
        if (ready <= 0) {
            cause = ready ? errno : ETIMEDOUT;
        } else if (waits[0].revents) {
            cause = EINTR;
        } else if (waits[1].revents & ~POLLIN) {
            cause = EBADF; /* the program has closed it */
        } else {
            cause = waits[1].revents ? lobby_accept(&lobby, listener, role, admission) : 0;
            chosen = lobby_hear(&lobby, role);
        }
    }
    while (lobby.count) {
        close(lobby_remove(&lobby, 0));
    }
    if (chosen < 0) {
        buffer_append_text(error, cause == EINTR       ? "interrupted"
                                  : cause == ETIMEDOUT ? "nobody connected in time"
                                                       : strerror(cause));
        errno = cause;
    }
    return chosen;
}
