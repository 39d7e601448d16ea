#include "vm/start/recording.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "protocol/recording/latest.h"
#include "protocol/support/escape.h"
#include "protocol/support/private_file.h"
#include "vm/classfile/attributes.h"
#include "vm/core/names.h"
#include "vm/interp/timing.h"
#include "vm/link/intrinsics.h"
#include "vm/options/options.h"
#include "vm/outside/events.h"
#include "vm/outside/hooks.h"
#include "vm/outside/output.h"
#include "vm/outside/outside.h"
#include "vm/start/settings.h"
#include "vm/threads/memory_fault.h"
#include "vm/threads/turn.h"
#include "vm/threads/walker.h"

/* Native code may call exit too, and so may a child that it has forked. */
static void note_exit(int status, void *recorder) {
    if (getpid() == (intptr_t)recorder) {
        record_exit_status(status);
    }
}

static int open_recording(PrivateFile *file) {
    AUTO_FREE char *path = options_expand_pid(options.record_path);
    int error = private_file_create(file, path, RECORDING_SUFFIX);
    if (!error && !record_open(file->descriptor, options.record_limit)) {
        error = errno;
    }
    return error ? error : private_file_publish(file);
}

/* The order of a hash map's entries is one more thing that a flaky test may depend on. */
static void seed_chaos(void) {
    if (!options_setting("RecordSeed")) {
        options.record_seed = arc4random();
    }
    outside_shared_hashes = (HashSequence)options.record_seed;
    turn_seed_chaos(options.record_seed);
}

static bool start_recording(void) {
    static PrivateFile file;
    int error = open_recording(&file);
    if (error) {
        fprintf(stderr, "vitro: cannot record to %s: %s\n", file.name, strerror(error));
        private_file_close(&file);
        return false;
    }
    private_file_drop_temporary(&file);
    if (options.record_as_last) {
        recording_note_latest(file.name);
    }
    record_file_name = file.name;
    run_mode = RUN_RECORDING;
    if (options.record_chaos) {
        seed_chaos();
    }
    on_exit(note_exit, (void *)(intptr_t)getpid());
    settings_record();
    atomic_methods_settle();
    return true;
}

/* What the VM itself would write, open or start on the program's behalf. */
static void keep_replay_inside(void) {
    options.record_path = NULL;
    options.perf_data = false;
    options.dump_on = "none";
    options.heap_dump_on_out_of_memory = false;
    options.on_out_of_memory = (UserCommands){0};
    options.boot_class_path = NULL;
    options.patches.count = 0;
}

static bool start_replay(void) {
    static Arena arena;
    static Settings settings;
    const char *fault = replay_open(options.replay_path, &arena, &settings);
    if (!fault && !settings_restore(&settings)) {
        fault = "its settings are damaged";
    }
    if (fault) {
        fprintf(stderr, "vitro: cannot replay %s: %s\n", options.replay_path, fault);
        return false;
    }
    run_mode = RUN_REPLAYING;
    keep_replay_inside();
    replay_set_ring(EVENT_STACK_OVERFLOW, timing_replay_overflow);
    replay_set_ring(EVENT_MEMORY_FAULT, memory_fault_replay);
    replay_set_ring(EVENT_PREEMPTION, turn_replay_preemption);
    replay_start();
    atomic_methods_settle();
    return true;
}

bool recording_start(void) {
    if (options.replay_path || !options.record_path) {
        record_drop_notices();
    }
    return options.replay_path ? start_replay() : !options.record_path || start_recording();
}

void recording_finish(void) {
    if (is_recording()) {
        record_finish();
    } else if (is_replaying()) {
        replay_finish();
    }
}

/* Compiled code may have come here by a leaf call, beneath which its frames cannot be walked. */
void recording_describe_place(Buffer *text) {
    enum { MOST_FRAMES = 8 };
    Thread *thread = current_thread;
    if (!thread || !thread->frame || thread->frame->kind == FRAME_COMPILED) {
        return;
    }
    AUTO_RELEASE Arena arena = {0};
    unsigned count = 0;
    EACH_FRAME (frame, thread) {
        if (count++ == MOST_FRAMES) {
            break;
        }
        const char *name = arena_format(&arena, "%s.%s", class_name(&arena, frame.method->holder),
                                        frame.method->name->text);
        buffer_append_text(text, "\n\tat ");
        escape_text(text, name, strlen(name), "");
        if (frame.body) {
            buffer_format(text, " @%d, line %d", frame.bci,
                          body_line_at(frame.body, LARGER(frame.bci, 0)));
        }
    }
}
