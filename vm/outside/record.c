/* The recording's side of events.h. */
#include <errno.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>

#include "protocol/recording/writer.h"
#include "vm/options/hooks.h"
#include "vm/outside/events.h"

/* A program that is killed in a loop without events replays to within this many ticks of the kill:
   some 50 ms of compiled code. Each mark costs a deoptimisation. */
enum { TICKS_BETWEEN_MARKS = 1 << 25 };

typedef struct Aside {
    struct Aside *next;
    EventKind kind;
    Buffer fields;
} Aside;

const char *record_file_name;

static RecordingWriter *writer;
static bool is_writing; /* false once the recording has ended */

/* The event that is being made. */
static EventKind open_kind;
static Buffer fields;
static uint64_t count;

static Aside *_Atomic asides; /* the newest first */

static void mark_progress(UNUSED Thread *thread) {
    record_progress();
    clock_set_alarm_at_tick(ALARM_LOG, clock_now() + TICKS_BETWEEN_MARKS, mark_progress);
}

bool record_open(int descriptor, uint64_t limit) {
    writer = recording_writer_open(descriptor, limit);
    is_writing = writer;
    clock_set_alarm_at_tick(ALARM_LOG, TICKS_BETWEEN_MARKS, mark_progress);
    return writer;
}

void record_finish(void) {
    record_progress();
    if (is_writing) {
        recording_writer_finish(writer);
        is_writing = false;
    }
}

void record_exit_status(int status) {
    if (writer) {
        recording_writer_set_outcome(writer, ENDING_EXIT, status);
    }
}

void events_leave_record(void) {
    run_mode = RUN_OFF_THE_RECORD;
    clock_clear_alarm(ALARM_LOG);
    writer = NULL; /* it is the parent's */
    is_writing = false;
}

static void end_early(RecordingEnding ending, const char *reason) {
    if (is_writing) {
        is_writing = false;
        recording_writer_set_outcome(writer, ending, 0);
        fprintf(stderr, "vitro: the recording %s ends here, because %s; the program goes on\n",
                record_file_name, reason);
    }
}

void record_give_up(const char *reason) {
    end_early(ENDING_UNSUPPORTED, reason);
}

static void report_failure(int error) {
    if (error == RECORDING_AT_LIMIT) {
        end_early(ENDING_LIMIT, "it has reached its size limit (-XX:RecordLimit)");
    } else {
        AUTO_FREE char *reason = format_string("it cannot be written (%s)", strerror(error));
        end_early(ENDING_WRITE_FAILED, reason);
    }
}

static void write_event(EventKind kind, const Buffer *content) {
    int error = is_writing
                    ? recording_write(writer, kind, clock_now(), content->bytes, content->length)
                    : 0;
    if (UNLIKELY(error)) {
        report_failure(error);
    }
}

void record_aside(EventKind kind, Buffer content) {
    Aside *aside = allocate_zeroed(sizeof *aside);
    *aside = (Aside){asides, kind, content};
    while (!atomic_compare_exchange_weak(&asides, &aside->next, aside)) {
    }
}

static void write_asides(void) {
    Aside *oldest = NULL;
    for (Aside *aside = atomic_exchange(&asides, NULL), *next; aside; aside = next) {
        next = aside->next;
        aside->next = oldest;
        oldest = aside;
    }
    for (Aside *aside = oldest, *next; aside; aside = next) {
        next = aside->next;
        write_event(aside->kind, &aside->fields);
        buffer_free(&aside->fields);
        free(aside);
    }
}

void record_message(OutputStream stream, const char *text) {
    Buffer content = {0};
    fields_add_number(&content, stream);
    fields_add_bytes(&content, text, strlen(text));
    record_aside(EVENT_MESSAGE, content);
}

/* Notices about the options come before it is known whether this run is recorded. */
static bool keeps_notices = true;

void record_notice(int descriptor, const char *text) {
    if (keeps_notices && (descriptor == STANDARD_OUTPUT || descriptor == STANDARD_ERROR)) {
        record_message((OutputStream)descriptor, text);
    }
}

void record_drop_notices(void) {
    keeps_notices = false;
}

void print_recorded(OutputStream stream, const char *format, ...) {
    AUTO_BUFFER Buffer text = {0};
    va_list arguments;
    va_start(arguments, format);
    buffer_format_list(&text, format, arguments);
    va_end(arguments);
    output_print(stream, (Bytes){(const uint8_t *)text.bytes, (uint32_t)text.length});
    if (is_recording()) {
        record_message(stream, buffer_text(&text));
    }
}

void record_begin(EventKind kind) {
    INVARIANT(open_kind == EVENT_NONE);
    open_kind = kind;
    fields.length = 0;
}

void record_number(uint64_t number) {
    fields_add_number(&fields, number);
}

void record_signed(int64_t number) {
    record_number(zigzag_encode(number));
}

void record_raw(const void *bytes, size_t size) {
    buffer_append(&fields, bytes, size);
}

void record_bytes(const void *bytes, size_t size) {
    fields_add_bytes(&fields, bytes, size);
}

void record_text(const char *text) {
    fields_add_text(&fields, text);
}

void record_end(void) {
    int native_error = errno; /* a native method's, which the program may yet ask for */
    if (UNLIKELY(atomic_load_explicit(&asides, memory_order_relaxed)) &&
        open_kind != EVENT_SETTINGS) {
        write_asides();
    }
    write_event(open_kind, &fields);
    count++;
    open_kind = EVENT_NONE;
    errno = native_error;
}

uint64_t record_count(void) {
    return count;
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
