#include "debugger/repl/session_socket.h"

#include <errno.h>
#include <sys/time.h>
#include <unistd.h>

#include "debugger/support/files.h"
#include "protocol/jdwp/transport.h"

#define NAME_CHARACTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_."

enum { LONGEST_NAME = 64, PATIENCE_SECONDS = 10 };

typedef union Rights {
    struct cmsghdr header;
    char room[CMSG_SPACE(STANDARD_STREAMS * sizeof(int))];
} Rights;

static const char *name_prefix(void) {
    return scratch_format("@vdb-session-%u-", geteuid());
}

static const char *address_of(const char *name) {
    if (!*name || name[strspn(name, NAME_CHARACTERS)] || strlen(name) > LONGEST_NAME ||
        *name == '-') {
        fail("A session's name is up to %d letters, digits, \"-\", \"_\" and \".\", not \"%s\".",
             LONGEST_NAME, name);
    }
    return scratch_format("unix:%s%s", name_prefix(), name);
}

static int if_own(int socket) {
    if (socket >= 0 && socket_peer(socket).uid != geteuid()) {
        close(socket);
        return -1;
    }
    return socket;
}

int session_socket_connect(const char *name) {
    return if_own(jdwp_connect(address_of(name), 0, scratch_buffer()));
}

int session_socket_listen(const char *name) {
    Buffer *error = scratch_buffer();
    int listener = jdwp_listen(address_of(name), error);
    int rival = listener < 0 ? session_socket_connect(name) : -1;
    if (rival >= 0) {
        close(rival);
        fail("There is a session \"%s\" already. Leave out the program to use it, or end it with "
             "-ex quit.",
             name);
    }
    if (listener < 0) {
        fail("Cannot start the session: %s.", buffer_text(error));
    }
    return listener;
}

int session_socket_accept(int listener) {
    return if_own(accept4(listener, NULL, NULL, SOCK_CLOEXEC));
}

/* The descriptors go with the length of the words, each of which ends in NUL. */
static struct msghdr heading(struct iovec *length, Rights *rights) {
    return (struct msghdr){.msg_iov = length,
                           .msg_iovlen = 1,
                           .msg_control = rights,
                           .msg_controllen = sizeof *rights};
}

void session_socket_send(int socket, WordList words) {
    static const int streams[STANDARD_STREAMS] = {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO};
    Buffer *bytes = scratch_buffer();
    VECTOR_EACH (word, &words) {
        buffer_append(bytes, *word, strlen(*word) + 1);
    }
    Rights rights = {.header = {CMSG_LEN(sizeof streams), SOL_SOCKET, SCM_RIGHTS}};
    memcpy(CMSG_DATA(&rights.header), streams, sizeof streams);
    struct iovec length = {&bytes->length, sizeof bytes->length};
    struct msghdr message = heading(&length, &rights);
    if (sendmsg(socket, &message, MSG_NOSIGNAL) < 0 ||
        !jdwp_send_all(socket, bytes->bytes, bytes->length)) {
        fail("Cannot reach the session: %s.", strerror(errno));
    }
}

static bool receive_words(int socket, size_t length, WordList *words) {
    char *bytes = SCRATCH_ARRAY(char, length + 1);
    for (size_t done = 0; done < length;) {
        ssize_t count = recv(socket, bytes + done, length - done, 0);
        if (count == 0 || (count < 0 && errno != EINTR)) {
            return false;
        }
        done += LARGER(count, 0);
    }
    for (const char *word = bytes; word < bytes + length; word += strlen(word) + 1) {
        SCRATCH_PUSH(words, word);
    }
    return true;
}

bool session_socket_receive(int socket, int streams[STANDARD_STREAMS], WordList *words) {
    struct timeval patience = {.tv_sec = PATIENCE_SECONDS};
    setsockopt(socket, SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof patience);
    size_t size = SIZE_MAX;
    Rights rights = {0};
    struct iovec length = {&size, sizeof size};
    struct msghdr message = heading(&length, &rights);
    ssize_t count = TEMP_FAILURE_RETRY(recvmsg(socket, &message, MSG_CMSG_CLOEXEC));
    if (count <= 0 || rights.header.cmsg_len != CMSG_LEN(STANDARD_STREAMS * sizeof(int))) {
        return false;
    }
    memcpy(streams, CMSG_DATA(&rights.header), STANDARD_STREAMS * sizeof(int));
    bool is_whole = size <= INT32_MAX && receive_words(socket, size, words);
    for (int i = 0; i < STANDARD_STREAMS && !is_whole; i++) {
        close(streams[i]);
    }
    return is_whole;
}

/* The kernel lists every Unix socket, with its name last. */
WordList session_socket_names(void) {
    Buffer *table = file_read_text("/proc/net/unix");
    WordList lines = text_lines(scratch(), table->bytes, table->length);
    WordList names = {0};
    const char *prefix = name_prefix();
    VECTOR_EACH (line, &lines) {
        const char *address = after_last(*line, ' ');
        if (starts_with(address, prefix)) {
            SCRATCH_PUSH(&names, address + strlen(prefix));
        }
    }
    words_sort(&names);
    return names;
}
