/* The fields of an EVENT_REFERENCES are the count of looks within its tick, and then a signed
   number for each reference: twice the distance from the one before, plus 1 if it was cleared and 0
   if it has died. */
#include "vm/heap/clearing.h"

#include "protocol/support/table.h"
#include "vm/heap/references.h"
#include "vm/heap/spaces.h"
#include "vm/library/fields.h"
#include "vm/outside/events.h"

static uint64_t last_number;

static struct {
    uint64_t tick;
    uint64_t count;
} looks;

typedef struct Numbered {
    Handle reference; /* weak in a recording, strong in a replay */
    uint64_t number;
} Numbered;

/* Those that are neither cleared nor dead, by number. */
static VECTOR(Numbered) active;

/* ---- Recording ---- */

/* So many of the first are in the old generation, where a minor collection changes nothing. */
static size_t old_count;
static Table just_cleared; /* by address */

static struct {
    Buffer fields;
    uint64_t last_number;
} notes;

void clearing_note(Object *reference) {
    table_put(&just_cleared, (uintptr_t)reference, reference);
}

/* False if it stays active. */
static bool settle(Numbered entry) {
    Object *reference = *entry.reference;
    if (reference && !table_get(&just_cleared, (uintptr_t)reference)) {
        return false;
    }
    if (reference) {
        references_make_pending(reference);
    }
    int64_t distance = (int64_t)(entry.number - notes.last_number);
    fields_add_number(&notes.fields, zigzag_encode(2 * distance + (reference != NULL)));
    notes.last_number = entry.number;
    heap_delete_root(entry.reference);
    return true;
}

void clearing_sweep(bool is_full) {
    size_t kept = old_count = is_full ? 0 : old_count;
    for (size_t i = kept; i < active.count; i++) {
        if (!settle(active.items[i])) {
            active.items[kept++] = active.items[i];
        }
    }
    active.count = kept;
    /* A full collection has yet to move them. */
    while (!is_full && old_count < kept && !is_young(*active.items[old_count].reference)) {
        old_count++;
    }
    table_free(&just_cleared);
}

static void record_notes(void) {
    record_begin(EVENT_REFERENCES);
    record_number(looks.count);
    record_raw(notes.fields.bytes, notes.fields.length);
    record_end();
    buffer_free(&notes.fields);
    notes.last_number = 0;
}

/* ---- Replaying ---- */

/* So many entries of `active` have lost their references. */
static size_t gap_count;

static int compare_numbers(const void *number, const void *entry) {
    uint64_t wanted = *(const uint64_t *)number;
    uint64_t found = ((const Numbered *)entry)->number;
    return (wanted > found) - (wanted < found);
}

/* Notes mostly name neighbours, so `guess` is tried first. NULL if there is no such entry. */
static Numbered *find_active(uint64_t number, Numbered *guess) {
    if (guess < active.items + active.count && guess->number == number) {
        return guess;
    }
    return bsearch(&number, active.items, active.count, sizeof(Numbered), compare_numbers);
}

static void close_gaps(void) {
    size_t kept = 0;
    VECTOR_EACH (entry, &active) {
        if (entry->reference) {
            active.items[kept++] = *entry;
        }
    }
    active.count = kept;
    gap_count = 0;
}

static bool notes_are_due(void) {
    Fields fields = replay_peek()->fields;
    uint64_t count;
    return replay_next_is(EVENT_REFERENCES) && fields_take_number(&fields, &count) &&
           count == looks.count;
}

static void clear(Object *reference) {
    if (object_class(reference)->strength == STRENGTH_FINAL) {
        final_reference_deactivate(reference);
    } else {
        reference_set_referent(reference, NULL);
    }
    references_make_pending(reference);
}

static void replay_notes(void) {
    replay_begin(EVENT_REFERENCES);
    replay_number();
    Numbered *next = active.items;
    for (uint64_t number = 0; replay_has_more();) {
        int64_t note = replay_signed();
        number += (uint64_t)(note >> 1);
        Numbered *entry = active.count ? find_active(number, next) : NULL;
        if (!entry || !entry->reference) {
            replay_diverge("the recording clears a reference that the program has not made");
        }
        if (note & 1) {
            clear(*entry->reference);
        }
        heap_delete_root(entry->reference);
        entry->reference = NULL;
        gap_count++;
        next = entry + 1;
    }
    if (gap_count > active.count / 2) {
        close_gaps();
    }
    replay_end();
}

/* ---- Both ---- */

void clearing_look(void) {
    if (!is_deterministic()) {
        return;
    }
    uint64_t now = clock_now();
    looks.count = now == looks.tick ? looks.count + 1 : 0;
    looks.tick = now;
    if (is_recording() && UNLIKELY(notes.fields.length)) {
        record_notes();
    } else if (is_replaying() && UNLIKELY(notes_are_due())) {
        replay_notes();
    }
}

Object *clearing_read_referent(const Object *reference) {
    clearing_look();
    return reference_referent(reference);
}

int32_t clearing_refers_to(const Object *reference, const Object *object) {
    return clearing_read_referent(reference) == object;
}

bool clearing_numbers_in(const Method *method) {
    return is_deterministic() && method->holder == known.Reference &&
           method->name == SYMBOL("<init>") &&
           method->descriptor == SYMBOL("(Ljava/lang/Object;Ljava/lang/ref/ReferenceQueue;)V");
}

/* It counts as a look, so that notes do not pile up in a program that makes no others. */
void clearing_number(Object *reference) {
    clearing_look();
    if (is_recording()) {
        VECTOR_PUSH(&active, (Numbered){heap_new_weak(reference), ++last_number});
    } else if (is_replaying()) {
        VECTOR_PUSH(&active, (Numbered){heap_new_global(reference), ++last_number});
    }
}
