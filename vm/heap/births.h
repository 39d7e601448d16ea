/* Birth numbers, which name an object or a class alike in every replay of a recording. They are
   kept only under a debugger that can go back, and then cost each object a word at its end.

   An object's birth is the next number, but at least BIRTHS_PER_TICK for each tick so far. So it
   tells when the object was made. It also means that an allocation which only one tier makes, as
   in an intrinsic or for a debugger, shifts no number beyond its own tick. A mirror has none.

   Only the thread whose turn it is gives births. */
#pragma once

#include "vm/core/object.h"
#include "vm/threads/thread.h"

enum {
    /* A constructor ticks, so few ticks see more allocations. Those borrow from the next ticks. */
    BIRTHS_PER_TICK = 4,
    /* The throwaway copies of a replay that can be told apart. */
    MOST_BIRTH_RANGES = 1 << 12,
};

/* Births and ordinals from these on are not the history's. */
#define FIRST_STRAY_BIRTH ((uint64_t)1 << 50)
#define FIRST_STRAY_ORDINAL ((uint32_t)1 << 31)

typedef struct Births {
    uint64_t last;
    /* The allocation that takes `last` past this calls debug_on_birth, which must raise it. */
    uint64_t alarm;
    uint64_t last_by_service;      /* the VM's own threads are no part of the history */
    _Atomic uint32_t last_ordinal; /* of a class */
} Births;

extern Births births;

static inline bool births_are_kept(void) {
    return birth_size;
}

/* Before the first class is loaded. */
void births_begin(void);
/* From now on births and ordinals come from that range, which is not 0. */
void births_leave_history(unsigned range);

void births_give(const Thread *thread, Object *object, size_t size);
/* The same, unless that would pass the alarm. */
bool births_try_give(const Thread *thread, Object *object, size_t size);

/* An ordinal counts the classes as they are defined, and an array has its element's. Where births
   are kept it comes from the class's name and loader instead, unless it is hidden. The VM loads
   boot classes when it sees fit, and a debugger's call may load any class ahead of the program. */
void births_give_ordinal(Class *class);

uint64_t object_birth(const Object *object);
/* Whether the history has come to it. */
bool birth_has_happened(uint64_t birth);
/* Makes it likely that births_find comes to the object at once, in any fork. */
void births_note_place(const Object *object);
/* Walks the heap, at a safepoint. NULL if the object has been collected. */
Object *births_find(uint64_t birth);
