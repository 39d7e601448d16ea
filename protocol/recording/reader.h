/* Reads a recording's events in order. It trusts nothing in the file, and gives only events whose
   bytes are whole and match their checksums. The file may still be growing. A forked process may go
   on with its copy of a reader. */
#pragma once

#include "protocol/recording/events.h"
#include "protocol/recording/fields.h"
#include "protocol/recording/format.h"

typedef struct RecordingReader RecordingReader;

typedef struct RecordedEvent {
    EventKind kind;
    uint64_t tick;
    Fields fields; /* valid until the next read */
} RecordedEvent;

/* NULL, with the reason in `fault`, if the file is no recording that this Vitro can read. */
RecordingReader *recording_reader_open(const char *path, const char **fault);
void recording_reader_close(RecordingReader *reader);

/* False if no sound event follows. A later call may find one, if the file has grown. */
bool recording_read(RecordingReader *reader, RecordedEvent *event);

/* These two are for after a read that gave false. The program's exit status if it has exited and
   all its events have been read, and otherwise -1. */
int recording_exit_status(const RecordingReader *reader);
/* Why no event follows, as the words that follow "the recording". The caller frees it. */
char *recording_explain_end(const RecordingReader *reader);
