#include "vm/start/recording.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

#include "protocol/support/private_file.h"
#include "vm/options/options.h"
#include "vm/outside/events.h"

static void record_exit(int status, UNUSED void *argument) {
    record_value(EVENT_EXIT, status);
    record_close(ENDING_CLOSED);
}

static bool start_recording(void) {
    static PrivateFile file;
    AUTO_FREE char *path = options_expand_pid(options.record_path);
    int error = private_file_create(&file, path, RECORDING_SUFFIX);
    error = error ? error : private_file_publish(&file);
    if (!error && !record_open(file.descriptor, file.name, options.record_limit)) {
        error = errno;
    }
    if (error) {
        fprintf(stderr, "Vitro: cannot record to %s: %s\n", file.name, strerror(error));
        return false;
    }
    run_mode = RUN_RECORDING;
    on_exit(record_exit, NULL);
    return true;
}

bool recording_start(void) {
    if (options.replay_path) {
        run_mode = RUN_REPLAYING;
        return replay_open(options.replay_path);
    }
    return !options.record_path || start_recording();
}
