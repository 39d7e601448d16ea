/* The replay's side of events.h. */
#include <inttypes.h>
#include <stdio.h>
#include <unistd.h>

#include "protocol/support/buffer.h"
#include "vm/outside/events.h"

static uint64_t clock_now(void) {
    return 0;
}

/* As EX_DATAERR of sysexits.h, which few programs use for their own ends. */
enum { HALTED_STATUS = 65 };

static RecordingReader *reader;
/* Between replay_begin and replay_end it is the open event, with the fields that are left. */
static RecordedEvent next;

static void print_and_exit(UNUSED ReplayHalt reason, const char *text) {
    fprintf(stderr, "Vitro: %s\n", text);
    _exit(HALTED_STATUS);
}

void (*replay_on_halt)(ReplayHalt reason, const char *text) = print_and_exit;

void replay_diverge(const char *format, ...) {
    Buffer text = {0};
    buffer_format(&text, "the replay diverged at tick %" PRIu64 ": ", clock_now());
    va_list arguments;
    va_start(arguments, format);
    buffer_format_list(&text, format, arguments);
    va_end(arguments);
    replay_on_halt(HALT_DIVERGED, buffer_text(&text));
    print_and_exit(HALT_DIVERGED, buffer_text(&text));
    __builtin_unreachable();
}

/* A mark of progress has done its work once it is read: it moved the end of the recording. */
static void advance(void) {
    RecordedEvent event;
    next.kind = EVENT_NONE;
    while (next.kind == EVENT_NONE && recording_read(reader, &event)) {
        next = event;
        next.kind = event.kind == EVENT_PROGRESS ? EVENT_NONE : event.kind;
    }
}

bool replay_open(const char *path) {
    const char *fault;
    reader = recording_reader_open(path, &fault);
    if (!reader) {
        fprintf(stderr, "Vitro: cannot replay %s: %s\n", path, fault);
        return false;
    }
    advance();
    return true;
}

const RecordedEvent *replay_peek(void) {
    return &next;
}

static void halt_at_end(void) {
    AUTO_FREE char *reason = recording_explain_end(reader);
    AUTO_FREE char *text =
        format_string("the replay stops at tick %" PRIu64 ": the recording %s", next.tick, reason);
    replay_on_halt(HALT_END, text);
}

/* What the program does next depends on the next event, so without one it cannot go on. */
static void await_event(void) {
    while (UNLIKELY(next.kind == EVENT_NONE)) {
        advance();
        if (next.kind == EVENT_NONE) {
            halt_at_end();
        }
    }
}

bool replay_next_is(EventKind kind) {
    return next.kind == kind && next.tick == clock_now();
}

void replay_begin(EventKind kind) {
    await_event();
    if (!replay_next_is(kind)) {
        replay_diverge("it came to %s, but the recording has %s at tick %" PRIu64,
                       event_words(kind), event_words(next.kind), next.tick);
    }
}

static _Noreturn void refuse_fields(void) {
    replay_diverge("the recording of %s does not fit what the program did", event_words(next.kind));
}

uint64_t replay_number(void) {
    uint64_t number;
    next.fields = number_decode(next.fields, next.end, &number);
    if (!next.fields) {
        refuse_fields();
    }
    return number;
}

uint64_t replay_number_below(uint64_t limit) {
    uint64_t number = replay_number();
    if (number >= limit) {
        refuse_fields();
    }
    return number;
}

int64_t replay_signed(void) {
    return zigzag_decode(replay_number());
}

const void *replay_raw(size_t size) {
    if (size > (size_t)(next.end - next.fields)) {
        refuse_fields();
    }
    next.fields += size;
    return next.fields - size;
}

const void *replay_bytes(size_t *size) {
    *size = replay_number();
    return replay_raw(*size);
}

const char *replay_text(void) {
    size_t size;
    const char *text = replay_bytes(&size);
    if (size && text[size - 1]) {
        refuse_fields();
    }
    return size ? text : NULL;
}

bool replay_has_more(void) {
    return next.fields < next.end;
}

void replay_end(void) {
    if (replay_has_more()) {
        refuse_fields();
    }
    advance();
}

int64_t replay_value(EventKind kind) {
    replay_begin(kind);
    int64_t value = replay_signed();
    replay_end();
    return value;
}
