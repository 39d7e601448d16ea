#include "protocol/support/moment.h"

#include "tests/unit/unit.h"

/* A call of a leaf, a later instruction, a return, the end of a thread, and the next tick. */
static void texts_are_in_the_order_of_time(UNUSED void **state) {
    static const char *const texts[] = {"7",      "7.3.9",     "7.3.9.1", "7.3.9.65537",
                                        "7.3.12", "7.3.65535", "7.2.0",   "7.0.0",
                                        "8",      "8.100000.0"};
    Moment before = {0};
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        Moment moment;
        assert_true(moment_parse(texts[i], &moment));
        assert_true(moment_precedes(before, moment));
        MomentText printed = moment_text(moment);
        assert_string_equal(printed.text, texts[i]);
        before = moment;
    }
}

static void other_texts_are_refused(UNUSED void **state) {
    static const char *const texts[] = {
        "",     "-1",     " 7",        "7.",          "7.3",
        "7..9", "7.3.9x", "7.3.9.1.1", "7.3.9999999", "99999999999999999999"};
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        assert_false(moment_parse(texts[i], &(Moment){0}));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(texts_are_in_the_order_of_time),
                                       cmocka_unit_test(other_texts_are_refused)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
