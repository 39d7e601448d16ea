#include "debugger/support/interrupt.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <sys/eventfd.h>
#include <sys/time.h>
#include <unistd.h>

#include "debugger/support/failure.h"

static volatile sig_atomic_t pending;
static volatile sig_atomic_t outlasts_readers;
static int doorbell = -1;

static void note_signal(int number) {
    int saved = errno;
    bool is_hangup = outlasts_readers && (number == SIGIO || number == SIGPIPE);
    sig_atomic_t interrupt = number == SIGCHLD               ? INTERRUPT_NONE
                             : number == SIGINT || is_hangup ? INTERRUPT_KEYBOARD
                             : number == SIGALRM             ? INTERRUPT_TIMEOUT
                                                             : INTERRUPT_TERMINATION;
    pending = LARGER(pending, interrupt);
    eventfd_write(doorbell, 1);
    errno = saved;
}

void interrupt_install(void) {
    static const int noted[] = {SIGINT, SIGALRM, SIGTERM, SIGHUP, SIGPIPE, SIGIO, SIGCHLD};
    doorbell = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
    for (size_t i = 0; i < COUNT_OF(noted); i++) {
        struct sigaction action = {.sa_handler = note_signal, .sa_flags = SA_RESTART};
        sigfillset(&action.sa_mask);
        sigaction(noted[i], &action, NULL);
    }
}

void interrupt_after(double seconds) {
    struct timeval delay = {.tv_sec = (time_t)seconds};
    delay.tv_usec = LARGER((suseconds_t)((seconds - (double)delay.tv_sec) * 1e6), seconds > 0);
    setitimer(ITIMER_REAL, &(struct itimerval){.it_value = delay}, NULL);
}

void interrupt_at_hangup(int socket) {
    outlasts_readers = true;
    fcntl(socket, F_SETOWN, getpid());
    fcntl(socket, F_SETFL, O_ASYNC);
    if (poll(&(struct pollfd){socket, POLLIN, 0}, 1, 0) > 0) {
        raise(SIGIO);
    }
}

int milliseconds_until(uint64_t deadline) {
    uint64_t now = monotonic_nanoseconds();
    uint64_t left = deadline > now ? (deadline - now) / 1000000 + 1 : 0;
    return deadline ? (int)SMALLER(left, INT32_MAX) : -1;
}

bool interrupt_await(int descriptor, uint64_t deadline) {
    while (!pending) {
        struct pollfd entries[] = {{descriptor, POLLIN, 0}, {doorbell, POLLIN, 0}};
        int ready = poll(entries, COUNT_OF(entries), milliseconds_until(deadline));
        if (ready == 0 || entries[0].revents) {
            return ready > 0;
        }
        interrupt_drain();
    }
    return false;
}

int interrupt_descriptor(void) {
    return doorbell;
}

void interrupt_drain(void) {
    eventfd_read(doorbell, &(eventfd_t){0});
}

Interrupt interrupt_pending(void) {
    return pending;
}

void interrupt_clear(void) {
    if (pending != INTERRUPT_TERMINATION) {
        pending = INTERRUPT_NONE;
    }
}

void interrupt_check(void) {
    if (pending) {
        fail(pending == INTERRUPT_TIMEOUT ? "The time limit has passed." : "Interrupted.");
    }
}
