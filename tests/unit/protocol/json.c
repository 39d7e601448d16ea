#include "tests/unit/unit.h"

#include <stdlib.h>
#include <string.h>

#include "protocol/json/decimal.h"
#include "protocol/json/json.h"
#include "protocol/support/unicode.h"

enum { TRIALS = 20000 };

static uint64_t random_bits(unsigned short seed[3]) {
    return (uint64_t)jrand48(seed) << 32 ^ (uint32_t)jrand48(seed);
}

static void doubles_print_as_in_java(UNUSED void **state) {
    static const struct {
        double value;
        const char *text;
    } cases[] = {{0, "0.0"},
                 {-0.0, "-0.0"},
                 {100, "100.0"},
                 {0.001, "0.001"},
                 {0.0001, "1.0E-4"},
                 {9999999, "9999999.0"},
                 {1e7, "1.0E7"},
                 {0.1 + 0.2, "0.30000000000000004"},
                 {4.9e-324, "4.9E-324"},
                 {-12.5, "-12.5"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        AUTO_BUFFER Buffer text = {0};
        decimal_append_double(&text, cases[i].value);
        assert_string_equal(text.bytes, cases[i].text);
    }
}

static uint64_t through_json(Type type, uint64_t bits) {
    AUTO_JSON cJSON *item = json_primitive(type, bits);
    AUTO_BUFFER Buffer text = {0};
    json_append_tree(&text, item);
    AUTO_JSON cJSON *parsed = json_parse(text.bytes, text.length);
    uint64_t result = 0;
    assert_true(json_read_primitive(parsed, type, &result));
    return result;
}

static void primitives_come_back_exactly(UNUSED void **state) {
    unsigned short seed[3] = {1, 2, 3};
    for (int i = 0; i < TRIALS; i++) {
        uint64_t bits = random_bits(seed);
        assert_int_equal(through_json(TYPE_LONG, bits), bits);
        assert_int_equal(through_json(TYPE_INT, (uint64_t)(int32_t)bits), (uint64_t)(int32_t)bits);
        assert_int_equal(through_json(TYPE_CHAR, (uint16_t)bits), (uint16_t)bits);
        /* JSON has one NaN, so the other patterns are left out. */
        if (bits << 1 <= UINT64_C(0x7ff) << 53) {
            assert_int_equal(through_json(TYPE_DOUBLE, bits), bits);
        }
        if ((uint32_t)(bits << 1) <= UINT32_C(0xff) << 24) {
            assert_int_equal(through_json(TYPE_FLOAT, (uint32_t)bits), (uint32_t)bits);
        }
    }
}

static void strings_come_back_exactly(UNUSED void **state) {
    static const uint16_t alphabet[] = {0,    '\n', '"',  '\\',   'u',    '0',
                                        0x7f, 0x9b, 0xe9, 0xd800, 0xdc00, 0xffff};
    unsigned short seed[3] = {4, 5, 6};
    for (int i = 0; i < TRIALS; i++) {
        uint16_t units[6];
        for (size_t k = 0; k < COUNT_OF(units); k++) {
            units[k] = alphabet[random_bits(seed) % COUNT_OF(alphabet)];
        }
        AUTO_BUFFER Buffer streamed = {0};
        AUTO_BUFFER Buffer printed = {0};
        AUTO_JSON cJSON *item = json_units(units, COUNT_OF(units));
        json_append_units(&streamed, units, COUNT_OF(units));
        json_append_tree(&printed, item);
        const Buffer *texts[] = {&streamed, &printed};
        for (size_t k = 0; k < COUNT_OF(texts); k++) {
            AUTO_JSON cJSON *parsed = json_parse(texts[k]->bytes, texts[k]->length);
            uint16_t back[4 * COUNT_OF(units)];
            assert_int_equal(utf8_decode(parsed->valuestring, strlen(parsed->valuestring), back),
                             COUNT_OF(units));
            assert_memory_equal(back, units, sizeof units);
        }
    }
}

static void each_byte_is_noticed_in_each_place(UNUSED void **state) {
    for (int byte = 0; byte <= UINT8_MAX; byte++) {
        for (size_t place = 0; place < 11; place++) {
            char text[] = "plain ~text";
            text[place] = (char)byte;
            uint16_t units[sizeof text];
            AUTO_BUFFER Buffer expected = {0};
            AUTO_BUFFER Buffer given = {0};
            json_append_units(&expected, units, utf8_decode(text, sizeof text - 1, units));
            json_append_utf8(&given, text, sizeof text - 1);
            assert_string_equal(given.bytes, expected.bytes);
        }
    }
}

static void odd_text_is_escaped(UNUSED void **state) {
    AUTO_JSON cJSON *item =
        cJSON_CreateString("\xc0\x80 \xed\xa0\x80 \xff \xc2\x9b \xed\xa0\xbd\xed\xb8\x80");
    AUTO_BUFFER Buffer text = {0};
    json_append_tree(&text, item);
    assert_string_equal(text.bytes, "\"\\u0000 \\ud800 \xef\xbf\xbd \\u009b \xf0\x9f\x98\x80\"");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(doubles_print_as_in_java),
        cmocka_unit_test(primitives_come_back_exactly),
        cmocka_unit_test(strings_come_back_exactly),
        cmocka_unit_test(each_byte_is_noticed_in_each_place),
        cmocka_unit_test(odd_text_is_escaped),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
