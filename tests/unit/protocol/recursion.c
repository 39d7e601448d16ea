#include "tests/unit/unit.h"

#include <ctype.h>

#include "protocol/dump/recursion.h"

/* A stack is written outermost first, a letter for each frame. A capital is the same method as its
   small letter, at another offset. */
static Recursion find(Arena *arena, const char *lead_in, const char *cycle, int turns,
                      const char *tail) {
    AUTO_BUFFER Buffer stack = {0};
    buffer_append_text(&stack, lead_in);
    while (turns--) {
        buffer_append_text(&stack, cycle);
    }
    buffer_append_text(&stack, tail);
    OverflowSite *sites = ARENA_ARRAY(arena, OverflowSite, stack.length);
    uint32_t *site_of = ARENA_ARRAY(arena, uint32_t, stack.length);
    for (uint32_t i = 0; i < stack.length; i++) {
        int letter = (unsigned char)stack.bytes[i];
        site_of[stack.length - 1 - i] = i;
        sites[i] = (OverflowSite){(uint64_t)tolower(letter), isupper(letter)};
    }
    return recursion_find(&(OverflowStack){.depth = (uint32_t)stack.length,
                                           .sites = sites,
                                           .site_count = stack.length,
                                           .site_of = site_of},
                          arena);
}

static void check(Recursion recursion, bool is_regular, size_t members, size_t turns,
                  uint32_t last_calls) {
    assert_int_equal(recursion.is_regular, is_regular);
    assert_int_equal(recursion.members.count, members);
    assert_int_equal(members ? recursion.members.items[0].count : 0, turns);
    assert_int_equal(recursion.last_turns.count, SMALLER(turns, RECURSION_LAST_TURNS));
    assert_int_equal(recursion.innermost, last_calls);
}

static void cycles_are_found(UNUSED void **state) {
    AUTO_RELEASE Arena arena = {0};
    check(find(&arena, "ml", "a", 100, ""), true, 1, 100, 0);
    check(find(&arena, "ml", "ab", 100, "Axyz"), true, 2, 101, 3);
    check(find(&arena, "ml", "ab", 5000, "x"), true, 2, 5000, 1);
    check(find(&arena, "m", "aaaab", 100, ""), true, 5, 100, 0);
    check(find(&arena, "m", "aAAaAaaa", 100, "x"), true, 8, 100, 1);
    check(find(&arena, "maAAaAaaaAAAaAaAAa", "", 0, "x"), true, 1, 17, 1);
}

static void other_stacks_are_not_called_cycles(UNUSED void **state) {
    AUTO_RELEASE Arena arena = {0};
    check(find(&arena, "m", "", 0, ""), false, 0, 0, 0);
    check(find(&arena, "mabcdab", "", 0, ""), false, 0, 0, 0);
    check(find(&arena, "maabaaababbabbbaabab", "", 0, "x"), false, 2, 10, 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(cycles_are_found),
        cmocka_unit_test(other_stacks_are_not_called_cycles),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
