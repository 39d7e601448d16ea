#include "vm/debug/back_end/hits.h"

#include "vm/debug/back_end/run.h"
#include "vm/debug/connection.h"
#include "vm/debug/events.h"
#include "vm/debug/ids.h"

typedef struct Note {
    Moment moment;
    Buffer text;
} Note;

/* Guarded by the debugger's lock. */
static struct {
    VECTOR(Note) ring; /* hit number n is at n % most */
    size_t most;
    bool keeps_first;
    size_t count; /* since the list was last emptied */
    uint64_t total;
    Moment whole_from;
} hits;

void hits_restart(Moment moment) {
    hits.count = 0;
    hits.whole_from = moment;
}

void hits_begin(Moment moment, int32_t most) {
    hits.most = most ? (size_t)labs(most) : SIZE_MAX;
    hits.keeps_first = most < 0;
    hits.total = 0;
    hits_restart(moment);
}

static Buffer *next_note(Moment moment) {
    size_t place = hits.count % hits.most;
    if (place == hits.ring.count) {
        VECTOR_PUSH(&hits.ring, (Note){0});
    }
    Note *note = &hits.ring.items[place];
    if (hits.count >= hits.most) {
        hits.whole_from = (Moment){note->moment.tick, note->moment.place + 1};
    }
    hits.count++;
    hits.total++;
    note->moment = moment;
    buffer_truncate(&note->text, 0);
    return &note->text;
}

static void write_note(Thread *thread, Hit hit, const Buffer *events) {
    Buffer *out = next_note(hit.moment);
    jdwp_put_byte(out, hit.kind);
    back_end_put_moment(out, hit.moment);
    jdwp_put_id(out, ids_of_object(thread->object));
    jdwp_put_location(out, events_location(hit.frame));
    jdwp_put_int(out, (int32_t)hit.height);
    jdwp_put_bytes(out, buffer_text(events), events->length);
}

void hits_add(Thread *thread, Hit hit) {
    AUTO_BUFFER Buffer no_events = {0};
    jdwp_put_int(&no_events, 0);
    debug_lock(thread);
    write_note(thread, hit, &no_events);
    debug_unlock(thread);
}

void hits_add_events(Occurrence *occurrence, Matches *matches) {
    if (hits.keeps_first && hits.count == hits.most) {
        hits.total++;
        events_discard(matches);
        return;
    }
    Thread *thread = occurrence->thread;
    const AccessTime *access = occurrence->access;
    FrameCursor frame = access ? run_instruction_frame(thread) : occurrence->frame;
    if (access && access->bci >= 0 && !the_clock.is_paused) {
        frame.bci = access->bci;
    }
    Hit hit = {.kind = occurrence->is_throw ? BACK_END_HIT_THROW : BACK_END_HIT_EVENTS,
               .moment = access ? access->moment : run_moment(thread),
               .frame = &frame};
    occurrence->frame = frame; /* the events, too, are where the hit is */
    AUTO_BUFFER Buffer events = {0};
    debug_lock(thread);
    ids_are_fleeting = true;
    if (events_encode(occurrence, matches, &events)) {
        write_note(thread, hit, &events);
    }
    ids_are_fleeting = false;
    debug_unlock(thread);
}

JdwpError hits_serve(Command *command) {
    size_t kept = SMALLER(hits.count, hits.most);
    back_end_put_moment(command->out, hits.whole_from);
    jdwp_put_long(command->out, (int64_t)hits.total);
    jdwp_put_int(command->out, (int32_t)kept);
    for (size_t number = hits.count - kept; number < hits.count; number++) {
        const Buffer *text = &hits.ring.items[number % hits.most].text;
        buffer_append(command->out, text->bytes, text->length);
    }
    return JDWP_OK;
}
