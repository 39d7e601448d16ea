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

static bool same_site(const OverflowStack *stack, uint32_t one, uint32_t other, bool by_method) {
    OverflowSite first = overflow_site(stack, one);
    OverflowSite second = overflow_site(stack, other);
    return first.method == second.method && (by_method || first.bci == second.bci);
}

/* Grows a stretch that is known to repeat, in both directions. */
static Stretch widen(const OverflowStack *stack, Stretch stretch, bool by_method) {
    uint32_t period = stretch.period;
    while (stretch.inner > 0 &&
           same_site(stack, stretch.inner - 1, stretch.inner - 1 + period, by_method)) {
        stretch.inner--;
    }
    while (stretch.outer + 1 < stack->depth &&
           same_site(stack, stretch.outer + 1, stretch.outer + 1 - period, by_method)) {
        stretch.outer++;
    }
    return stretch;
}

/* A stretch that covers half the stack passes through its middle. A multiple of a period only
   finds the same stretch again, unless the shorter one was a part of the true cycle; so it starts
   from that stretch, which keeps the search linear. */
static Stretch longest_stretch(const OverflowStack *stack, bool by_method) {
    uint32_t anchor = stack->depth / 2;
    Stretch longest = {0};
    for (uint32_t period = 1; period <= SMALLER(stack->depth / FEWEST_TURNS, LONGEST_CYCLE);
         period++) {
        Stretch stretch = {anchor, anchor + period - 1, period};
        if (longest.period && period % longest.period == 0 && stretch.outer <= longest.outer) {
            stretch = (Stretch){longest.inner, longest.outer, period};
        }
        stretch = widen(stack, stretch, by_method);
        if (length_of(stretch) > stack->depth / 2 && length_of(stretch) >= FEWEST_TURNS * period) {
            return stretch;
        }
        longest = length_of(stretch) > length_of(longest) ? stretch : longest;
    }
    return (Stretch){0};
}

static void note_turn(Recursion *recursion, uint32_t index, Arena *arena) {
    if (recursion->last_turns.count < RECURSION_LAST_TURNS) {
        VECTOR_PUSH_IN(arena, &recursion->last_turns, index);
    }
}

static Recursion regular(const OverflowStack *stack, Stretch stretch, Arena *arena) {
    /* The last turn stands at another offset than the others, because it did not get to call. */
    if (stretch.inner > 0 &&
        same_site(stack, stretch.inner - 1, stretch.inner - 1 + stretch.period, true)) {
        stretch.inner--;
    }
    Recursion recursion = {.is_regular = true, .innermost = stretch.inner};
    for (uint32_t i = 0; i < stretch.period; i++) {
        uint32_t count = (length_of(stretch) - i + stretch.period - 1) / stretch.period;
        VECTOR_PUSH_IN(arena, &recursion.members, (RecursionMember){stretch.outer - i, count});
    }
    for (uint32_t index = stretch.inner + (stretch.outer - stretch.inner) % stretch.period;
         index <= stretch.outer; index += stretch.period) {
        note_turn(&recursion, index, arena);
    }
    return recursion;
}

/* For each site, the tally of its method. */
static RecursionMember **tally_methods(const OverflowStack *stack, Arena *arena) {
    RecursionMember **tallies = ARENA_ARRAY(arena, RecursionMember *, stack->site_count);
    Table by_method = {0};
    for (size_t site = 0; site < stack->site_count; site++) {
        tallies[site] = table_get(&by_method, stack->sites[site].method);
        if (!tallies[site]) {
            tallies[site] = ARENA_NEW(arena, RecursionMember);
            table_put(&by_method, stack->sites[site].method, tallies[site]);
        }
    }
    table_free(&by_method);
    for (uint32_t index = 0; index < stack->depth; index++) {
        RecursionMember *tally = tallies[stack->site_of[index]];
        *tally = (RecursionMember){index, tally->count + 1};
    }
    return tallies;
}

static Recursion irregular(const OverflowStack *stack, Arena *arena) {
    RecursionMember **tallies = tally_methods(stack, arena);
    uint32_t most = 0;
    for (size_t site = 0; site < stack->site_count; site++) {
        most = LARGER(most, tallies[site]->count);
    }
    Recursion recursion = {0};
    for (uint32_t index = stack->depth; index-- > 0;) {
        const RecursionMember *member = tallies[stack->site_of[index]];
        if (member->count >= LARGER(FEWEST_TURNS, most / MINOR_SHARE)) {
            recursion.innermost = index;
            if (member->index == index) {
                VECTOR_PUSH_IN(arena, &recursion.members, *member);
            }
        }
    }
    for (uint32_t index = 0; recursion.members.count && index < stack->depth; index++) {
        if (same_site(stack, index, recursion.members.items[0].index, true)) {
            note_turn(&recursion, index, arena);
        }
    }
    return recursion;
}

/* Where a method calls itself from several places, the methods repeat though the offsets do not. */
Recursion recursion_find(const OverflowStack *stack, Arena *arena) {
    Stretch stretch = longest_stretch(stack, false);
    Stretch loose = longest_stretch(stack, true);
    if (length_of(loose) > length_of(stretch) + 2 * LARGER(stretch.period, loose.period)) {
        stretch = loose;
    }
    return stretch.period ? regular(stack, stretch, arena) : irregular(stack, arena);
}
