#include "debugger/repl/recorder.h"

#include <sys/random.h>
#include <sys/stat.h>
#include <unistd.h>

#include "debugger/control/recorded_run.h"
#include "debugger/control/recordings.h"
#include "debugger/control/source_program.h"
#include "debugger/repl/invocation.h"
#include "debugger/support/interrupt.h"
#include "protocol/recording/latest.h"

/* Without --timeout, a run hangs if it takes this many times as long as any that has passed, and
   longer than the least limit. Chaos starves threads, so healthy runs differ widely. */
enum { HANG_FACTOR = 20 };
#define LEAST_TIME_LIMIT (30 * NANOSECONDS)

/* How often a log, as opposed to a terminal, is told of the progress. */
#define PROGRESS_INTERVAL (10 * NANOSECONDS)

/* Of a run's output, which is held back until it is known to have failed. */
enum { MOST_OUTPUT_HELD = 16 << 20 };

typedef struct HeldOutput {
    const char *stream;
    const char *bytes;
    size_t length;
} HeldOutput;

typedef struct Recorder {
    const Options *options;
    Program program;
    View view;
    TemporaryFolder folder; /* takes the recordings, if vdb is to choose among them */
    int64_t runs;           /* that have ended */
    uint64_t started_at;
    uint64_t reported_at;
    uint64_t longest_pass;
    VECTOR(HeldOutput) output; /* of the present run, in its scratch scope */
    size_t output_size;
} Recorder;

static bool repeats(const Recorder *recorder) {
    return recorder->options->given[OPTION_UNTIL_FAILURE];
}

/* ---- Output ---- */

static void hold_output(void *context, const char *stream, const char *text, size_t length) {
    Recorder *recorder = context;
    recorder->output_size += length;
    if (recorder->output_size <= MOST_OUTPUT_HELD) {
        SCRATCH_PUSH(&recorder->output,
                     (HeldOutput){stream, arena_copy(scratch(), text, length), length});
    }
}

static void pass_output(void *context, const char *stream, const char *text, size_t length) {
    AUTO_JSON cJSON *event = cJSON_CreateObject();
    put_output_event(event, stream, text, length);
    view_event(&((Recorder *)context)->view, event);
}

/* The bytes are the program's own, as in a run whose output is not held. */
static void release_output(Recorder *recorder) {
    view_status(&recorder->view, NULL);
    VECTOR_EACH (held, &recorder->output) {
        if (recorder->view.json) {
            pass_output(recorder, held->stream, held->bytes, held->length);
        } else {
            fwrite(held->bytes, 1, held->length,
                   same_text(held->stream, "stderr") ? stderr : stdout);
            fflush(stdout);
        }
    }
    const HeldOutput *last = recorder->output.count > 0 ? &VECTOR_LAST(&recorder->output) : NULL;
    if (last && last->bytes[last->length - 1] != '\n' && !recorder->view.json) {
        fputc('\n', stderr);
    }
}

static void report_progress(Recorder *recorder) {
    uint64_t now = monotonic_nanoseconds();
    const char *status = scratch_format("%s passed in %d s.", counted(recorder->runs, "run"),
                                        (int)((now - recorder->started_at) / NANOSECONDS));
    if (isatty(STDERR_FILENO)) {
        view_status(&recorder->view, scratch_format("%s Ctrl-C stops.", status));
    } else if (now - recorder->reported_at >= PROGRESS_INTERVAL) {
        fprintf(stderr, "%s\n", status);
        recorder->reported_at = now;
    }
}

/* ---- One run ---- */

static uint64_t time_limit(const Recorder *recorder) {
    if (recorder->options->timeout > 0) {
        return (uint64_t)(recorder->options->timeout * NANOSECONDS);
    }
    return recorder->runs > 0 ? LARGER(HANG_FACTOR * recorder->longest_pass, LEAST_TIME_LIMIT) : 0;
}

/* Each run must get the same input, and only a file can be read again. */
static const char *repeatable_input(void) {
    struct stat status;
    return fstat(STDIN_FILENO, &status) == 0 && S_ISREG(status.st_mode) ? "/proc/self/fd/0"
                                                                        : "/dev/null";
}

/* The VM would pass over a name that is taken in the same way, but not say so. */
static const char *untaken_name(const char *wanted) {
    const char *name = wanted;
    struct stat status;
    for (int number = 1; !is_directory(wanted) && lstat(name, &status) == 0; number++) {
        name = scratch_format("%s.%d", wanted, number);
    }
    return name;
}

static RecordingPlan plan_run(Recorder *recorder, int64_t seed) {
    const char *const *given = recorder->options->given;
    const char *folder = recorder->folder.path;
    return (RecordingPlan){
        .path = folder ? scratch_format("%s/run/", folder) : untaken_name(given[OPTION_RECORD]),
        .is_temporary = folder != NULL,
        .has_chaos = given[OPTION_CHAOS] || repeats(recorder),
        .seed = seed,
        .ends_at_deadlock = repeats(recorder),
        .time_limit = time_limit(recorder),
        .input = repeats(recorder) ? repeatable_input() : NULL,
        .sink = repeats(recorder)     ? hold_output
                : recorder->view.json ? pass_output
                                      : NULL,
        .context = recorder,
    };
}

