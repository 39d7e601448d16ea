/* fuzz-replays SEED COUNT CLASSES: records a program with $VITRO, and replays copies in which one
   event is changed or missing, or from which on all are, while the checksums are right. A replay
   may end in any way but by a crash. Class files stay whole: the boot loader's are trusted. */
#include <fcntl.h>
#include <spawn.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "protocol/recording/reader.h"
#include "protocol/recording/writer.h"
#include "protocol/support/vector.h"
#include "tests/fuzz/chance.h"

enum { HALTED_STATUS = 65 };

typedef struct Event {
    EventKind kind;
    uint64_t tick;
    Buffer fields;
} Event;

static VECTOR(Event) events;

/* Returns the wait status. */
static int run_quietly(char **words) {
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
    posix_spawn_file_actions_adddup2(&actions, STDOUT_FILENO, STDERR_FILENO);
    pid_t child;
    int status;
    INVARIANT(posix_spawn(&child, words[0], &actions, NULL, words, environ) == 0);
    INVARIANT(waitpid(child, &status, 0) == child);
    posix_spawn_file_actions_destroy(&actions);
    return status;
}

static void record_seed(char *vitro, char *classes) {
    char folder[] = "/tmp/fuzz-replays-XXXXXX";
    INVARIANT(mkdtemp(folder));
    AUTO_FREE char *path = format_string("%s/seed.vrec", folder);
    AUTO_FREE char *option = format_string("-XX:Record=%s", path);
    INVARIANT(!run_quietly((char *[]){vitro, option, "-Xmx32m", "-cp", classes, "Values", NULL}));
    const char *fault;
    RecordingReader *reader = recording_reader_open(path, &fault);
    for (RecordedEvent read; recording_read(reader, &read);) {
        Event event = {read.kind, read.tick};
        buffer_append(&event.fields, read.fields.next,
                      (size_t)(read.fields.end - read.fields.next));
        VECTOR_PUSH(&events, event);
    }
    recording_reader_close(reader);
    INVARIANT(unlink(path) == 0 && rmdir(folder) == 0);
}

/* A few kinds far outnumber the others, so a kind is chosen first. */
static size_t choose_victim(void) {
    for (;;) {
        EventKind kind = below(UINT8_MAX);
        size_t chosen = 0;
        size_t seen = 0;
        for (size_t i = 0; kind != EVENT_CLASS_FILE && i < events.count; i++) {
            chosen = events.items[i].kind == kind && !below(++seen) ? i : chosen;
        }
        if (seen) {
            return chosen;
        }
    }
}

/* Counts and indexes come first, and bulk bytes later. */
static void write_changed(RecordingWriter *writer, const Event *event) {
    static const uint8_t odd_bytes[] = {0, 1, 2, 3, 0x7f, 0x80, 0xff};
    AUTO_BUFFER Buffer fields = {0};
    buffer_append(&fields, event->fields.bytes, event->fields.length);
    buffer_append_byte(&fields, 0);
    size_t place = below(SMALLER(fields.length, 12U));
    fields.bytes[place] = (char)(below(2) ? ANY_OF(odd_bytes) : below(UINT8_MAX));
    size_t size = below(8) ? event->fields.length : below(fields.length + 1);
    EventKind kind = below(8) ? event->kind : events.items[choose_victim()].kind;
    recording_write(writer, kind, event->tick, fields.bytes, size);
}

static void write_forgery(int file, size_t victim) {
    enum { CHANGE, DROP, CUT };
    size_t harm = below(4) ? CHANGE : DROP + below(2);
    RecordingWriter *writer = recording_writer_open(file, UINT64_MAX);
    for (size_t i = 0; i < (harm == CUT ? victim : events.count); i++) {
        const Event *event = &events.items[i];
        if (i != victim) {
            recording_write(writer, event->kind, event->tick, event->fields.bytes,
                            event->fields.length);
        } else if (harm == CHANGE) {
            write_changed(writer, event);
        }
    }
    if (harm != CUT) {
        recording_writer_set_outcome(writer, ENDING_EXIT, 0);
    }
    recording_writer_free(writer);
}

static void keep_copy(int file, long round) {
    AUTO_FREE char *source = format_string("/proc/%d/fd/%d", getpid(), file);
    AUTO_FREE char *name = format_string("crash-%ld.vrec", round);
    run_quietly((char *[]){"/bin/cp", source, name, NULL});
    printf("%s ends in a signal\n", name);
}

int main(int count, char **arguments) {
    char *vitro = getenv("VITRO");
    INVARIANT(count == 4 && vitro);
    srand48(atol(arguments[1]));
    record_seed(vitro, arguments[3]);
    long rounds = atol(arguments[2]);
    long halted = 0;
    long crashed = 0;
    for (long round = 0; round < rounds; round++) {
        int file = memfd_create("forged", 0);
        write_forgery(file, choose_victim());
        AUTO_FREE char *option = format_string("-XX:Replay=/proc/self/fd/%d", file);
        int status = run_quietly((char *[]){vitro, "-XX:-CreateCoredumpOnCrash", option, NULL});
        halted += WIFEXITED(status) && WEXITSTATUS(status) == HALTED_STATUS;
        if (WIFSIGNALED(status)) {
            crashed++;
            keep_copy(file, round);
        }
        close(file);
    }
    printf("%ld of %ld replays stopped with a message\n", halted, rounds);
    return crashed || halted < rounds / 4;
}
