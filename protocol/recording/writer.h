/* Writes a recording. An event is in the file, even if the process is killed, as soon as the call
   that writes it has returned. One thread at a time may use a writer. */
#pragma once

#include "protocol/recording/events.h"
#include "protocol/recording/format.h"

enum { RECORDING_AT_LIMIT = -1 };

typedef struct RecordingWriter RecordingWriter;

/* `descriptor` is an empty file, open for reading and writing, which will not grow beyond `limit`
   bytes. NULL, with errno set, on failure. */
RecordingWriter *recording_writer_open(int descriptor, uint64_t limit);

/* Ticks never decrease. Returns 0, an errno or RECORDING_AT_LIMIT. After a failure the
   file still holds all earlier events, and no more may be written. */
int recording_write(RecordingWriter *writer, EventKind kind, uint64_t tick, const void *fields,
                    size_t size);

/* After the last event: compresses the tail too, if there is room for that. */
void recording_writer_finish(RecordingWriter *writer);
/* Any thread may call this one, at any time. Only the first outcome counts. */
void recording_writer_set_outcome(RecordingWriter *writer, RecordingEnding ending, int exit_status);
/* Leaves the descriptor open. */
void recording_writer_free(RecordingWriter *writer);
