#include "vm/dump/signature.h"

#include "vm/core/object.h"
#include "vm/threads/walker.h"

enum {
    /* A program may overflow over and over, so a signature costs no more than a stack trace. */
    RECURSION_FRAMES = 1024,
    /* Enough to get past a library's checks and wrappers, to the code that called them. */
    PLACE_FRAMES = 16,
    /* A method is part of a recursion if it has so many frames, and an eighth as many as the
       commonest one. The calls made at the top of the stack have fewer. */
    FEWEST_TURNS = 3,
    MINOR_SHARE = 8,
};

static uint64_t mix(uint64_t first, uint64_t second) {
    return hash_bytes((uint64_t[]){first, second}, 2 * sizeof first);
}

/* Never 0, so that it can be a table's key. */
static uint64_t hash_of_method(const Method *method) {
    uint64_t names = (uint64_t)method->holder->name->hash << 32 | method->name->hash;
    return mix(names, method->descriptor->hash) | 1;
}

/* Hidden frames and reflection's accessors change as the library warms up. */
static bool is_stable(const Method *method) {
    return !(method->traits & TRAIT_HIDDEN) &&
           !starts_with(method->holder->name->text, "jdk/internal/reflect/");
}

Signature signature_of_class(const Class *thrown) {
    return (Signature){.hash = thrown->name->hash};
}

Signature signature_of_recursion(Thread *thread) {
    Signature signature = {0};
    FrameCursor frame;
    bool more = frame_first(&frame, thread);
    for (int i = 0; more && i < RECURSION_FRAMES; i++, more = frame_next(&frame)) {
        if (is_stable(frame.method)) {
            uint64_t key = hash_of_method(frame.method);
            uintptr_t count = (uintptr_t)table_get(&signature.methods, key);
            table_put(&signature.methods, key, (void *)(count + 1));
        }
    }
    return signature;
}

Signature signature_of_place(Thread *thread) {
    Signature signature = signature_of_class(object_class(thread->exception));
    FrameCursor frame;
    bool more = frame_first(&frame, thread);
    for (int used = 0; more && used < PLACE_FRAMES; more = frame_next(&frame)) {
        if (is_stable(frame.method)) {
            signature.hash = mix(signature.hash, hash_of_method(frame.method) + frame.bci);
            used++;
        }
    }
    return signature;
}

/* Whether each method of one recursion has a frame in the other. Asking for just one frame keeps
   the answer steady for a method whose count lies near the threshold. */
static bool recurs_within(const Table *methods, const Table *other) {
    uintptr_t most = 0;
    TABLE_EACH (entry, methods) {
        most = LARGER(most, (uintptr_t)entry->value);
    }
    uintptr_t threshold = LARGER(SMALLER(most, FEWEST_TURNS), most / MINOR_SHARE);
    TABLE_EACH (entry, methods) {
        if ((uintptr_t)entry->value >= threshold && !table_get(other, entry->key)) {
            return false;
        }
    }
    return true;
}

bool signatures_match(const Signature *one, const Signature *other) {
    return one->hash == other->hash && recurs_within(&one->methods, &other->methods) &&
           recurs_within(&other->methods, &one->methods);
}

void signature_free(Signature *signature) {
    table_free(&signature->methods);
}
