/* Addresses, connections and framing. admission.c and handshake.c have the rest. */
#include "protocol/jdwp/transport.h"

#include <errno.h>
#include <netdb.h>
#include <netinet/tcp.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/time.h>
#include <sys/un.h>
#include <unistd.h>

#define UNIX_PREFIX "unix:"

enum { READ_SIZE = 64 * 1024, LAST_PORT = 65535 };

typedef struct Opening {
    bool listens;
    int timeout_milliseconds;
} Opening;

static void set_option(int socket, int level, int option, int value) {
    setsockopt(socket, level, option, &value, sizeof value);
}

static void set_send_timeout(int socket, int milliseconds) {
    struct timeval limit = {milliseconds / 1000, milliseconds % 1000 * 1000};
    setsockopt(socket, SOL_SOCKET, SO_SNDTIMEO, &limit, sizeof limit);
}

/* Leaves the cause of a failure in errno. */
static int open_socket(const struct sockaddr *address, socklen_t length, Opening opening) {
    int type = SOCK_STREAM | SOCK_CLOEXEC | (opening.listens ? SOCK_NONBLOCK : 0);
    int opened = socket(address->sa_family, type, 0);
    if (opened < 0) {
        return -1;
    }
    if (address->sa_family != AF_UNIX) {
        set_option(opened, IPPROTO_TCP, TCP_NODELAY, 1); /* accepted sockets inherit it */
        set_option(opened, SOL_SOCKET, SO_REUSEADDR, opening.listens);
        set_option(opened, IPPROTO_IPV6, IPV6_V6ONLY, 0);
    }
    set_send_timeout(opened, opening.timeout_milliseconds);
    if (opening.listens ? bind(opened, address, length) || listen(opened, SOMAXCONN)
                        : connect(opened, address, length)) {
        int cause = errno == EINPROGRESS ? ETIMEDOUT : errno;
        close(opened);
        errno = cause;
        return -1;
    }
    set_send_timeout(opened, 0);
    return opened;
}

static int open_unix(const char *path, Opening opening) {
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    size_t length = strlen(path);
    if (length >= sizeof address.sun_path) {
        errno = ENAMETOOLONG;
        return -1;
    }
    memcpy(address.sun_path, path, length);
    if (path[0] == '@') {
        address.sun_path[0] = '\0';
    }
    return open_socket((struct sockaddr *)&address,
                       (socklen_t)(offsetof(struct sockaddr_un, sun_path) + length), opening);
}

/* Clients take "localhost" to mean 127.0.0.1, so IPv4 goes first. The wildcard prefers IPv6,
   whose socket serves both. */
static int open_first(const struct addrinfo *choices, int preferred_family, Opening opening) {
    for (int pass = 0; pass < 2; pass++) {
        for (const struct addrinfo *choice = choices; choice; choice = choice->ai_next) {
            if ((choice->ai_family == preferred_family) != (pass == 0)) {
                continue;
            }
            int opened = open_socket(choice->ai_addr, choice->ai_addrlen, opening);
            if (opened >= 0 || errno == EADDRINUSE) {
                return opened;
            }
        }
    }
    return -1;
}

static bool is_port(const char *text) {
    return *text && !text[strspn(text, "0123456789")] && strtoul(text, NULL, 10) <= LAST_PORT;
}

static int open_internet(const char *address, Opening opening, const char **cause) {
    const char *colon = strrchr(address, ':');
    const char *port = colon ? colon + 1 : address;
    if (!is_port(port)) {
        *cause = "the port must be a number from 0 to 65535";
        return -1;
    }
    int length = colon ? (int)(colon - address) : 0;
    int brackets = length > 1 && address[0] == '[' && colon[-1] == ']';
    AUTO_FREE char *host = format_string("%.*s", length - 2 * brackets, address + brackets);
    bool everywhere = opening.listens && same_text(host, "*");
    struct addrinfo hints = {.ai_socktype = SOCK_STREAM,
                             .ai_flags = AI_NUMERICSERV | (everywhere ? AI_PASSIVE : 0)};
    struct addrinfo *choices;
    int status = getaddrinfo(everywhere || !*host ? NULL : host, port, &hints, &choices);
    if (status) {
        *cause = gai_strerror(status);
        return -1;
    }
    int opened = open_first(choices, everywhere ? AF_INET6 : AF_INET, opening);
    freeaddrinfo(choices);
    return opened;
}

