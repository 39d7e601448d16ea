/* The heap checker of -XX:+VerifyHeap. */
#include "vm/heap/collect.h"
#include "vm/heap/marks.h"
#include "vm/heap/metaspace.h"
#include "vm/heap/roots.h"
#include "vm/heap/thread_roots.h"
#include "vm/heap/walk.h"
#include "vm/threads/walker.h"

typedef struct Checker {
    RootVisitor visitor;
    const char *when;
    Marks starts;
    Object *holder;
    Thread *thread;
} Checker;

static _Noreturn void fail(const Checker *checker, const char *fault, const void *place,
                           const void *value) {
    const char *where = checker->holder ? object_class(checker->holder)->name->text : "a root cell";
    size_t offset = checker->holder ? (size_t)((char *)place - (char *)checker->holder) : 0;
    FrameCursor top;
    if (checker->thread) {
        where = frame_first(&top, checker->thread) ? top.method->name->text : "a thread";
    }
    fatal("heap check %s: %s: %p at %p (%s+%zu)", checker->when, fault, value, place, where,
          offset);
}

static bool is_object(const Checker *checker, const Object *object) {
    return (char *)object >= heap.base && (char *)object < heap.end &&
           (uintptr_t)object % OBJECT_ALIGNMENT == 0 &&
           marks_test(checker->starts, reference_encode(object));
}

static void check_covers(const Checker *checker, const char *start, size_t size) {
    for (size_t card = card_index(start + CARD_SIZE - 1); card <= card_index(start + size - 1);
         card++) {
        if ((char *)reference_decode(heap.covers[card]) != start) {
            fail(checker, "a card does not know its first object", start, NULL);
        }
    }
}

/* This walk does not yet trust the headers. */
static void find_starts(Checker *checker, const Region *region) {
    char *place = region->base;
    while (place < region->top) {
        Object *object = (Object *)place;
        size_t size = gap_size(object);
        if (!size) {
            if (!metaspace_holds(object_class(object))) {
                fail(checker, "no class in a header (after this object)", place,
                     object_class(object));
            }
            size = object_size(object);
            marks_set(checker->starts, reference_encode(object));
            checker->holder = object;
        }
        if (region == OLD) {
            check_covers(checker, place, size);
        }
        place += size;
    }
    if (place != region->top || region->top > region->end) {
        fail(checker, "a space overruns its end", place, region->top);
    }
}

ALWAYS_INLINE void check_field(void *context, Reference *field) {
    Object *target = reference_decode(*field);
    if (target && !is_object(context, target)) {
        fail(context, "a field points to no object", field, target);
    }
    if (is_young(target) && !is_young(field) && heap_cards[card_index(field)] != CARD_DIRTY) {
        fail(context, "a young object is held from a clean card", field, target);
    }
}

static void check_objects(Checker *checker, const Region *region) {
    for (char *place = region->base; place < region->top; place += walk_step((Object *)place)) {
        checker->holder = (Object *)place;
        if (!gap_size(checker->holder)) {
            scan_all(checker->holder, object_class(checker->holder), check_field, checker);
        }
    }
}

static void check_root(RootVisitor *visitor, Object **root) {
    Checker *checker = (Checker *)visitor;
    if (!is_object(checker, *root)) {
        fail(checker, "a root points to no object", root, *root);
    }
    if (!checker->thread && is_young(*root) && roots_kind_of(root) &&
        !roots_is_listed_young(root)) {
        fail(checker, "a root was written without heap_set_root", root, *root);
    }
}

void heap_verify(const char *when) {
    Checker checker = {.visitor = {check_root}, .when = when, .starts = marks_new()};
    for (Space space = 0; space < SPACE_METASPACE; space++) {
        find_starts(&checker, &heap.regions[space]);
    }
    for (Space space = 0; space < SPACE_METASPACE; space++) {
        check_objects(&checker, &heap.regions[space]);
    }
    checker.holder = NULL;
    roots_visit(ROOTS_ALL, &checker.visitor);
    EACH_THREAD (thread) {
        checker.thread = thread;
        thread_visit_roots(thread, &checker.visitor);
    }
    marks_free(checker.starts);
}
