#include "vm/replay/scan.h"

#include "vm/replay/present.h"
#include "vm/replay/script.h"
#include "vm/replay/timeline.h"
#include "vm/replay/waiting.h"

enum {
    SPAN_HITS = 4096, /* a span that has more is cut short, and keeps the latest */
    /* Noting this many takes as long as running a whole span. Only the last are wanted, so it is
       then quicker to run there first, and to note a short span. */
    DENSE_HITS = 100000,
    SPANS_KEPT = 16,
    REACH_GROWTH = 32, /* as the timeline's ladder, so that each span starts at a rung */
};

/* All the hits later than `from`, up to and including `to`. */
struct Span {
    JdwpBytes script;
    Position from, to;
    Hits hits; /* oldest first */
    Arena arena;
};

static VECTOR(Span *) spans; /* the newest last */

static void free_span(Span *span) {
    arena_release(&span->arena);
    free(span);
}

/* ---- Noting ---- */

static bool is_at_arrival(JdwpReader events) {
    JdwpEvent last = {0}; /* messages come before their event */
    for (size_t left = jdwp_read_count(&events); left; left--) {
        last = jdwp_read_event(&events);
    }
    return last.kind == JDWP_EVENT_BREAKPOINT || last.kind == JDWP_EVENT_METHOD_ENTRY ||
           (last.kind == JDWP_EVENT_WATCH && last.flag == JDWP_ACCESS_SCOPE_ENDED);
}

static Phase phase_of(const Hit *hit) {
    if (hit->kind == BACK_END_HIT_THROW) {
        return PHASE_THROW;
    }
    bool has_arrived = hit->kind == BACK_END_HIT_TRACE ||
                       (hit->kind == BACK_END_HIT_EVENTS && is_at_arrival(hit->events));
    return has_arrived ? PHASE_ARRIVAL : PHASE_EFFECT;
}

static Hit read_hit(JdwpReader *body) {
    Hit hit = {.kind = jdwp_read_byte(body)};
    hit.position.moment = back_end_read_moment(body);
    hit.thread = jdwp_read_id(body);
    hit.location = jdwp_read_location(body);
    hit.height = (uint32_t)jdwp_read_int(body);
    JdwpBytes events = jdwp_read_bytes(body);
    hit.events = jdwp_reader(events.bytes, events.length);
    hit.position.phase = phase_of(&hit);
    return hit;
}

static void start_noting(Process *scanner, const Buffer *script, Position until, int32_t keep) {
    present_greet(scanner);
    script_send(script, scanner);
    process_start(scanner, BACK_END_NOTE, until, keep);
}

static JdwpError read_notes(Process *scanner, Arena *arena, Notes *notes) {
    process_begin(scanner, BACK_END_HITS);
    JdwpPacket reply = process_ask(scanner, arena);
    JDWP_TRY(reply.error);
    *notes = (Notes){.whole_from = back_end_read_moment(&reply.body)};
    notes->total = jdwp_read_long(&reply.body);
    for (size_t left = jdwp_read_count(&reply.body); left; left--) {
        VECTOR_PUSH_IN(arena, &notes->hits, read_hit(&reply.body));
    }
    return JDWP_OK;
}

JdwpError scan_run(Process *scanner, const Buffer *script, Position until, int32_t keep,
                   Arena *arena, Notes *notes) {
    start_noting(scanner, script, until, keep);
    JDWP_TRY(process_await(scanner));
    return read_notes(scanner, arena, notes);
}

static bool has_few_hits(Process *scanner) {
    AUTO_RELEASE Arena arena = {0};
    Notes notes;
    return read_notes(scanner, &arena, &notes) != JDWP_OK || notes.total < DENSE_HITS;
}

/* A far span that proves dense is given up, with the scanner still running. */
static JdwpError fill_span(Span *span, Process *scanner, const Scan *scan) {
    span->from = scanner->position;
    start_noting(scanner, scan->script, span->to, SPAN_HITS);
    bool may_give_up = scan->reach == SCAN_FAR && !scan->is_dense;
    JDWP_TRY(process_await_while(scanner, may_give_up ? has_few_hits : NULL));
    if (scanner->is_running) {
        return JDWP_OK;
    }
    Notes notes;
    JDWP_TRY(read_notes(scanner, &span->arena, &notes));
    if (moment_precedes(span->from.moment, notes.whole_from)) {
        span->from = (Position){notes.whole_from};
    }
    span->hits = notes.hits;
    /* A span without extent would be scanned for ever. */
    return position_precedes(span->from, span->to) ? JDWP_OK : JDWP_ERROR_INTERNAL;
}

