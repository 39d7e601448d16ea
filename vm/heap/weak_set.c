#include "vm/heap/weak_set.h"

#include "vm/heap/spaces.h"

/* The first `old_count` lie in old. */
static References members;
static size_t old_count;

void weak_set_replace(References objects) {
    VECTOR_FREE(&members);
    members = objects;
    old_count = 0;
    weak_set_prune_young();
}

const References *weak_set_objects(void) {
    return &members;
}

/* Visits a range, and moves its survivors down to `kept`. Returns where they end. */
static size_t visit_range(size_t first, size_t end, size_t kept, RootVisitor *visitor) {
    for (size_t index = first; index < end; index++) {
        Object *cell = reference_decode(members.items[index]);
        visitor->visit(visitor, &cell);
        if (cell) {
            members.items[kept++] = reference_encode(cell);
        }
    }
    return kept;
}

void weak_set_visit(bool young_only, RootVisitor *visitor) {
    size_t first_young = old_count;
    old_count = young_only ? old_count : visit_range(0, old_count, 0, visitor);
    members.count = visit_range(first_young, members.count, old_count, visitor);
}

void weak_set_prune_young(void) {
    for (size_t index = old_count; index < members.count; index++) {
        Reference member = members.items[index];
        if (!is_young(reference_decode(member))) {
            members.items[index] = members.items[old_count];
            members.items[old_count++] = member;
        }
    }
}
