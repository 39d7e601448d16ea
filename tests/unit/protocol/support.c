#include <stdlib.h>
#include <string.h>

#include "protocol/support/size.h"
#include "protocol/support/table.h"
#include "protocol/support/unicode.h"
#include "tests/unit/unit.h"

static void sizes_take_units(UNUSED void **state) {
    static const struct {
        const char *text;
        size_t size;
    } cases[] = {{"0", 0},        {"512", 512},      {"010k", 10 * KIB}, {"64M", 64 * MIB},
                 {"2g", 2 * GIB}, {"1t", KIB * GIB}, {"0x10m", 16 * MIB}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        size_t size;
        assert_true(size_parse(cases[i].text, &size));
        assert_int_equal(size, cases[i].size);
    }
}

static void malformed_sizes_are_refused(UNUSED void **state) {
    static const char *const texts[] = {
        "", "m", "-1", " 1", "1mb", "1.5g", "1 k", "99999999999t", "99999999999999999999"};
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        size_t size;
        assert_false(size_parse(texts[i], &size));
    }
}

static void a_table_agrees_with_an_array(UNUSED void **state) {
    enum { KEYS = 500, STEPS = 50000 };
    char *model[KEYS] = {0};
    Table table = {0};
    unsigned seed = 1;
    for (int step = 1; step <= STEPS; step++) {
        size_t index = rand_r(&seed) % KEYS;
        uint64_t key = (index + 1) * 4096;
        assert_ptr_equal(table_get(&table, key), model[index]);
        if (rand_r(&seed) % 2) {
            model[index] = (char *)model + step % sizeof model;
            table_put(&table, key, model[index]);
        } else {
            assert_ptr_equal(table_remove(&table, key), model[index]);
            model[index] = NULL;
        }
    }
    table_free(&table);
}

static void any_java_text_survives_both_encodings(UNUSED void **state) {
    static const uint16_t edges[] = {0,     'a',    0x7f,   0x80,   0x7ff,
                                     0x800, 0xd800, 0xdbff, 0xdc00, 0xffff};
    enum { COUNT = COUNT_OF(edges), LENGTH = 3 };
    for (int choice = 0; choice < 2 * COUNT * COUNT * COUNT; choice++) {
        uint16_t units[LENGTH];
        for (int i = 0, rest = choice / 2; i < LENGTH; i++, rest /= COUNT) {
            units[i] = edges[rest % COUNT];
        }
        AUTO_BUFFER Buffer bytes = {0};
        utf8_encode(&bytes, units, LENGTH, choice % 2 ? UTF8_MODIFIED : UTF8_STANDARD);
        uint16_t decoded[3 * LENGTH];
        assert_int_equal(utf8_decode(bytes.bytes, bytes.length, decoded), LENGTH);
        assert_memory_equal(decoded, units, sizeof units);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sizes_take_units),
        cmocka_unit_test(malformed_sizes_are_refused),
        cmocka_unit_test(a_table_agrees_with_an_array),
        cmocka_unit_test(any_java_text_survives_both_encodings),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
