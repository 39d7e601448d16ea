/* The replay's side of events.h. */
#include <inttypes.h>
#include <stdio.h>
#include <unistd.h>

#include "vm/outside/class_files.h"
#include "vm/outside/events.h"
#include "vm/outside/hooks.h"

/* As EX_DATAERR of sysexits.h, which few programs use for their own ends. */
enum { HALTED_STATUS = 65 };

static RecordingReader *reader;
/* Between replay_begin and replay_end it is the open event, with the fields that are left. */
static RecordedEvent next;
static Ring rings[UINT8_MAX + 1];

static _Noreturn void end_process(ReplayHalt reason, const char *text) {
    if (reason != HALT_EXITED) {
        fprintf(stderr, "vitro: %s\n", text);
    }
    fflush(NULL);
    _exit(reason == HALT_EXITED ? replay_exit_status() : HALTED_STATUS);
}

void (*replay_on_halt)(ReplayHalt reason, const char *text) = end_process;

void replay_diverge(const char *format, ...) {
    Buffer text = {0};
    buffer_format(&text, "the replay diverged at tick %" PRIu64 ": ", clock_now());
    va_list arguments;
    va_start(arguments, format);
    buffer_format_list(&text, format, arguments);
    va_end(arguments);
    recording_describe_place(&text);
    replay_on_halt(HALT_DIVERGED, buffer_text(&text));
    end_process(HALT_DIVERGED, buffer_text(&text));
}

static _Noreturn void refuse_fields(void) {
    replay_diverge("the recording of %s does not fit what the program did", event_words(next.kind));
}

static void absorb_message(void) {
    OutputStream stream = replay_number() == STANDARD_OUTPUT ? STANDARD_OUTPUT : STANDARD_ERROR;
    size_t size;
    const uint8_t *text = replay_bytes(&size);
    output_write(stream, (Bytes){text, (uint32_t)size});
}

/* A mark of progress needs nothing: reading it has moved the recording's last tick. */
static void absorb(void) {
    if (next.kind == EVENT_MESSAGE) {
        absorb_message();
    } else if (next.kind == EVENT_STRING_DIED) {
        string_table_forget(replay_number());
    } else if (next.kind == EVENT_CLASS_FILE && !class_file_absorb(next.fields)) {
        refuse_fields();
    }
}

/* At the recording's end, `next` keeps the last event's tick. */
static void read_next(void) {
    for (RecordedEvent event; recording_read(reader, &event);) {
        next = event;
        if (event_timing(next.kind) != PASSIVE) {
            return;
        }
        absorb();
    }
    next.kind = EVENT_NONE;
}

static void ring_for_next(Thread *thread);

/* The program may run up to an asynchronous event's tick, and to the end of the recording's last.
   It may run a little past any other's, or else compiled code would stop short of every event. So
   it never gets far down a path that the recorded run did not take. */
static uint64_t alarm_tick(void) {
    return event_timing(next.kind) == ASYNCHRONOUS ? next.tick
           : next.kind == EVENT_NONE               ? next.tick + 1
                                                   : next.tick + 2 * (uint64_t)CLOCK_MARGIN;
}

static void advance(void) {
    read_next();
    if (UNLIKELY(next.kind == EVENT_OUT_OF_MEMORY)) {
        /* That whole tick is interpreted, since compiled code may do without the allocation. */
        clock_set_alarm(ALARM_LOG, (Moment){next.tick, MOMENT_NEVER.place}, ring_for_next);
        heap_expect_exhaustion();
    } else {
        clock_set_alarm_at_tick(ALARM_LOG, alarm_tick(), ring_for_next);
    }
}

const char *replay_open(const char *path, Arena *arena, Settings *settings) {
    const char *fault;
    reader = recording_reader_open(path, &fault);
    return reader ? settings_read(reader, arena, settings) : fault;
}

void replay_start(void) {
    advance();
}

const RecordedEvent *replay_peek(void) {
    return &next;
}

int replay_exit_status(void) {
    return recording_exit_status(reader);
}

static void halt_at_end(void) {
    if (replay_exit_status() >= 0) {
        AUTO_FREE char *text = format_string("the program exited with %d", replay_exit_status());
        replay_on_halt(HALT_EXITED, text);
        end_process(HALT_EXITED, text);
    }
    AUTO_FREE char *reason = recording_explain_end(reader);
    AUTO_FREE char *text =
        format_string("the replay stops at tick %" PRIu64 ": the recording %s", next.tick, reason);
    replay_on_halt(HALT_END, text);
}

static void look_for_more(void) {
    uint64_t last_tick = next.tick;
    advance();
    if (next.kind == EVENT_NONE && next.tick == last_tick) {
        halt_at_end();
    }
}

const RecordedEvent *replay_await(void) {
    while (UNLIKELY(next.kind == EVENT_NONE)) {
        look_for_more();
    }
    return &next;
}

static _Noreturn void refuse_event(const char *came_to) {
    replay_diverge("it came to %s, but the recording has %s at tick %" PRIu64, came_to,
                   event_words(next.kind), next.tick);
}

void replay_set_ring(EventKind kind, Ring ring) {
    rings[kind] = ring;
}

static void ring_for_next(Thread *thread) {
    if (next.kind == EVENT_NONE) {
        look_for_more(); /* which sets the alarm again */
    } else if (next.tick == clock_now() && rings[next.kind]) {
        rings[next.kind](thread);
    } else {
        refuse_event("a later tick");
    }
}

void replay_finish(void) {
    if (next.kind == EVENT_NONE && clock_now() < next.tick) {
        replay_diverge("the program ended, but the recorded one ran until tick %" PRIu64,
                       next.tick);
    }
    replay_await();
    refuse_event("the program's end");
}

bool replay_next_is(EventKind kind) {
    return next.kind == kind && next.tick == clock_now();
}

void replay_begin(EventKind kind) {
    replay_await();
    if (!replay_next_is(kind)) {
        refuse_event(event_words(kind));
    }
}

uint64_t replay_number(void) {
    uint64_t number;
    if (!fields_take_number(&next.fields, &number)) {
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
    const uint8_t *bytes;
    if (!fields_take_raw(&next.fields, size, &bytes)) {
        refuse_fields();
    }
    return bytes;
}

const void *replay_bytes(size_t *size) {
    *size = replay_number();
    return replay_raw(*size);
}

const char *replay_text(void) {
    const char *text;
    if (!fields_take_text(&next.fields, &text)) {
        refuse_fields();
    }
    return text;
}

bool replay_has_more(void) {
    return next.fields.next < next.fields.end;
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
