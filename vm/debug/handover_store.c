/* A hash table that is read without a lock: an entry is complete before its bucket names it, and is
   freed only at a safepoint. */
#include "vm/debug/handover_store.h"
#include "vm/host/mutex.h"

#include <stdlib.h>
#include <string.h>

enum {
    BUCKET_COUNT = 1 << 14,
    /* Room for about 14,000 of the deepest stacks. */
    MOST_BYTES = 8 << 20,
};

static Mutex lock = MUTEX(HANDOVERS);
static Handover *_Atomic buckets[BUCKET_COUNT];
static Handover *numbered[HANDOVER_NUMBERS];
static uint32_t highest_number;
static uint32_t last_taken; /* no number up to this one is free */
static size_t bytes_used;

static size_t size_of(const Handover *handover) {
    return sizeof *handover + handover->frame_count * sizeof(HandoverFrame);
}

/* Frames are words, so a multiplication for each is enough, and faster than hash_bytes. */
static uint64_t hash_of(const Handover *handover) {
    const uint64_t golden_ratio = 0x9E3779B97F4A7C15;
    uint64_t hash = (uintptr_t)handover->earlier;
    for (unsigned i = 0; i < handover->frame_count; i++) {
        uint64_t word;
        memcpy(&word, &handover->frames[i], sizeof word);
        hash = (hash ^ hash >> 32 ^ word) * golden_ratio;
    }
    return hash >> 32;
}

static Handover *find(const Handover *wanted, uint64_t hash) {
    for (Handover *held = buckets[hash % BUCKET_COUNT]; held; held = held->next_in_bucket) {
        if (held->hash == hash && held->earlier == wanted->earlier && held->kind == wanted->kind &&
            held->is_cut == wanted->is_cut && held->frame_count == wanted->frame_count &&
            memcmp(held->frames, wanted->frames, held->frame_count * sizeof(HandoverFrame)) == 0) {
            return held;
        }
    }
    return NULL;
}

static void link_in(Handover *handover) {
    handover->next_in_bucket = buckets[handover->hash % BUCKET_COUNT];
    buckets[handover->hash % BUCKET_COUNT] = handover;
}

static Handover *add(const Handover *wanted, uint64_t hash) {
    while (last_taken + 1 < HANDOVER_NUMBERS && numbered[last_taken + 1]) {
        last_taken++;
    }
    if (last_taken + 1 == HANDOVER_NUMBERS || bytes_used > MOST_BYTES) {
        return NULL;
    }
    Handover *added = allocate_zeroed(size_of(wanted));
    *added = (Handover){.earlier = wanted->earlier,
                        .kind = wanted->kind,
                        .is_cut = wanted->is_cut,
                        .frame_count = wanted->frame_count,
                        .frames = (HandoverFrame *)(added + 1),
                        .number = ++last_taken,
                        .chain_length = wanted->earlier ? wanted->earlier->chain_length + 1 : 1,
                        .hash = hash};
    memcpy(added->frames, wanted->frames, wanted->frame_count * sizeof(HandoverFrame));
    numbered[added->number] = added;
    highest_number = LARGER(highest_number, added->number);
    bytes_used += size_of(added);
    link_in(added);
    return added;
}

static Handover *find_or_add(const Handover *wanted) {
    uint64_t hash = hash_of(wanted);
    Handover *held = find(wanted, hash);
    if (!held) {
        mutex_lock(&lock);
        held = find(wanted, hash);
        held = held ? held : add(wanted, hash);
        mutex_unlock(&lock);
    }
    return held;
}

/* The first `count` links of a longer chain; NULL if the store is full. */
static Handover *latest_links(const Handover *chain, unsigned count) {
    Handover link = {.earlier = count > 1 ? latest_links(chain->earlier, count - 1) : NULL,
                     .kind = chain->kind,
                     .is_cut = chain->is_cut || count == 1,
                     .frame_count = chain->frame_count,
                     .frames = chain->frames};
    return count == 1 || link.earlier ? find_or_add(&link) : NULL;
}

Handover *handover_intern(const Handover *wanted) {
    Handover *earlier = wanted->earlier;
    if (!earlier || earlier->chain_length < HANDOVER_LONGEST_CHAIN) {
        return find_or_add(wanted);
    }
    if (!earlier->shortened) {
        earlier->shortened = latest_links(earlier, HANDOVER_LONGEST_CHAIN - 1);
    }
    Handover shorter = *wanted;
    shorter.earlier = earlier->shortened;
    return shorter.earlier ? find_or_add(&shorter) : NULL;
}

Handover *handover_numbered(uint32_t number) {
    return numbered[number];
}

bool handover_store_is_crowded(void) {
    size_t count = 0;
    for (uint32_t number = 1; number <= highest_number; number++) {
        count += numbered[number] != NULL;
    }
    return bytes_used > MOST_BYTES / 2 || count > HANDOVER_NUMBERS / 2;
}

void handover_keep(uint32_t number) {
    for (Handover *link = numbered[number]; link && !link->is_needed; link = link->earlier) {
        link->is_needed = true;
    }
}

void handover_store_sweep(void) {
    memset((void *)buckets, 0, sizeof buckets);
    last_taken = 0;
    for (uint32_t number = 1; number <= highest_number; number++) {
        Handover *handover = numbered[number];
        if (handover && handover->is_needed) {
            handover->is_needed = false;
            handover->shortened = NULL;
            link_in(handover);
        } else if (handover) {
            bytes_used -= size_of(handover);
            free(handover);
            numbered[number] = NULL;
        }
    }
}

void handover_store_forget(const Class *class, bool is_unloaded) {
    for (uint32_t number = 1; number <= highest_number; number++) {
        const Handover *handover = numbered[number];
        for (unsigned i = 0; handover && i < handover->frame_count; i++) {
            HandoverFrame *frame = &handover->frames[i];
            if (frame->method && ((Method *)(uintptr_t)frame->method)->holder == class) {
                *frame = (HandoverFrame){is_unloaded ? 0 : frame->method, -1};
            }
        }
    }
}
