#include "vm/start/crash.h"

#include <execinfo.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

#include "vm/classfile/attributes.h"
#include "vm/host/native_trace.h"
#include "vm/host/signal_chain.h"
#include "vm/jit/jit.h"
#include "vm/options/options.h"
#include "vm/threads/memory_fault.h"
#include "vm/threads/walker.h"

enum { MOST_FRAMES = 64, HANDLER_FRAMES = 2, PATIENCE_SECONDS = 20 };

typedef struct Crash {
    const siginfo_t *details;
    void *addresses[MOST_FRAMES];
    int address_count;
    const Method *compiled; /* the method whose code crashed, if any */
} Crash;

static const int fatal_signals[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT};
static _Atomic int reporter; /* the id of the thread that crashed first */
static int first_signal;

static void die(UNUSED int number) {
    if (!options.core_dump) {
        setrlimit(RLIMIT_CORE, &(struct rlimit){0});
    }
    signal(first_signal, SIG_DFL);
    raise(first_signal);
}

static void print_java_frames(int output, Thread *thread) {
    unsigned count = 0;
    EACH_FRAME (frame, thread) {
        if (count++ == MOST_FRAMES) {
            dprintf(output, "  ...\n");
            break;
        }
        const Method *method = frame.method;
        dprintf(output, "  %s.%s%s", method->holder->name->text, method->name->text,
                method->descriptor->text);
        if (frame.body) {
            dprintf(output, " @%d, line %d%s\n", frame.bci,
                    body_line_at(frame.body, LARGER(frame.bci, 0)),
                    frame.tier == TIER_INTERPRETED ? "" : ", compiled");
        } else {
            dprintf(output, ", native\n");
        }
    }
}

static void print_report(int output, const Crash *crash) {
    dprintf(output, "\nVitro " VITRO_VERSION " crashed: SIG%s in process %d, thread %d",
            sigabbrev_np(first_signal), getpid(), gettid());
    dprintf(output, crash->details->si_code > 0 ? ", at address %p\n" : "\n",
            crash->details->si_addr);
    dprintf(output, "Native frames:\n");
    native_trace_print(output, crash->addresses + HANDLER_FRAMES,
                       crash->address_count - HANDLER_FRAMES);
    if (!current_thread || current_thread->service) {
        dprintf(output, "This thread runs no Java code.\n");
        return;
    }
    dprintf(output, "Java frames:\n");
    const Method *method = crash->compiled;
    if (method) {
        dprintf(output, "  %s.%s%s or a method inlined in it, between safepoints\n",
                method->holder->name->text, method->name->text, method->descriptor->text);
    }
    print_java_frames(output, current_thread);
}

static void write_error_file(const Crash *crash) {
    int file =
        open(options.error_file, O_WRONLY | O_CREAT | O_APPEND | O_NOFOLLOW | O_CLOEXEC, 0600);
    if (file < 0) {
        dprintf(STDERR_FILENO, "Cannot write %s: %m\n", options.error_file);
        return;
    }
    print_report(file, crash);
    close(file);
}

/* The report reads damaged state and takes libc's locks, so it may itself fault or hang. Either
   way the user's commands run, and the process dies by the first signal. */
static void finish(int number) {
    static _Atomic bool finishing;
    alarm(0);
    if (!atomic_exchange(&finishing, true)) {
        user_commands_run(&options.on_error, STDERR_FILENO);
    }
    die(number);
}

static void on_crash(int number, siginfo_t *details, void *context) {
    if (memory_fault_absorb(details, context) ||
        (!reporter && signal_chain_call(number, details, context))) {
        return;
    }
    int nobody = 0;
    if (!atomic_compare_exchange_strong(&reporter, &nobody, gettid())) {
        while (reporter != gettid()) {
            pause();
        }
        finish(number);
    }
    first_signal = number;
    sigaction(SIGALRM, &(struct sigaction){.sa_handler = finish}, NULL);
    alarm(PATIENCE_SECONDS);
    Crash crash = {details};
    crash.address_count = backtrace(crash.addresses, MOST_FRAMES);
    crash.compiled = current_thread ? jit_skip_crashed_frame(current_thread, context) : NULL;
    print_report(STDERR_FILENO, &crash);
    if (options.error_file) {
        write_error_file(&crash);
    }
    finish(number);
}

/* The other threads run on during a report, and must not end the process as if all were well. */
static void await_death(void) {
    while (reporter) {
        pause();
    }
}

void crash_handler_install(void) {
    atexit(await_death);
    struct sigaction action = {.sa_sigaction = on_crash,
                               .sa_flags = SA_SIGINFO | SA_ONSTACK | SA_NODEFER};
    signal_chain_install(fatal_signals, COUNT_OF(fatal_signals), &action);
}