static void describe_run(cJSON *result, const RecordingPlan *plan, const RecordedRun *run) {
    put_flag(result, "failed", recorded_run_has_failed(run));
    put_integer(result, "exit_code", exit_code_of(run->status));
    if (run->timed_out) {
        put_integer(result, "time_limit", (int64_t)((plan->time_limit - 1) / NANOSECONDS + 1));
    }
    if (plan->has_chaos) {
        put_integer(result, "seed", plan->seed);
    }
    cJSON *tests = put_list(result, "failed_tests");
    VECTOR_EACH (test, &run->failed_tests) {
        append_text(tests, *test);
    }
}

/* The likeliest to hold the failure gets the name that was asked for. */
static void keep_recordings(Recorder *recorder, WordList recordings, cJSON *names) {
    VECTOR_EACH (path, &recordings) {
        const char *name;
        if (!TRY(name = recording_keep(*path, recorder->options->given[OPTION_RECORD]))) {
            temporary_folder_leave(&recorder->folder);
            fail("%s The recording stays in %s.", scratch_text(last_failure()->message), *path);
        }
        append_text(names, name);
    }
    recording_note_latest(names->child->valuestring);
}

/* False if it has passed, and another is to follow. */
static bool record_one(Recorder *recorder, int64_t seed, cJSON *result) {
    RecordingPlan plan = plan_run(recorder, seed);
    recorder->output = (typeof(recorder->output)){0};
    recorder->output_size = 0;
    RecordedRun run = recorded_run(&recorder->program, &plan);
    if (repeats(recorder) && interrupt_pending()) {
        return true;
    }
    recorder->runs++;
    WordList recordings = {0};
    if (recorder->folder.path) {
        recordings = recordings_in(plan.path, run.failed_tests);
    }
    if (recorder->folder.path && recordings.count == 0) {
        release_output(recorder);
        fail("The command ended with status %d, and ran no JVM that could be recorded.",
             exit_code_of(run.status));
    }
    if (repeats(recorder) && !recorded_run_has_failed(&run)) {
        directory_remove(plan.path);
        recorder->longest_pass = LARGER(recorder->longest_pass, run.duration);
        return false;
    }
    release_output(recorder);
    describe_run(result, &plan, &run);
    if (recorder->output_size > MOST_OUTPUT_HELD) {
        put_flag(result, "output_cut", true);
    }
    if (recordings.count > 0) {
        keep_recordings(recorder, recordings, put_list(result, "recordings"));
    } else if (!same_text(plan.path, recorder->options->given[OPTION_RECORD])) {
        append_text(put_list(result, "recordings"), plan.path);
    }
    return true;
}

/* ---- All runs ---- */

static int64_t first_seed(const Options *options) {
    enum { RANDOM_SEEDS = 1000000000 };
    uint32_t random = 0;
    getentropy(&random, sizeof random);
    return options->given[OPTION_SEED] ? options->seed : random % RANDOM_SEEDS;
}

static int record(Recorder *recorder) {
    const Options *options = recorder->options;
    Program *program = &recorder->program;
    (options->given[OPTION_EXEC] ? program_from_tool
                                 : program_from_java_arguments)(program, options->program);
    recording_check_destination(options->given[OPTION_RECORD]);
    if (repeats(recorder) || program->kind == PROGRAM_TOOL) {
        temporary_folder_make(&recorder->folder);
    }
    program_compile(program);
    recorder->started_at = recorder->reported_at = monotonic_nanoseconds();
    cJSON *result = result_new();
    if (is_file(options->given[OPTION_RECORD])) {
        put_string(result, "taken", options->given[OPTION_RECORD]);
    }
    int64_t seed = first_seed(options);
    for (bool is_over = false; !is_over;) {
        ScratchScope scope = scratch_open();
        if (repeats(recorder)) {
            report_progress(recorder);
        }
        is_over = record_one(recorder, seed++, result) || recorder->runs == options->most_runs;
        scratch_close(scope);
    }
    if (repeats(recorder)) {
        put_integer(result, "runs", recorder->runs);
    }
    view_summary(&recorder->view, "--record", show_recorded_runs, result);
    int status = (int)number_of(result, "exit_code");
    return status == 0 && (flag_of(result, "failed") || interrupt_pending()) ? EXIT_FAILURE
                                                                             : status;
}

int recorder_run(const Options *options) {
    Recorder recorder = {.options = options};
    view_choose_form(&recorder.view, options->given[OPTION_JSON], false);
    int status;
    if (!TRY(status = record(&recorder))) {
        view_failure(&recorder.view, NULL, "vdb", last_failure());
        status = EXIT_USAGE;
    }
    temporary_folder_remove(&recorder.folder);
    program_free(&recorder.program);
    return status;
}
