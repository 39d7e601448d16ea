/* The parser and the readers of its results, on a class file written out by hand. */
#include "vm/classfile/parser.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

#include "tests/unit/unit.h"
#include "vm/classfile/attributes.h"

#define U2(number) (number) >> 8, (number)&255
#define U4(number) 0, 0, U2(number)
#define UTF8(...) CONSTANT_UTF8, U2(sizeof((char[]){__VA_ARGS__})), __VA_ARGS__

enum { VERSION_OFFSET = 7 };

// clang-format off
static const uint8_t sound[] = {
    0xca, 0xfe, 0xba, 0xbe, U2(0), U2(VERSION_JAVA_11), U2(12),
    /* 1 */ UTF8('T'), CONSTANT_CLASS, U2(1),
    /* 3 */ UTF8('U'), CONSTANT_CLASS, U2(3),
    /* 5 */ UTF8('(', 'J', '[', 'D', ')', 'Z'),
    /* 6 */ UTF8('C', 'o', 'd', 'e'),
    /* 7 */ UTF8('L', 'i', 'n', 'e', 'N', 'u', 'm', 'b', 'e', 'r', 'T', 'a', 'b', 'l', 'e'),
    /* 8 */ UTF8('N', 'e', 's', 't', 'H', 'o', 's', 't'),
    /* 9 */ CONSTANT_LONG, U4(1), U4(2),
    /* 11 */ CONSTANT_NAME_AND_TYPE, U2(1), U2(5),
    U2(ACC_PUBLIC), U2(2), U2(4), U2(0), U2(0),
    U2(1), U2(ACC_PUBLIC), U2(1), U2(5), U2(1),
        U2(6), U4(39), U2(1), U2(4), U4(3), OP_NOP, OP_ICONST_0, OP_IRETURN, U2(0), U2(2),
            U2(7), U4(6), U2(1), U2(2), U2(20),
            U2(7), U4(6), U2(1), U2(0), U2(10),
    U2(1), U2(8), U4(2), U2(4),
};
// clang-format on

static Class parsed(const uint8_t *file, bool trusted) {
    Class class = {0};
    assert_true(class_parse(&class, (Bytes){file, sizeof sound},
                            &(ParseOptions){.trusted = trusted}, &(ParseFailure){0}));
    return class;
}

static void trust_changes_no_result(UNUSED void **state) {
    for (int trusted = 0; trusted < 2; trusted++) {
        Class class = parsed(sound, trusted);
        assert_ptr_equal(class.name, symbol_of("T"));
        assert_int_equal(class.methods[0]->argument_slots, 4);
        assert_int_equal(class.methods[0]->result, TYPE_BOOLEAN);
        assert_int_equal(class.methods[0]->body->code_length, 3);
        assert_int_equal(pool_number(class.pool, 9).j, (1LL << 32) + 2);
        assert_int_equal(pool_tag(class.pool, 10), CONSTANT_UNUSED);
        assert_string_equal(pool_member(class.pool, 11).descriptor->text, "(J[D)Z");
        arena_release(&class.arena);
    }
}

static void lines_come_from_every_table(UNUSED void **state) {
    Class class = parsed(sound, false);
    const Body *body = class.methods[0]->body;
    assert_int_equal(body_line_at(body, 1), 10);
    assert_int_equal(body_line_at(body, 2), 20);
    size_t count;
    assert_int_equal(body_lines(body, &class.arena, &count)[1].line, 10);
    assert_int_equal(count, 2);
    assert_null(body_variables(body, &class.arena, &count));
    arena_release(&class.arena);
}

static void an_attribute_newer_than_its_file_is_absent(UNUSED void **state) {
    Class class = parsed(sound, false);
    assert_int_equal(attribute_find(class.attributes, "NestHost").length, 2);
    uint8_t *older = arena_copy(&class.arena, sound, sizeof sound);
    older[VERSION_OFFSET] = VERSION_JAVA_8;
    Class old = parsed(older, false);
    assert_null(attribute_find(old.attributes, "NestHost").data);
    arena_release(&old.arena);
    arena_release(&class.arena);
}

static void every_cut_is_refused_even_when_trusted(UNUSED void **state) {
    for (uint32_t length = 0; length < sizeof sound; length++) {
        Class class = {0};
        ParseFailure failure;
        assert_false(class_parse(&class, (Bytes){sound, length}, &(ParseOptions){.trusted = true},
                                 &failure));
        assert_string_equal(failure.message, "Truncated class file");
        free(failure.message);
        arena_release(&class.arena);
    }
}

enum { NAME_COUNT = 100000 }; /* enough to make the table grow twice */

static void *intern_names(void *symbols) {
    for (unsigned i = 0; i < NAME_COUNT; i++) {
        char name[16];
        ((Symbol **)symbols)[i] = symbol_intern(name, snprintf(name, sizeof name, "name%u", i));
    }
    return NULL;
}

static void racing_threads_get_the_same_symbols(UNUSED void **state) {
    static Symbol *symbols[2][NAME_COUNT];
    pthread_t other;
    assert_int_equal(pthread_create(&other, NULL, intern_names, symbols[0]), 0);
    intern_names(symbols[1]);
    pthread_join(other, NULL);
    assert_memory_equal(symbols[0], symbols[1], sizeof symbols[0]);
    assert_string_equal(symbols[0][NAME_COUNT - 1]->text, "name99999");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(trust_changes_no_result),
        cmocka_unit_test(lines_come_from_every_table),
        cmocka_unit_test(an_attribute_newer_than_its_file_is_absent),
        cmocka_unit_test(every_cut_is_refused_even_when_trusted),
        cmocka_unit_test(racing_threads_get_the_same_symbols),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