static JdwpError scan_new_span(Scan *scan);

static JdwpError scan_from_near(Scan *scan) {
    scan->is_dense = true;
    scan->reach = SCAN_NEAR;
    return scan_new_span(scan);
}

static JdwpError scan_new_span(Scan *scan) {
    Process *scanner;
    JDWP_TRY(timeline_approach(scan->end, scan->reach, &scanner));
    Span *span = allocate_zeroed(sizeof *span);
    span->script =
        (JdwpBytes){arena_string(&span->arena, buffer_text(scan->script), scan->script->length),
                    scan->script->length};
    span->to = scan->end;
    JdwpError error = fill_span(span, scanner, scan);
    bool is_given_up = error == JDWP_OK && scanner->is_running;
    process_close(scanner);
    if (error != JDWP_OK || is_given_up) {
        free_span(span);
        return is_given_up ? scan_from_near(scan) : error;
    }
    VECTOR_PUSH(&spans, span);
    scan->span = span;
    scan->reach = scan->reach > SCAN_FAR / REACH_GROWTH ? SCAN_FAR : scan->reach * REACH_GROWTH;
    return JDWP_OK;
}

/* ---- Going through spans ---- */

static const Span *kept_span(const Scan *scan) {
    VECTOR_EACH (kept, &spans) {
        const Span *span = *kept;
        if (position_precedes(span->from, scan->end) && !position_precedes(span->to, scan->end) &&
            span->script.length == scan->script->length &&
            memcmp(span->script.bytes, buffer_text(scan->script), span->script.length) == 0) {
            return span;
        }
    }
    return NULL;
}

/* Only the scan's first span has hits at its end that are not wanted. */
static bool enter_earlier_span(Scan *scan) {
    bool is_first = !scan->span;
    scan->end = is_first ? scan->end : scan->span->from;
    waiting_note_progress(scan->end.moment.tick);
    if (scan->error || !position_precedes(timeline_start(), scan->end)) {
        return false;
    }
    const Span *kept = kept_span(scan);
    if (kept) {
        scan->span = kept;
    } else if ((scan->error = scan_new_span(scan)) != JDWP_OK) {
        return false;
    }
    const Hit *hits = scan->span->hits.items;
    scan->left = scan->span->hits.count;
    while (scan->left && (is_first ? !position_precedes(hits[scan->left - 1].position, scan->end)
                                   : position_precedes(scan->end, hits[scan->left - 1].position))) {
        scan->left--;
    }
    return true;
}

/* A span that was cut short may begin with some of the hits at its `from`. */
static const Hit *next_in_span(const Scan *scan) {
    const Hit *hit = scan->left ? &scan->span->hits.items[scan->left - 1] : NULL;
    return hit && position_precedes(scan->span->from, hit->position) ? hit : NULL;
}

Scan scan_begin(const Buffer *script, Position end, uint64_t reach) {
    while (spans.count > SPANS_KEPT) {
        free_span(spans.items[0]);
        VECTOR_REMOVE(&spans, 0);
    }
    return (Scan){.script = script, .end = end, .reach = reach};
}

const Hit *scan_previous(Scan *scan) {
    const Hit *hit;
    while (!(hit = next_in_span(scan))) {
        if (!enter_earlier_span(scan)) {
            return NULL;
        }
    }
    scan->left--;
    return hit;
}

const Hit *scan_previous_at(Scan *scan, Moment moment) {
    if (!next_in_span(scan) && moment_compare(scan->span->from.moment, moment) == 0) {
        scan->reach = SCAN_NEAR;
        enter_earlier_span(scan);
    }
    const Hit *hit = next_in_span(scan);
    return hit && moment_compare(hit->position.moment, moment) == 0 ? scan_previous(scan) : NULL;
}
