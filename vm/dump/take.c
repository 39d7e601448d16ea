#include "vm/dump/take.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/sendfile.h>
#include <unistd.h>

#include "protocol/dump/folder.h"
#include "protocol/support/escape.h"
#include "vm/debug/ids.h"
#include "vm/debug/live.h"
#include "vm/dump/dump.h"
#include "vm/dump/report.h"
#include "vm/dump/scan.h"
#include "vm/library/known.h"
#include "vm/options/options.h"
#include "vm/outside/events.h"
#include "vm/threads/safepoint.h"

static atomic_bool has_failed;

static const DumpScanner scanner = {scan_frames, scan_ahead, scan_fields, scan_elements};

/* Returns 0 or an errno. */
static int capture(Thread *thread, Handle exception, int file, char **report) {
    safepoint_begin(thread);
    Target *target = live_snapshot_begin(thread);
    DumpRequest request = {target, ids_of_object(thread->object), ids_of_object(*exception),
                           scanner, options.dump_full_heap};
    int error = file == NO_FILE ? 0 : dump_write(&request, file);
    if (object_class(*exception) == known.StackOverflowError) {
        *report = report_overflow(target, request.thread);
    }
    live_snapshot_end();
    safepoint_end(thread);
    return error;
}

const char *take_class_name(const Class *class) {
    const char *slash = strrchr(class->name->text, '/');
    return slash ? slash + 1 : class->name->text;
}

void take_say(const char *format, ...) {
    AUTO_BUFFER Buffer message = {0};
    AUTO_BUFFER Buffer line = {0};
    va_list arguments;
    va_start(arguments, format);
    buffer_format_list(&message, format, arguments);
    va_end(arguments);
    escape_text(&line, message.bytes, message.length, "");
    print_recorded(STANDARD_ERROR, "vitro: %s\n", line.bytes);
}

void take_say_failure(const Class *thrown, const char *place, int error) {
    if (!atomic_exchange(&has_failed, true)) {
        take_say("cannot write a dump of the %s to %s: %s", take_class_name(thrown), place,
                 strerror(error));
    }
}

bool take_has_failed(void) {
    return has_failed;
}

static void say_removed(const char *path) {
    take_say("removed the old dump %s, to keep its folder's size in bounds", path);
}

/* `path` is as -XX:DumpPath takes it, or NULL for the default folder. Returns 0 or an errno. */
static int dump_file_create(PrivateFile *file, const char *path) {
    AUTO_FREE char *folder = path ? NULL : dump_folder();
    if (!path && !folder) {
        *file = (PrivateFile){-1, format_string("the home folder")};
        return ENOENT;
    }
    AUTO_FREE char *place = path ? options_expand_pid(path) : format_string("%s/", folder);
    return private_file_create(file, place, DUMP_SUFFIX);
}

static void make_room(const PrivateFile *file, const char *asked_path) {
    if (!asked_path) {
        dump_folder_prune(file->name, say_removed);
    }
}

/* Gives the file's name, or NULL. */
static char *publish(PrivateFile *file, int error, const Class *thrown) {
    error = error ? error : private_file_publish(file);
    char *path = error ? NULL : format_string("%s", file->name);
    if (path) {
        take_say("%s dumped to %s", take_class_name(thrown), path);
        make_room(file, options.dump_path);
    } else {
        take_say_failure(thrown, file->name, error);
    }
    private_file_close(file);
    return path;
}

Dump take_to_file(Thread *thread, Handle exception) {
    Dump dump = NO_DUMP;
    PrivateFile file;
    int error = dump_file_create(&file, options.dump_path);
    int write_error = capture(thread, exception, error ? NO_FILE : file.descriptor, &dump.report);
    dump.path = publish(&file, error ? error : write_error, object_class(*exception));
    return dump;
}

Dump take_to_memory(Thread *thread, Handle exception) {
    Dump dump = {.in_memory = memfd_create("vitro-dump", MFD_CLOEXEC)};
    dump.error = dump.in_memory == NO_FILE ? errno : 0;
    int write_error = capture(thread, exception, dump.in_memory, &dump.report);
    if (write_error) {
        close(dump.in_memory);
        dump.in_memory = NO_FILE;
        dump.error = write_error;
    }
    return dump;
}

/* Returns 0 or an errno. */
static int copy_whole(int to, int from) {
    off_t offset = 0;
    ssize_t count;
    do {
        count = TEMP_FAILURE_RETRY(sendfile(to, from, &offset, GIB));
    } while (count > 0);
    return count < 0 ? errno : 0;
}

Dump take_from_memory(Dump dump, const Class *thrown) {
    if (dump.error) {
        take_say_failure(thrown, "memory", dump.error);
        return dump;
    }
    PrivateFile file;
    int error = dump_file_create(&file, options.dump_path);
    dump.path = publish(&file, error ? error : copy_whole(file.descriptor, dump.in_memory), thrown);
    close(dump.in_memory);
    dump.in_memory = NO_FILE;
    return dump;
}

void dump_release(Dump *dump) {
    if (dump->in_memory != NO_FILE) {
        close(dump->in_memory);
    }
    free(dump->path);
    free(dump->report);
}

/* The exception that the thread is throwing, if it is a running thread and is throwing one. */
static JdwpId pending_exception(JdwpId thread) {
    DebugThread *record = NULL;
    threads_find(thread, &record);
    return record ? ids_of_object(record->thread->exception) : 0;
}

JdwpError dump_on_request(TargetCall *call, const char *path, JdwpId thread, bool full_heap,
                          const char **out) {
    PrivateFile file;
    int error = dump_file_create(&file, path);
    if (!error) {
        safepoint_begin(current_thread);
        Target *target = live_snapshot_begin(current_thread);
        DumpRequest request = {target, thread, pending_exception(thread), scanner,
                               full_heap || options.dump_full_heap};
        error = dump_write(&request, file.descriptor);
        live_snapshot_end();
        safepoint_end(current_thread);
    }
    error = error ? error : private_file_publish(&file);
    if (error) {
        buffer_format(&call->detail, "%s: %s", file.name, strerror(error));
    } else {
        make_room(&file, path);
    }
    *out = arena_format(call->arena, "%s", file.name);
    private_file_close(&file);
    return error ? JDWP_ERROR_FILE_FAILED : JDWP_OK;
}
