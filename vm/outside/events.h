/* The stream of events that a recording writes and a replay consumes; protocol/recording/events.h
   lists their kinds. An event is a kind, the clock's tick, and fields that both sides take in the
   same order:

       if (is_replaying()) {                       if (is_recording()) {
           replay_begin(EVENT_X);                      record_begin(EVENT_X);
           n = replay_number();                        record_number(n);
           replay_end();                               record_end();
       }                                           }

   Only the thread whose turn it is may use these, and events do not nest. Nothing here collects,
   polls or throws.

   An asynchronous event is written right at a tick, before the program does anything more. What
   comes of it later, such as a switch some bytecodes on, is a synchronous event of its own. */
#pragma once

#include "protocol/recording/settings.h"
#include "vm/options/run_mode.h"
#include "vm/outside/clock.h"
#include "vm/outside/output.h"

/* ---- Recording ---- */

void record_begin(EventKind kind);
void record_number(uint64_t number);
void record_signed(int64_t number);
/* Bytes whose count the replay knows. */
void record_raw(const void *bytes, size_t size);
/* A count, and that many bytes. */
void record_bytes(const void *bytes, size_t size);
/* It may be NULL. */
void record_text(const char *text);
/* From here on the event is in the file, for a trailing replay and after a kill. */
void record_end(void);

/* How many events have been written. */
uint64_t record_count(void);

/* Notes that nothing asynchronous has happened up to now, so that a replay may run this far. */
void record_progress(void);
/* Ends the recording with one message, and lets the program go on. `reason` completes "because". */
void record_give_up(const char *reason);

/* Any thread may call these two, which write a passive event before the next event of any other
   kind. The first takes over `content`. */
void record_aside(EventKind kind, Buffer content);
void record_message(OutputStream stream, const char *text);

/* Prints a message of the VM's own about the program, which a replay will print too. For messages
   from code that a replay does not run. */
void print_recorded(OutputStream stream, const char *format, ...) PRINTF_LIKE(2);

/* ---- Replaying. Whatever does not match the recording ends the replay with a message. ---- */

/* The next event's kind and tick. EVENT_NONE at the recording's end. */
const RecordedEvent *replay_peek(void);
/* Halts the replay if no event is left. For code that cannot go on without one. */
const RecordedEvent *replay_await(void);
/* Whether the next event is of this kind, and of this tick. */
bool replay_next_is(EventKind kind);

/* The next event must be of this kind, and of this tick. */
void replay_begin(EventKind kind);
uint64_t replay_number(void);
/* For a count or an index: a recording is input, and may be damaged. */
uint64_t replay_number_below(uint64_t limit);
int64_t replay_signed(void);
/* These three give memory that lasts until replay_end. */
const void *replay_raw(size_t size);
const void *replay_bytes(size_t *size);
const char *replay_text(void);
/* Whether the event has fields left, for a list that runs to its end. */
bool replay_has_more(void);
/* No field may be left. This also sets ALARM_LOG for the next event. */
void replay_end(void);

/* `ring` will run at the tick of each event of this asynchronous kind, and must consume it. */
void replay_set_ring(EventKind kind, Ring ring);

/* The program has done what the recorded one did not. The text completes "the replay diverged: ".
 */
_Noreturn void replay_diverge(const char *format, ...) PRINTF_LIKE(1);

/* ---- Both ---- */

/* Passes a value from outside through an event of one field. `expression` is not evaluated in a
   replay that follows its recording. */
#define RECORDED(kind, expression) \
    (is_replaying() ? replay_value(kind) : record_value(kind, expression))

/* Returns the value, and writes it only when recording. */
int64_t record_value(EventKind kind, int64_t value);
int64_t replay_value(EventKind kind);

/* ---- The stream's ends, for vm/start and for debuggers ---- */

/* This run is not recorded, so print_notice need keep nothing more. */
void record_drop_notices(void);
/* `descriptor` is an empty file. False, with errno set, on failure. */
bool record_open(int descriptor, uint64_t limit);
/* The program has run its last bytecode. Later events are dropped. */
void record_finish(void);
/* Any thread may call it, just before the process ends. `exit` does so by itself. */
void record_exit_status(int status);
/* In a throwaway fork of a recording or a replay: enters RUN_OFF_THE_RECORD, and never touches the
   file again. */
void events_leave_record(void);
/* The file that is being written, or NULL. */
extern const char *record_file_name;

/* Returns NULL, or why the file cannot be replayed. */
const char *replay_open(const char *path, Arena *arena, Settings *settings);
/* Goes on from the settings to the first event. */
void replay_start(void);
/* The program has run its last bytecode, so no event may be left. */
_Noreturn void replay_finish(void);
/* The recorded process's, once the replay has halted with HALT_EXITED. */
int replay_exit_status(void);

typedef enum ReplayHalt {
    HALT_EXITED,   /* the recorded process exited here */
    HALT_END,      /* no event is left, for now; the text says why */
    HALT_DIVERGED, /* the text says how */
} ReplayHalt;

/* Called where a replay can go no further. The default ends the process, with the recorded status
   or else with the text. A debugger's may return from HALT_END, once the recording has grown, and
   the replay tries again. */
extern void (*replay_on_halt)(ReplayHalt reason, const char *text);
