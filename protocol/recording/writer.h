/* Writes a recording. An event is in the file, even if the process is killed, as soon as the call
   that writes it has returned. One thread at a time may use a writer. */
#pragma once

#include "protocol/recording/events.h"
#include "protocol/recording/format.h"

typedef struct RecordingWriter RecordingWriter;

/* `descriptor` is an empty file, open for reading and writing, which will not grow beyond `limit`
   bytes. NULL, with errno set, on failure. */
RecordingWriter *recording_writer_open(int descriptor, uint64_t limit);

/* Ticks never decrease. Returns 0 or an errno, which is EFBIG at the limit. After a failure the
   file still holds all earlier events, and the writer can only be closed. */
int recording_write(RecordingWriter *writer, EventKind kind, uint64_t tick, const void *fields,
                    size_t size);

/* Frees the writer, and leaves the descriptor open. It loses nothing, even on a full disk. */
void recording_writer_close(RecordingWriter *writer, RecordingEnding ending);
