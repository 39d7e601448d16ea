/* What compiled code says about itself at each place where it can stop. The collector, the walker
   and the deoptimiser all read these. */
#pragma once

#include <limits.h>

#include "vm/jit/ir/ir.h"

typedef struct SafepointInfo {
    uint32_t return_offset; /* of the call that leaves the code here */
    uint32_t record;        /* the innermost FrameRecord, in the code's records */
    uint32_t references;    /* a count, then that many Locations; nothing for most traps */
    uint32_t objects : 31;  /* the first ObjectRecord, or 0 */
    uint32_t gives_reference : 1;
    uint32_t landing : 24; /* where an exception goes on, or 0 */
    uint32_t deopt_mode : 3;
    /* Why it traps. For a call without a landing, REASON_NEVER if an exception may just pass. */
    uint32_t reason : 4;
    uint32_t is_call : 1;
} SafepointInfo;

/* One activation at a safepoint. Safepoints share those that are the same. */
typedef struct __attribute__((packed, aligned(2))) FrameRecord {
    uint32_t caller; /* 0 for the outermost */
    uint16_t body;   /* among the code's bodies */
    uint16_t place;  /* the offset, less PROBE_ENTRY */
    uint16_t depth;
    uint8_t monitor_count;
    uint8_t elided; /* a bit for each of the first monitors whose lock word lacks this entry */
    Location locations[]; /* slots, operands, monitors */
} FrameRecord;

static inline bool record_elides(const FrameRecord *record, unsigned monitor) {
    return monitor < CHAR_BIT && record->elided >> monitor & 1;
}

typedef struct FieldRecord {
    uint16_t offset;
    uint16_t type;
    Location location;
} FieldRecord;

/* A virtual object at a safepoint. */
typedef struct __attribute__((packed, aligned(2))) ObjectRecord {
    uint32_t next;
    Location location; /* by which frames and other objects name it */
    Location stand_in; /* a constant, which tells its class */
    Location pointer;  /* if this is not the stand-in, it is the object, and the rest is void */
    uint8_t length;    /* of an array */
    uint8_t field_count;
    FieldRecord fields[];
} ObjectRecord;

static inline bool location_is_virtual(Location location) {
    return location >= FIRST_VIRTUAL && location != NOWHERE;
}

typedef struct FrameConstant {
    union {
        int64_t bits;
        Handle root;
    };
    Class *owner; /* of the root; NULL for a number or null */
} FrameConstant;
