#include "debugger/control/recordings.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/sendfile.h>
#include <unistd.h>

#include "debugger/support/files.h"
#include "protocol/recording/latest.h"
#include "protocol/recording/settings.h"
#include "protocol/support/private_file.h"

const char *recording_find(const char *path) {
    if (!same_text(path, "last")) {
        return path;
    }
    const char *latest = scratch_own(recording_latest(), free);
    if (!latest) {
        fail("You have made no recording yet, or the latest one is gone.");
    }
    return latest;
}

static void close_reader(void *reader) {
    recording_reader_close(reader);
}

static RecordingReader *open_reader(const char *path) {
    const char *fault;
    RecordingReader *reader = recording_reader_open(path, &fault);
    if (!reader) {
        fail("Cannot replay %s: %s.", path, fault);
    }
    return scratch_own(reader, close_reader);
}

static const char *recorded_source(const Settings *settings) {
    VECTOR_EACH (setting, settings) {
        if (same_text(setting->key, "property") &&
            starts_with(setting->value, SOURCE_PROPERTY "=")) {
            return strchr(setting->value, '=') + 1;
        }
    }
    return NULL;
}

RecordedProgram recording_program(const char *path) {
    Settings settings = {0};
    const char *fault = settings_read_file(path, scratch(), &settings);
    if (fault) {
        fail("Cannot replay %s: %s.", path, fault);
    }
    const char *command = settings_find(&settings, SETTING_COMMAND) ?: "";
    const char *first = take_word(&command);
    RecordedProgram program = {*first, .source = recorded_source(&settings),
                               .jdk = settings_find(&settings, SETTING_JDK)};
    if (strstr(first, "/com.sun.tools.javac.launcher.")) {
        const char *file = take_word(&command);
        const char *name = after_last(file, '/');
        const char *folder = settings_find(&settings, SETTING_FOLDER) ?: ".";
        program.source = *file == '/' ? file : scratch_format("%s/%s", folder, file);
        program.main_class = scratch_copy(name, strcspn(name, "."));
    } else if (*first && !ends_with(first, ".jar")) {
        program.main_class = after_last(first, '/');
    }
    return program;
}

void recording_serve(const char *path, const char *address) {
    path = recording_find(path);
    recording_program(path);
    const char *vitro = path_installed("bin/vitro");
    execl(vitro, vitro, scratch_format("-XX:Replay=%s", path),
          scratch_format("-agentlib:jdwp=transport=dt_socket,server=y,address=%s", address), NULL);
    fail("Cannot start %s: %s.", vitro, strerror(errno));
}

/* ---- Choosing among a build tool's JVMs ---- */

/* A JVM that has run a test has read its class file, which names the class and the method. */
static bool has_run_test(const char *path, const char *test) {
    const char *title = scratch_copy(test, strcspn(test, "(["));
    const char *method = after_last(title, '.');
    const char *class = with_replaced(scratch_copy(title, LARGER(method - title, 1) - 1), '.', '/');
    RecordingReader *reader = open_reader(path);
    for (RecordedEvent event; recording_read(reader, &event);) {
        size_t size = event.fields.end - event.fields.next;
        if (memmem(event.fields.next, size, class, strlen(class)) &&
            memmem(event.fields.next, size, method, strlen(method))) {
            return true;
        }
    }
    return false;
}

static bool has_exited_normally(const char *path) {
    RecordingReader *reader = open_reader(path);
    for (RecordedEvent event; recording_read(reader, &event);) {
    }
    return recording_exit_status(reader) == 0;
}

static int latest_first(const void *a, const void *b) {
    int64_t first = file_changed_at(*(const char *const *)a);
    int64_t second = file_changed_at(*(const char *const *)b);
    return (first < second) - (first > second);
}

static void bring_forward_failed(WordList *paths, WordList failed_tests) {
    VECTOR_EACH (path, paths) {
        ScratchScope scope = scratch_open();
        bool has_failed = failed_tests.count > 0 ? has_run_test(*path, failed_tests.items[0])
                                                 : !has_exited_normally(*path);
        scratch_close(scope);
        if (has_failed) {
            const char *failed = *path;
            *path = paths->items[0];
            paths->items[0] = failed;
            return;
        }
    }
}

/* Maven's script first runs `java -version`, which is no program. */
WordList recordings_in(const char *folder, WordList failed_tests) {
    WordList paths = {0};
    WordList names = directory_names(folder);
    VECTOR_EACH (name, &names) {
        const char *path = scratch_format("%s/%s", folder, *name);
        bool is_program;
        ScratchScope scope = scratch_open();
        bool is_readable = TRY(is_program = recording_program(path).exists);
        scratch_close(scope);
        if (is_readable && is_program) {
            SCRATCH_PUSH(&paths, path);
        }
    }
    if (paths.count > 1) {
        qsort(paths.items, paths.count, sizeof *paths.items, latest_first);
        bring_forward_failed(&paths, failed_tests);
    }
    return paths;
}

/* ---- Keeping ---- */

static void close_private_file(void *file) {
    private_file_close(file);
    free(file);
}

static void expect_written(const PrivateFile *file, int error) {
    if (error) {
        fail("Cannot write %s: %s.", file->name, strerror(error));
    }
}

static PrivateFile *create(const char *wanted) {
    Buffer *name = scratch_buffer();
    for (const char *mark; (mark = strstr(wanted, "%p")); wanted = mark + strlen("%p")) {
        buffer_format(name, "%.*s%d", (int)(mark - wanted), wanted, getpid());
    }
    buffer_append_text(name, wanted);
    PrivateFile *file = allocate_zeroed(sizeof *file);
    int error = private_file_create(file, buffer_text(name), RECORDING_SUFFIX);
    expect_written(scratch_own(file, close_private_file), error);
    return file;
}

void recording_check_destination(const char *wanted) {
    create(wanted);
}

/* Returns 0 or an errno. */
static int copy_into(int destination, const char *path) {
    int source = open(path, O_RDONLY | O_CLOEXEC);
    if (source < 0) {
        return errno;
    }
    ssize_t copied;
    do {
        copied = sendfile(destination, source, NULL, GIB);
    } while (copied > 0);
    int error = copied < 0 ? errno : 0;
    close(source);
    return error;
}

const char *recording_keep(const char *path, const char *wanted) {
    PrivateFile *file = create(wanted);
    expect_written(file, copy_into(file->descriptor, path));
    expect_written(file, private_file_publish(file));
    return scratch_text(file->name);
}
