#include "protocol/dump/recursion.h"

#include "protocol/support/table.h"

enum { LONGEST_CYCLE = 2048, FEWEST_TURNS = 3, MINOR_SHARE = 20 };

/* The frames from `inner` to `outer`, both included, repeat every `period`. */
typedef struct Stretch {
    uint32_t inner, outer, period;
} Stretch;

static uint32_t length_of(Stretch stretch) {
    return stretch.period ? stretch.outer - stretch.inner + 1 : 0;
}

static bool same_site(const OverflowSite *sites, uint32_t one, uint32_t other, bool by_method) {
    return sites[one].method == sites[other].method &&
           (by_method || sites[one].bci == sites[other].bci);
}

static Stretch stretch_around(const OverflowSite *sites, uint32_t depth, uint32_t anchor,
                              uint32_t period, bool by_method) {
    uint32_t inner = anchor;
    uint32_t end = anchor;
    while (inner > 0 && same_site(sites, inner - 1, inner - 1 + period, by_method)) {
        inner--;
    }
    while (end + period < depth && same_site(sites, end, end + period, by_method)) {
        end++;
    }
    return (Stretch){inner, end + period - 1, period};
}

/* A stretch that covers half the stack passes through its middle. A multiple of a period only
   finds the same stretch again, unless the shorter one was a part of the true cycle. */
static Stretch longest_stretch(const OverflowSite *sites, uint32_t depth, bool by_method) {
    uint32_t anchor = depth / 2;
    for (uint32_t period = 1; period <= SMALLER(depth / FEWEST_TURNS, LONGEST_CYCLE); period++) {
        Stretch stretch = stretch_around(sites, depth, anchor, period, by_method);
        if (length_of(stretch) > depth / 2 && length_of(stretch) >= FEWEST_TURNS * period) {
            return stretch;
        }
    }
    return (Stretch){0};
}

static Recursion regular(const OverflowSite *sites, Stretch stretch, Arena *arena) {
    /* The last turn stands at another offset than the others, because it did not get to call. */
    if (stretch.inner > 0 &&
        same_site(sites, stretch.inner - 1, stretch.inner - 1 + stretch.period, true)) {
        stretch.inner--;
    }
    Recursion recursion = {.is_regular = true, .innermost = stretch.inner};
    for (int64_t index = stretch.outer; index >= stretch.inner; index -= stretch.period) {
        VECTOR_PUSH_IN(arena, &recursion.turns, (uint32_t)index);
    }
    for (uint32_t i = 0; i < stretch.period; i++) {
        uint32_t count = (length_of(stretch) - i + stretch.period - 1) / stretch.period;
        VECTOR_PUSH_IN(arena, &recursion.members, (RecursionMember){stretch.outer - i, count});
    }
    return recursion;
}

static Recursion irregular(const OverflowSite *sites, uint32_t depth, Arena *arena) {
    Table by_method = {0};
    uint32_t most = 0;
    for (uint32_t index = depth; index-- > 0;) {
        RecursionMember *member = table_get(&by_method, sites[index].method);
        if (!member) {
            member = arena_copy(arena, &(RecursionMember){index, 0}, sizeof *member);
            table_put(&by_method, sites[index].method, member);
        }
        member->count++;
        most = LARGER(most, member->count);
    }
    Recursion recursion = {0};
    for (uint32_t index = depth; index-- > 0;) {
        const RecursionMember *member = table_get(&by_method, sites[index].method);
        if (member->count < LARGER(FEWEST_TURNS, most / MINOR_SHARE)) {
            continue;
        }
        recursion.innermost = index;
        if (member->index == index) {
            VECTOR_PUSH_IN(arena, &recursion.members, *member);
        }
        if (same_site(sites, index, recursion.members.items[0].index, true)) {
            VECTOR_PUSH_IN(arena, &recursion.turns, index);
        }
    }
    table_free(&by_method);
    return recursion;
}

/* Where a method calls itself from several places, the methods repeat though the offsets do not. */
Recursion recursion_find(const OverflowSite *sites, uint32_t depth, Arena *arena) {
    Stretch stretch = longest_stretch(sites, depth, false);
    Stretch loose = longest_stretch(sites, depth, true);
    if (length_of(loose) > length_of(stretch) + 2 * LARGER(stretch.period, loose.period)) {
        stretch = loose;
    }
    return stretch.period ? regular(sites, stretch, arena) : irregular(sites, depth, arena);
}
