#include "debugger/control/recorded_run.h"

#include <inttypes.h>
#include <signal.h>
#include <time.h>

#include "debugger/control/build_tool.h"
#include "debugger/control/test_reports.h"
#include "debugger/support/files.h"
#include "debugger/support/interrupt.h"

/* How long a program has for its shutdown hooks after Ctrl-C, before it is killed. */
#define SHUTDOWN_TIME (5 * NANOSECONDS)

WordList recording_options(const RecordingPlan *plan) {
    WordList options = {0};
    SCRATCH_PUSH(&options, scratch_format("-XX:Record=%s", plan->path));
    if (plan->is_temporary) {
        PUSH_WORDS(&options, "-XX:-RecordAsLast");
    }
    if (plan->has_chaos) {
        PUSH_WORDS(&options, "-XX:+RecordChaos",
                   scratch_format("-XX:RecordSeed=%" PRId64, plan->seed));
    }
    if (plan->ends_at_deadlock) {
        PUSH_WORDS(&options, "-XX:+ExitOnDeadlock");
    }
    return options;
}

/* Passes its input and output on. False if the deadline (or zero) comes first, or, if it
   `heeds_interrupts`, an interrupt. */
static bool await_end(Process *process, uint64_t deadline, bool heeds_interrupts) {
    while (!process_has_ended(process)) {
        if ((heeds_interrupts && interrupt_pending()) ||
            (deadline && monotonic_nanoseconds() >= deadline)) {
            return false;
        }
        struct pollfd entries[PROCESS_POLLED + 1];
        process_list_descriptors(process, true, entries);
        entries[PROCESS_POLLED] = (struct pollfd){interrupt_descriptor(), POLLIN, 0};
        if (poll(entries, COUNT_OF(entries), milliseconds_until(deadline)) > 0) {
            process_serve(process, entries);
            interrupt_drain();
        }
    }
    return true;
}

/* Files are stamped by this clock, which lags behind the precise one. */
static int64_t file_time_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_REALTIME_COARSE, &now);
    return now.tv_sec * NANOSECONDS + now.tv_nsec;
}

/* A run that takes too long is killed outright, so that its recording ends where it hung, and not
   in its shutdown. */
RecordedRun recorded_run(const Program *program, const RecordingPlan *plan) {
    ProcessPlan launch = program_plan(program, NULL, recording_options(plan));
    launch.input = plan->input;
    launch.sink = plan->sink;
    launch.context = plan->context;
    int64_t started_at = file_time_now();
    uint64_t start = monotonic_nanoseconds();
    Process process;
    process_start(&process, &launch);
    RecordedRun run = {0};
    if (!await_end(&process, plan->time_limit ? start + plan->time_limit : 0, true)) {
        run.timed_out = !interrupt_pending();
        if (interrupt_pending()) {
            kill(-process.pid, interrupt_pending() == INTERRUPT_KEYBOARD ? SIGINT : SIGTERM);
            await_end(&process, monotonic_nanoseconds() + SHUTDOWN_TIME, false);
        }
    }
    process_finish(&process);
    run.status = process.status;
    run.duration = monotonic_nanoseconds() - start;
    if (build_tool_project(program)) {
        run.failed_tests = test_reports_failures(build_tool_project(program), started_at);
    }
    return run;
}

bool recorded_run_has_failed(const RecordedRun *run) {
    return run->status != 0 || run->timed_out || run->failed_tests.count > 0;
}
