#include "debugger/support/interrupt.h"

#include <errno.h>
#include <signal.h>
#include <sys/eventfd.h>
#include <sys/time.h>

#include "debugger/support/failure.h"

static volatile sig_atomic_t pending;
static int doorbell = -1;

static void note_signal(int number) {
    int saved = errno;
    sig_atomic_t interrupt = number == SIGCHLD   ? INTERRUPT_NONE
                             : number == SIGINT  ? INTERRUPT_KEYBOARD
                             : number == SIGALRM ? INTERRUPT_TIMEOUT
                                                 : INTERRUPT_TERMINATION;
    pending = LARGER(pending, interrupt);
    eventfd_write(doorbell, 1);
    errno = saved;
}

void interrupt_install(void) {
    static const int noted[] = {SIGINT, SIGALRM, SIGTERM, SIGHUP, SIGPIPE, SIGCHLD};
    doorbell = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
    for (size_t i = 0; i < COUNT_OF(noted); i++) {
        struct sigaction action = {.sa_handler = note_signal, .sa_flags = SA_RESTART};
        sigfillset(&action.sa_mask);
        sigaction(noted[i], &action, NULL);
    }
}

void interrupt_after(double seconds) {
    struct timeval delay = {.tv_sec = (time_t)seconds};
    delay.tv_usec = LARGER((suseconds_t)((seconds - (double)delay.tv_sec) * 1e6), 1);
    setitimer(ITIMER_REAL, &(struct itimerval){.it_value = delay}, NULL);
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
