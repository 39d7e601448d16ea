#include "vm/host/signal_chain.h"

#include <dlfcn.h>

static struct sigaction replaced[NSIG];

/* libjsig stands in for sigaction. It keeps the handlers that are installed between `begin` and
   `end` in place, and holds any other for the same signal until the VM asks for it. */
static struct {
    void (*begin)(void);
    void (*end)(void);
    struct sigaction *(*action)(int number);
} jsig;

void signal_chain_install(const int *numbers, size_t count, const struct sigaction *action) {
    jsig.begin = dlsym(RTLD_DEFAULT, "JVM_begin_signal_setting");
    if (jsig.begin) {
        jsig.end = dlsym(RTLD_DEFAULT, "JVM_end_signal_setting");
        jsig.action = dlsym(RTLD_DEFAULT, "JVM_get_signal_action");
        jsig.begin();
    }
    for (size_t i = 0; i < count; i++) {
        INVARIANT(sigaction(numbers[i], action, &replaced[numbers[i]]) == 0);
    }
    if (jsig.end) {
        jsig.end();
    }
}

bool signal_chain_call(int number, siginfo_t *details, void *context) {
    struct sigaction *held = jsig.action ? jsig.action(number) : NULL;
    struct sigaction *other = held ? held : &replaced[number];
    struct sigaction action = *other;
    if (action.sa_handler == SIG_DFL || action.sa_handler == SIG_IGN) {
        return false;
    }
    if (action.sa_flags & SA_RESETHAND) {
        other->sa_handler = SIG_DFL;
    }
    if (!(action.sa_flags & SA_NODEFER)) {
        sigaddset(&action.sa_mask, number);
    }
    /* Returning from our own handler restores the mask. */
    pthread_sigmask(SIG_BLOCK, &action.sa_mask, NULL);
    if (action.sa_flags & SA_SIGINFO) {
        action.sa_sigaction(number, details, context);
    } else {
        action.sa_handler(number);
    }
    return true;
}
