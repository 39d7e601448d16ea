/* A handler only counts its signal; the Signal Dispatcher thread passes it on to Java. */
#include "vm/start/signals.h"

#include <errno.h>
#include <semaphore.h>
#include <signal.h>
#include <string.h>
#include <sys/resource.h>

#include "vm/host/signal_chain.h"
#include "vm/jdk/native.h"
#include "vm/jdk/thread_object.h"
#include "vm/library/known.h"
#include "vm/options/options.h"
#include "vm/outside/events.h"
#include "vm/runtime/call.h"
#include "vm/runtime/exception.h"
#include "vm/start/crash.h"
#include "vm/threads/turn.h"
#include "vm/tools/attach.h"
#include "vm/tools/thread_dump.h"

typedef void (*SignalHandler)(int number);

/* The library's names for "dispatch to Java" and "the VM keeps this signal". */
#define JAVA_HANDLER ((SignalHandler)2)
#define RESERVED ((SignalHandler)-1)

static _Atomic unsigned pending[NSIG];
static sem_t arrivals;

static void count_signal(int number) {
    int saved_errno = errno;
    pending[number]++;
    sem_post(&arrivals);
    errno = saved_errno;
}

/* Unlike SIG_IGN, child processes do not inherit this. */
static void survive_signal(int number, siginfo_t *details, void *context) {
    signal_chain_call(number, details, context);
}

static SignalHandler install(int number, SignalHandler handler) {
    struct sigaction action = {.sa_handler = handler, .sa_flags = SA_RESTART};
    struct sigaction before;
    return sigaction(number, &action, &before) == 0 ? before.sa_handler : RESERVED;
}

static void raise_open_file_limit(void) {
    struct rlimit limit;
    if (getrlimit(RLIMIT_NOFILE, &limit) == 0) {
        limit.rlim_cur = limit.rlim_max;
        setrlimit(RLIMIT_NOFILE, &limit);
    }
}

void signals_prepare_process(void) {
    sem_init(&arrivals, 0, 0);
    static const int survived[] = {SIGPIPE, SIGXFSZ};
    struct sigaction survival = {.sa_sigaction = survive_signal,
                                 .sa_flags = SA_SIGINFO | SA_RESTART | SA_ONSTACK};
    signal_chain_install(survived, COUNT_OF(survived), &survival);
    if (!options.reduced_signals) {
        install(SIGQUIT, count_signal);
    }
    crash_handler_install();
    attach_prepare_process();
    raise_open_file_limit();
}

static void await_arrival(UNUSED void *argument) {
    while (sem_wait(&arrivals) != 0) {
    }
}

static int take_pending(void) {
    int number = 1;
    while (!pending[number]) {
        number++;
    }
    pending[number]--;
    return number;
}

/* A process inherits its parent's mask, and HotSpot's children start with SIGQUIT blocked. */
static void unblock_signals(void) {
    sigset_t wanted;
    sigemptyset(&wanted);
    sigaddset(&wanted, SIGQUIT);
    sigaddset(&wanted, SIGHUP);
    sigaddset(&wanted, SIGINT);
    sigaddset(&wanted, SIGTERM);
    pthread_sigmask(SIG_UNBLOCK, &wanted, NULL);
}

static void dispatch_signals(Thread *thread) {
    unblock_signals();
    for (;;) {
        turn_await_outside(thread, await_arrival, NULL);
        int number = (int)RECORDED(EVENT_SIGNAL, take_pending());
        HANDLE_SCOPE(thread);
        if (number != SIGQUIT) {
            call_library(thread, UPCALL_DISPATCH_SIGNAL, number);
        } else if (RECORDED(EVENT_VALUE, attach_is_requested())) {
            attach_start(thread);
        } else if (!is_in_replay()) {
            thread_dump_print(thread);
        }
        exception_take(thread);
    }
}

/* Under -Xrs no signal can ask for the attach listener, so it starts at once. */
bool signals_start(Thread *thread) {
    if (options.reduced_signals) {
        return attach_start(thread);
    }
    return thread_start_system(thread, "Signal Dispatcher", dispatch_signals) &&
           (!options.attach_listener_at_start || attach_start(thread));
}

static bool asks_to_end(int number) {
    return number == SIGHUP || number == SIGINT || number == SIGTERM;
}

static bool is_ignored(int number) {
    struct sigaction action;
    return sigaction(number, NULL, &action) == 0 && action.sa_handler == SIG_IGN;
}

JNIEXPORT SignalHandler JVM_RegisterSignal(jint number, SignalHandler handler) {
    if (number == SIGFPE || number == SIGILL || number == SIGSEGV || number == SIGQUIT ||
        (asks_to_end(number) && options.reduced_signals)) {
        return RESERVED;
    }
    if (asks_to_end(number) && is_ignored(number)) {
        return SIG_IGN; /* as under nohup */
    }
    SignalHandler before = install(number, handler == JAVA_HANDLER ? count_signal : handler);
    return before == count_signal ? JAVA_HANDLER : before;
}

JNIEXPORT jboolean JVM_RaiseSignal(jint number) {
    if (options.reduced_signals ? asks_to_end(number) || number == SIGQUIT
                                : asks_to_end(number) && is_ignored(number)) {
        return false;
    }
    raise(number);
    return true;
}

JNIEXPORT jint JVM_FindSignal(const char *name) {
    name += strncmp(name, "SIG", 3) == 0 ? 3 : 0;
    for (int number = 1; number < NSIG; number++) {
        const char *known_name = sigabbrev_np(number);
        if (known_name && same_text(name, known_name)) {
            return number;
        }
    }
    return same_text(name, "IO") ? SIGIO : -1;
}
