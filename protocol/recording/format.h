/* The layout of a recording, which docs/recording-format.md describes.

       | header | tail | block | block | ...

   The content is one stream of events, cut into blocks without regard to their bounds. The tail
   holds the stream's last bytes, which fill no block yet. The writer maps it, so they reach the
   file with no system call, and survive a kill. */
#pragma once

#include "protocol/support/base.h"

#define RECORDING_SUFFIX ".vrec"
#define RECORDING_MAGIC "VITROREC"

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "the file's numbers are little-endian");

enum {
    RECORDING_VERSION = 1,
    /* Zstandard's own largest block. More would compress little better. */
    BLOCK_CAPACITY = 128 * 1024,
};

/* Why no more events follow. */
typedef enum RecordingEnding {
    ENDING_UNKNOWN, /* the program still runs, or was killed */
    ENDING_EXIT,
    ENDING_LIMIT,
    ENDING_WRITE_FAILED,
    ENDING_UNSUPPORTED, /* the program did something that cannot be replayed */
} RecordingEnding;

/* It is no event, because any thread may end the process while another writes. */
typedef struct RunOutcome {
    _Alignas(uint32_t) uint8_t ending;
    uint8_t exit_status;
    uint16_t check; /* outcome_check of the other two */
} RunOutcome;

static inline uint16_t outcome_check(RunOutcome outcome) {
    return (uint16_t)(outcome.ending << 8 | outcome.exit_status);
}

/* Stored at once, so that a kill never leaves one half new and the other old. */
typedef struct TailExtent {
    _Alignas(uint64_t) uint32_t size;
    uint32_t checksum; /* CRC-32 of `tail_start` and then of that many bytes of the tail */
} TailExtent;

typedef struct RecordingHeader {
    char magic[8];
    uint32_t version;
    RunOutcome outcome;
    uint64_t tail_start; /* the tail's offset in the stream */
    TailExtent tail_extent;
    uint8_t tail[BLOCK_CAPACITY];
} RecordingHeader;

/* One Zstandard frame follows it. */
typedef struct BlockHeader {
    uint32_t size;
    uint32_t checksum; /* CRC-32 of all frames up to this one, so blocks cannot change places */
} BlockHeader;
