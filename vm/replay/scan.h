/* Looks back through the history. A scan gives the hits of a script's requests and traces, latest
   first. It finds them a *span* at a time: a fork of a checkpoint runs to where the scan has got,
   and notes what it meets. Recent spans are kept, so that going on backward needs no new run. */
#pragma once

#include "protocol/support/vector.h"
#include "vm/replay/process.h"

typedef struct Hit {
    BackEndHit kind;
    Position position;
    JdwpId thread;
    JdwpLocation location;
    uint32_t height;
    JdwpReader events; /* a count, and that many */
} Hit;

typedef struct Span Span;

typedef struct Scan {
    const Buffer *script;
    Position end;    /* every hit from here on has been given */
    uint64_t reach;  /* the ticks that the next span should cover */
    JdwpError error; /* why there are no more hits, unless the history has no more */
    /* Private: */
    bool is_dense;
    const Span *span;
    size_t left; /* of its hits */
} Scan;

/* What the next span covers if the hit is likely to be near. That many ticks take a millisecond to
   trace, and span many lines. */
enum { SCAN_NEAR = 512 };
/* The next span starts at a checkpoint that is there anyway. */
#define SCAN_FAR UINT64_MAX

/* It gives the hits that precede `end`. They stay valid until the next scan begins. */
Scan scan_begin(const Buffer *script, Position end, uint64_t reach);
/* NULL when there is none. */
const Hit *scan_previous(Scan *scan);
/* The same, but only if that hit has this moment. */
const Hit *scan_previous_at(Scan *scan, Moment moment);

typedef VECTOR(Hit) Hits;

/* What one run has noted; see BACK_END_HITS. */
typedef struct Notes {
    Moment whole_from;
    int64_t total;
    Hits hits;
} Notes;

/* Runs a replayer forward under a script. `keep` is as for BACK_END_RUN. */
JdwpError scan_run(Process *scanner, const Buffer *script, Position until, int32_t keep,
                   Arena *arena, Notes *notes);
