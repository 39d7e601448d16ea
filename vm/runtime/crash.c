#include "vm/runtime/crash.h"

#include <execinfo.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "vm/classfile/attributes.h"
#include "vm/jit/jit.h"
#include "vm/runtime/memory_fault.h"
#include "vm/runtime/walker.h"

enum { MOST_FRAMES = 64, PATIENCE_SECONDS = 20 };

static const int fatal_signals[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT};
static _Atomic int reporter; /* the id of the thread that crashed first */
static int first_signal;

static void die(UNUSED int number) {
    signal(first_signal, SIG_DFL);
    raise(first_signal);
}

static void print_native_trace(void) {
    void *addresses[MOST_FRAMES];
    dprintf(STDERR_FILENO, "Native frames:\n");
    backtrace_symbols_fd(addresses, backtrace(addresses, MOST_FRAMES), STDERR_FILENO);
}

static void print_java_frames(Thread *thread, const void *context) {
    dprintf(STDERR_FILENO, "Java frames:\n");
    const Method *crashed = jit_skip_crashed_frame(thread, context);
    if (crashed) {
        dprintf(STDERR_FILENO, "  %s.%s%s or a method inlined in it, between safepoints\n",
                crashed->holder->name->text, crashed->name->text, crashed->descriptor->text);
    }
    unsigned count = 0;
    EACH_FRAME (frame, thread) {
        if (count++ == MOST_FRAMES) {
            dprintf(STDERR_FILENO, "  ...\n");
            break;
        }
        const Method *method = frame.method;
        dprintf(STDERR_FILENO, "  %s.%s%s", method->holder->name->text, method->name->text,
                method->descriptor->text);
        if (frame.body) {
            dprintf(STDERR_FILENO, " @%d, line %d%s\n", frame.bci,
                    body_line_at(frame.body, LARGER(frame.bci, 0)),
                    frame.tier == TIER_INTERPRETED ? "" : ", compiled");
        } else {
            dprintf(STDERR_FILENO, ", native\n");
        }
    }
}

/* The report reads damaged state and takes libc's locks, so it may itself fault or hang. Either
   way the process still dies by the first signal. */
static void on_crash(int number, siginfo_t *details, void *context) {
    if (memory_fault_absorb(details, context)) {
        return;
    }
    int nobody = 0;
    if (!atomic_compare_exchange_strong(&reporter, &nobody, gettid())) {
        while (reporter != gettid()) {
            pause();
        }
        die(number);
    }
    first_signal = number;
    signal(SIGALRM, die);
    alarm(PATIENCE_SECONDS);
    dprintf(STDERR_FILENO, "\nVitro " VITRO_VERSION " crashed: SIG%s in process %d",
            sigabbrev_np(number), getpid());
    dprintf(STDERR_FILENO, details->si_code > 0 ? ", at address %p\n" : "\n", details->si_addr);
    print_native_trace();
    if (current_thread) {
        print_java_frames(current_thread, context);
    }
    die(number);
}

void crash_handler_install(void) {
    static char spare_stack[128 * KIB];
    stack_t existing;
    if (sigaltstack(NULL, &existing) == 0 && existing.ss_flags & SS_DISABLE) {
        sigaltstack(&(stack_t){.ss_sp = spare_stack, .ss_size = sizeof spare_stack}, NULL);
    }
    struct sigaction action = {.sa_sigaction = on_crash,
                               .sa_flags = SA_SIGINFO | SA_ONSTACK | SA_NODEFER};
    for (size_t i = 0; i < COUNT_OF(fatal_signals); i++) {
        sigaction(fatal_signals[i], &action, NULL);
    }
}