static int open_address(const char *address, Opening opening, Buffer *error) {
    const char *cause = NULL;
    int opened = starts_with(address, UNIX_PREFIX)
                     ? open_unix(address + strlen(UNIX_PREFIX), opening)
                     : open_internet(address, opening, &cause);
    if (opened < 0) {
        buffer_format(error, "cannot %s %s: %s", opening.listens ? "listen at" : "connect to",
                      address, cause ? cause : strerror(errno));
    }
    return opened;
}

int jdwp_listen(const char *address, Buffer *error) {
    return open_address(address, (Opening){.listens = true}, error);
}

int jdwp_connect(const char *address, int timeout_milliseconds, Buffer *error) {
    return open_address(address, (Opening){.timeout_milliseconds = timeout_milliseconds}, error);
}

int jdwp_listening_port(int listener) {
    struct sockaddr_storage address = {0};
    socklen_t length = sizeof address;
    getsockname(listener, (struct sockaddr *)&address, &length);
    /* Both Internet families keep the port in the same place. */
    return address.ss_family == AF_UNIX ? 0 : ntohs(((struct sockaddr_in *)&address)->sin_port);
}

struct ucred socket_peer(int socket) {
    struct ucred peer = {.uid = (uid_t)-1};
    getsockopt(socket, SOL_SOCKET, SO_PEERCRED, &peer, &(socklen_t){sizeof peer});
    return peer;
}

uint64_t process_namespace(pid_t pid, const char *kind) {
    AUTO_FREE char *path = pid ? format_string("/proc/%d/ns/%s", (int)pid, kind)
                               : format_string("/proc/self/ns/%s", kind);
    struct stat status;
    return stat(path, &status) == 0 ? status.st_ino : 0;
}

char *jdwp_attach_address(pid_t pid, uint64_t pid_namespace) {
    return format_string(UNIX_PREFIX "@vitro-%d-%llu", (int)pid, (unsigned long long)pid_namespace);
}

bool jdwp_send_all(int socket, const void *bytes, size_t length) {
    for (size_t done = 0; done < length;) {
        ssize_t sent = send(socket, (const char *)bytes + done, length - done, MSG_NOSIGNAL);
        if (sent < 0 && errno != EINTR) {
            return false;
        }
        done += (size_t)LARGER(sent, 0);
    }
    return true;
}

bool jdwp_inbox_fill(JdwpInbox *inbox, int socket, bool block) {
    Buffer *bytes = &inbox->bytes;
    size_t kept = bytes->length - inbox->taken;
    if (inbox->taken) {
        memmove(bytes->bytes, bytes->bytes + inbox->taken, kept);
        buffer_truncate(bytes, kept);
        inbox->taken = 0;
    }
    size_t room = LARGER(READ_SIZE, kept);
    ssize_t received = recv(socket, buffer_extend(bytes, room), room, block ? 0 : MSG_DONTWAIT);
    if (received == 0 || (received < 0 && errno != EINTR && errno != EAGAIN)) {
        inbox->closed = true;
    }
    buffer_truncate(bytes, kept + (size_t)LARGER(received, 0));
    return received > 0;
}

bool jdwp_inbox_take(JdwpInbox *inbox, size_t limit, JdwpBytes *packet) {
    size_t available = inbox->bytes.length - inbox->taken;
    if (available < sizeof(int32_t)) {
        return false;
    }
    const char *start = inbox->bytes.bytes + inbox->taken;
    JdwpReader header = jdwp_reader(start, available);
    size_t length = (size_t)jdwp_read_int(&header);
    if (length < JDWP_HEADER_SIZE || length > limit) {
        inbox->closed = true;
        return false;
    }
    if (length > available) {
        return false;
    }
    jdwp_read_int(&header);
    if (jdwp_read_byte(&header) & ~JDWP_REPLY_FLAG) {
        inbox->closed = true;
        return false;
    }
    *packet = (JdwpBytes){start, length};
    inbox->taken += length;
    return true;
}

bool jdwp_inbox_holds(JdwpInbox inbox, unsigned command) {
    for (JdwpBytes bytes; jdwp_inbox_take(&inbox, JDWP_COMMAND_LIMIT, &bytes);) {
        if (jdwp_parse_packet(bytes.bytes, bytes.length).command == command) {
            return true;
        }
    }
    return false;
}
