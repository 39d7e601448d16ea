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
    LONGEST_NUMBER = 10,
};

/* Why the writer stopped. */
typedef enum RecordingEnding {
    ENDING_UNKNOWN, /* it still runs, or was killed */
    ENDING_CLOSED,
    ENDING_LIMIT,
    ENDING_WRITE_FAILED,
    ENDING_OUT_OF_MEMORY,
} RecordingEnding;

/* Stored at once, so that a kill never leaves one half new and the other old. */
typedef struct TailExtent {
    _Alignas(uint64_t) uint32_t size;
    uint32_t checksum; /* CRC-32 of `tail_start` and then of that many bytes of the tail */
} TailExtent;

typedef struct RecordingHeader {
    char magic[8];
    uint32_t version;
    uint32_t ending;
    uint64_t tail_start; /* the tail's offset in the stream */
    TailExtent tail_extent;
    uint8_t tail[BLOCK_CAPACITY];
} RecordingHeader;

/* One Zstandard frame follows it. */
typedef struct BlockHeader {
    uint32_t size;
    uint32_t checksum; /* CRC-32 of all frames up to this one, so blocks cannot change places */
} BlockHeader;

/* Numbers take seven bits a byte, lowest first. A byte's top bit says that another follows. */
static inline uint8_t *number_encode(uint8_t *out, uint64_t number) {
    for (; number >= 0x80; number >>= 7) {
        *out++ = (uint8_t)(number | 0x80);
    }
    *out++ = (uint8_t)number;
    return out;
}

/* Where the number ends, or NULL if it does not end before `end` or is too long. */
static inline const uint8_t *number_decode(const uint8_t *in, const uint8_t *end,
                                           uint64_t *number) {
    uint64_t bits = 0;
    for (unsigned shift = 0; in < end && shift < 64; shift += 7) {
        uint8_t byte = *in++;
        bits |= (uint64_t)(byte & 0x7f) << shift;
        if (byte < 0x80) {
            *number = bits;
            return in;
        }
    }
    return NULL;
}

/* A signed number keeps its sign in the lowest bit, so that small ones of either sign are short. */
static inline uint64_t zigzag_encode(int64_t number) {
    return (uint64_t)number << 1 ^ (uint64_t)(number >> 63);
}

static inline int64_t zigzag_decode(uint64_t number) {
    return (int64_t)(number >> 1 ^ -(number & 1));
}
