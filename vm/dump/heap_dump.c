/* HotSpot's -XX:+HeapDumpOnOutOfMemoryError, with its file names and its messages. */

#include <inttypes.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "vm/debug/operations.h"
#include "vm/options/log.h"
#include "vm/options/options.h"
#include "vm/runtime/hooks.h"
#include "vm/threads/safepoint.h"

static char *choose_path(void) {
    const char *given = options.heap_dump_path ? options.heap_dump_path : "";
    struct stat status;
    if (*given && (stat(given, &status) != 0 || !S_ISDIR(status.st_mode))) {
        return format_string("%s", given);
    }
    bool needs_slash = *given && given[strlen(given) - 1] != '/';
    return format_string("%s%sjava_pid%d.hprof", given, needs_slash ? "/" : "", getpid());
}

static void write_heap(const char *message) {
    AUTO_FREE char *path = choose_path();
    AUTO_RELEASE Arena arena = {0};
    TargetCall call = {.arena = &arena};
    TargetTally written = {0};
    print_notice(stdout, "java.lang.OutOfMemoryError: %s\nDumping heap to %s ...\n", message, path);
    uint64_t start = monotonic_nanoseconds();
    if (live_heap_export(&call, path, true, &written) == JDWP_OK) {
        uint64_t milliseconds = (monotonic_nanoseconds() - start) / 1000000;
        print_notice(stdout,
                     "Heap dump file created [%" PRId64 " bytes in %" PRIu64 ".%03" PRIu64
                     " secs]\n",
                     written.bytes, milliseconds / 1000, milliseconds % 1000);
    } else {
        print_notice(stdout, "Unable to create %s\n", buffer_text(&call.detail));
    }
    buffer_free(&call.detail);
}

/* Another thread that runs out meanwhile waits here, so it cannot end the VM with half a file. */
void heap_dump_on_out_of_memory(Thread *thread, const char *message) {
    static atomic_bool is_done;
    if (!options.heap_dump_on_out_of_memory || is_done) {
        return;
    }
    safepoint_begin(thread);
    if (!is_done) {
        write_heap(message);
        is_done = true;
    }
    safepoint_end(thread);
}
