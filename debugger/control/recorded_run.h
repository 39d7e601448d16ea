/* One run of a program that is recorded with no debugger attached, as `vdb --record` makes them. */
#pragma once

#include "debugger/control/program.h"

typedef struct RecordingPlan {
    const char *path; /* as -XX:Record takes it */
    bool is_temporary;
    bool has_chaos;
    int64_t seed;
    bool ends_at_deadlock;
    uint64_t time_limit; /* in nanoseconds, or zero */
    const char *input;   /* these three are as in a ProcessPlan */
    OutputSink *sink;
    void *context;
} RecordingPlan;

typedef struct RecordedRun {
    int status; /* as waitpid gives it */
    bool timed_out;
    uint64_t duration;     /* in nanoseconds */
    WordList failed_tests; /* that a build tool has reported */
} RecordedRun;

/* Vitro's, for the first five members of a plan. */
WordList recording_options(const RecordingPlan *plan);
/* Returns once the program has ended. An interrupt is passed on to it, and stays pending. */
RecordedRun recorded_run(const Program *program, const RecordingPlan *plan);
bool recorded_run_has_failed(const RecordedRun *run);
