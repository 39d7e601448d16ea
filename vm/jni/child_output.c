#include "vm/jni/child_output.h"

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <unistd.h>

#include "vm/host/mutex.h"
#include "vm/jni/script_output.h"

typedef struct Relay {
    OutputStream stream;
    bool is_open;
    int reading_end; /* which does not block */
    int writing_end;
} Relay;

static Relay relays[] = {{STANDARD_OUTPUT}, {STANDARD_ERROR}};
static Mutex lock = MUTEX(CHILD_OUTPUT); /* held from reading bytes until they are passed on */

/* Returns whether any process may still write. The limit is for a child that never pauses: it is
   more than the pipe can have held at the start. */
static bool pass_on(const Relay *relay) {
    enum { MOST_READS = 8 };
    uint8_t bytes[16 * KIB];
    for (int reads = 0; reads < MOST_READS; reads++) {
        ssize_t count = read(relay->reading_end, bytes, sizeof bytes);
        if (count <= 0) {
            return count < 0;
        }
        output_print(relay->stream, (Bytes){bytes, (uint32_t)count});
        script_output_add(relay->stream, (Bytes){bytes, (uint32_t)count});
    }
    return true;
}

static void *run_relay(void *argument) {
    const Relay *relay = argument;
    pthread_setname_np(pthread_self(), "vitro-children");
    for (bool is_open = true; is_open;) {
        poll(&(struct pollfd){relay->reading_end, POLLIN}, 1, -1);
        mutex_lock(&lock);
        is_open = relay->is_open && pass_on(relay);
        mutex_unlock(&lock);
    }
    return NULL;
}

static void open_relay(Relay *relay) {
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0) {
        return;
    }
    fcntl(ends[0], F_SETFL, O_NONBLOCK);
    *relay = (Relay){relay->stream, true, ends[0], ends[1]};
    if (pthread_create(&(pthread_t){0}, NULL, run_relay, relay) != 0) {
        relay->is_open = false;
        close(ends[0]);
        close(ends[1]);
    }
}

int child_output_descriptor(OutputStream stream) {
    Relay *relay = &relays[stream - STANDARD_OUTPUT];
    if (!relay->is_open && !isatty((int)stream)) {
        open_relay(relay);
    }
    return relay->is_open ? relay->writing_end : (int)stream;
}

void child_output_drain(void) {
    for (size_t i = 0; i < COUNT_OF(relays); i++) {
        if (relays[i].is_open) {
            mutex_lock(&lock);
            pass_on(&relays[i]);
            mutex_unlock(&lock);
        }
    }
}

/* Without a reader, a child's next write would kill it. */
static void hand_over_to_cat(const Relay *relay) {
    posix_spawn_file_actions_t actions;
    fcntl(relay->reading_end, F_SETFL, 0);
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, relay->reading_end, STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, (int)relay->stream, STDOUT_FILENO);
    posix_spawn_file_actions_addclosefrom_np(&actions, STDERR_FILENO);
    posix_spawn(NULL, "/bin/cat", &actions, NULL, (char *[]){"cat", NULL}, (char *[]){NULL});
    posix_spawn_file_actions_destroy(&actions);
}

void child_output_finish(void) {
    mutex_lock(&lock);
    for (Relay *relay = relays; relay < relays + COUNT_OF(relays); relay++) {
        if (relay->is_open) {
            relay->is_open = false;
            close(relay->writing_end);
            if (pass_on(relay)) {
                hand_over_to_cat(relay);
            }
        }
    }
    mutex_unlock(&lock);
}
