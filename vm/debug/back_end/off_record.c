#include "vm/debug/back_end/off_record.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

#include "vm/debug/back_end/copies.h"
#include "vm/debug/back_end/link.h"
#include "vm/debug/back_end/run.h"
#include "vm/debug/connection.h"
#include "vm/debug/invoke.h"
#include "vm/heap/births.h"
#include "vm/jdk/stand_ins.h"
#include "vm/library/thread_fields.h"
#include "vm/outside/output.h"
#include "vm/runtime/exception.h"
#include "vm/threads/safepoint.h"
#include "vm/threads/turn.h"

enum {
    /* A condition that takes longer is surely in a loop, which nobody could interrupt. */
    EXPERIMENT_SECONDS = 10,
    /* A wait that still comes back after so many errors is one that no error ends. */
    MOST_FRUITLESS_WAITS = 1000,
    EXPERIMENT_BIRTH_RANGE = MOST_BIRTH_RANGES - 1,
};

/* The context that is halted on behalf of all, once a call has run on another than the first. */
static Thread *host;
static unsigned fruitless_waits;

/* Ends the wait as a debugger's Stop does. */
static void refuse_wait(Thread *thread) {
    if (++fruitless_waits > MOST_FRUITLESS_WAITS) {
        _exit(EXIT_FAILURE);
    }
    throw_new(thread, "java/lang/InternalError",
              "the call would wait for another thread, and none can run in the past");
    thread_request_throw(thread, exception_take(thread));
    *thread_object_interrupt_flag(thread->platform->object) = true;
}

static void leave_record(unsigned birth_range) {
    for (Alarm alarm = 0; alarm < ALARM_COUNT; alarm++) {
        clock_clear_alarm(alarm);
    }
    births_leave_history(birth_range);
    turn_leave_record(refuse_wait);
    stand_ins_install(current_thread);
}

bool off_record_is_needed(void) {
    return is_back_end() && run_mode != RUN_OFF_THE_RECORD;
}

JdwpError off_record_serve(Command *command) {
    unsigned range = (unsigned)jdwp_read_int(&command->in);
    if (!range || range >= MOST_BIRTH_RANGES || !is_replaying()) {
        return JDWP_ERROR_ILLEGAL_ARGUMENT;
    }
    if (!(host = run_standing_thread())) {
        return JDWP_ERROR_THREAD_NOT_SUSPENDED;
    }
    run_cancel();
    leave_record(range);
    return JDWP_OK;
}

/* ---- Calls ---- */

/* The guest halts here after its call, as the host of the next. If it is resumed instead, it has no
   frames of C to go back to, so it waits for good. */
static void serve_calls(Thread *guest, UNUSED void *argument) {
    for (;;) {
        invoke_serve(threads_record(guest));
        pause();
    }
}

static void visit(Thread *self, void *guest) {
    turn_visit(self, guest, serve_calls, NULL);
}

bool off_record_can_lend_turn(const DebugThread *record) {
    const Thread *thread = record->thread;
    return run_mode == RUN_OFF_THE_RECORD && thread != host && record->suspensions &&
           thread->carrier && thread->carrier->running == thread;
}

void off_record_lend_turn(DebugThread *record) {
    fruitless_waits = 0;
    if (record->thread != host) {
        thread_send_errand(host, visit, record->thread);
        host = record->thread;
    }
}

/* ---- Experiments ---- */

static void mute(UNUSED OutputStream stream, UNUSED Bytes bytes) {
}

static _Noreturn void conduct(Thread *thread, Experiment *experiment, void *argument, int pipe) {
    debug_unlock(thread);
    signal(SIGALRM, SIG_DFL);
    alarm(EXPERIMENT_SECONDS);
    leave_record(EXPERIMENT_BIRTH_RANGE);
    output_listener = mute;
    thread->is_in_debugger_call = true;
    Buffer findings = {0};
    experiment(argument, &findings);
    FILE *stream = fdopen(pipe, "w");
    fwrite(buffer_text(&findings), 1, findings.length + 1, stream);
    _exit(fclose(stream));
}

/* The findings end with a NUL, so that none are told from empty ones. */
static bool read_findings(int pipe, Buffer *out) {
    char chunk[4096];
    for (ssize_t size; (size = TEMP_FAILURE_RETRY(read(pipe, chunk, sizeof chunk))) > 0;) {
        buffer_append(out, chunk, (size_t)size);
    }
    bool is_whole = out->length && !out->bytes[out->length - 1];
    buffer_truncate(out, is_whole ? out->length - 1 : 0);
    if (!is_whole) {
        buffer_format(out, "its calls did not end within %d seconds, or waited for another thread",
                      EXPERIMENT_SECONDS);
    }
    return is_whole;
}

bool off_record_try(Thread *thread, Experiment *experiment, void *argument, Buffer *out) {
    int ends[2] = {-1, -1};
    debug_lock(thread);
    pid_t pid = pipe2(ends, O_CLOEXEC) ? -1 : copies_fork_briefly(thread);
    if (pid == 0) {
        conduct(thread, experiment, argument, ends[1]);
    } else if (pid < 0) {
        buffer_format(out, "cannot copy the program to make its calls: %s", strerror(errno));
    }
    debug_unlock(thread);
    close(ends[1]);
    thread_leave(thread, THREAD_BLOCKED);
    bool has_findings = pid > 0 && read_findings(ends[0], out);
    if (pid > 0 && is_recording()) {
        TEMP_FAILURE_RETRY(waitpid(pid, NULL, 0));
    }
    thread_enter(thread);
    close(ends[0]);
    return has_findings;
}
