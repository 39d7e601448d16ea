/* The recording's side of events.h. */
#include <errno.h>
#include <stdio.h>

#include "protocol/recording/writer.h"
#include "protocol/support/buffer.h"
#include "vm/outside/events.h"

static uint64_t clock_now(void) {
    return 0;
}

static RecordingWriter *writer; /* NULL once the recording has ended */
static const char *file_name;

/* The event that is being made. */
static EventKind open_kind;
static Buffer fields;

bool record_open(int descriptor, const char *name, uint64_t limit) {
    writer = recording_writer_open(descriptor, limit);
    file_name = name;
    return writer;
}

void record_close(RecordingEnding ending) {
    if (writer) {
        recording_writer_close(writer, ending);
        writer = NULL;
    }
}

void events_leave_record(void) {
    run_mode = RUN_OFF_THE_RECORD;
    writer = NULL; /* it is the parent's */
}

const char *record_file_name(void) {
    return file_name;
}

static void give_up(int error) {
    fprintf(stderr, "Vitro: the recording %s ends here, and the program goes on: %s\n", file_name,
            error == EFBIG ? "it has reached its size limit" : strerror(error));
    record_close(error == EFBIG ? ENDING_LIMIT : ENDING_WRITE_FAILED);
}

void record_begin(EventKind kind) {
    INVARIANT(open_kind == EVENT_NONE);
    open_kind = kind;
    fields.length = 0;
}

void record_number(uint64_t number) {
    uint8_t bytes[LONGEST_NUMBER];
    buffer_append(&fields, bytes, (size_t)(number_encode(bytes, number) - bytes));
}

void record_signed(int64_t number) {
    record_number(zigzag_encode(number));
}

void record_raw(const void *bytes, size_t size) {
    buffer_append(&fields, bytes, size);
}

void record_bytes(const void *bytes, size_t size) {
    record_number(size);
    record_raw(bytes, size);
}

/* With its NUL, so that a replay can use it where it lies, and NULL differs from "". */
void record_text(const char *text) {
    record_bytes(text, text ? strlen(text) + 1 : 0);
}

void record_end(void) {
    int native_error = errno; /* a native method's, which the program may yet ask for */
    int error =
        writer ? recording_write(writer, open_kind, clock_now(), fields.bytes, fields.length) : 0;
    if (error) {
        give_up(error);
    }
    open_kind = EVENT_NONE;
    errno = native_error;
}

void record_progress(void) {
    record_begin(EVENT_PROGRESS);
    record_end();
}

int64_t record_value(EventKind kind, int64_t value) {
    if (is_recording()) {
        record_begin(kind);
        record_signed(value);
        record_end();
    }
    return value;
}
