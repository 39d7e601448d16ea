/* Frame maps of code written out by hand. */
#include "vm/classfile/frame_map.h"

#include "tests/unit/unit.h"
#include "vm/heap/metaspace.h"

/* Of a static method with three slots. It lives until the program ends. */
static Body *body_of(const char *descriptor, const uint8_t *code, size_t length) {
    Class *class = metaspace_new_class(NULL, 0);
    Method *method = METASPACE_ARRAY(class, Method, 1);
    Body *body = METASPACE_ARRAY(class, Body, 1);
    ConstantPool *pool = METASPACE_ARRAY(class, ConstantPool, 1);
    pool->holder = class;
    *method = (Method){.holder = class,
                       .access = ACC_STATIC,
                       .descriptor = symbol_of(descriptor),
                       .argument_slots = descriptor_argument_slots(descriptor)};
    *body = (Body){.method = method,
                   .attributes = {pool},
                   .code = code,
                   .code_length = length,
                   .max_slots = 3,
                   .max_stack = 4};
    return body;
}

#define CODE(...) (const uint8_t[]){__VA_ARGS__}, sizeof((const uint8_t[]){__VA_ARGS__})

/* One letter for each slot, a bar, and one for each operand. */
static void assert_map(const char *expected, Body *body, unsigned bci, const Value *slots,
                       const Value *operands) {
    AUTO_BUFFER Buffer text = {0};
    const FrameMap *map = frame_map_at(body, bci, slots, operands);
    for (unsigned i = 0; map && i < body->max_slots + map->depth; i++) {
        buffer_format(&text, "%c%s", "-IFJD^AU?R"[map->kinds[i]],
                      i + 1 == body->max_slots ? "|" : "");
    }
    assert_string_equal(map ? buffer_text(&text) : "unreachable", expected);
}

static void wide_values_take_two_cells(UNUSED void **state) {
    Body *body = body_of("(JF)V", CODE(OP_LLOAD_0, OP_FLOAD_2, OP_DUP_X2, OP_FSTORE_1, OP_RETURN));
    assert_map("J^F|", body, 0, NULL, NULL);
    assert_map("J^F|FJ^F", body, 3, NULL, NULL);
    assert_map("-FF|FJ^", body, 4, NULL, NULL);
}

static void a_conflict_is_unset(UNUSED void **state) {
    Body *body =
        body_of("(I)V", CODE(OP_ICONST_0, OP_ISTORE_1, OP_ILOAD_0, OP_IFEQ, 0, 7, OP_ACONST_NULL,
                             OP_ASTORE_1, OP_FCONST_0, OP_FSTORE_2, OP_RETURN, OP_NOP));
    assert_map("IA-|F", body, 9, NULL, NULL);
    assert_map("I--|", body, 10, NULL, NULL);
    assert_map("unreachable", body, 4, NULL, NULL);
    assert_map("unreachable", body, 11, NULL, NULL);
}

static void a_handler_sees_every_state_in_its_range(UNUSED void **state) {
    Body *body = body_of(
        "(II)V", CODE(OP_FCONST_0, OP_FSTORE_0, OP_FCONST_0, OP_FSTORE_1, OP_RETURN, OP_ATHROW));
    body->handlers = &(ExceptionHandler){.start = 0, .end = 4, .target = 5};
    body->handler_count = 1;
    assert_map("-I-|A", body, 5, NULL, NULL);
}

static void a_subroutine_keeps_its_callers_apart(UNUSED void **state) {
    Body *body = body_of("(I)V", CODE(OP_JSR, 0, 9, OP_ACONST_NULL, OP_ASTORE_0, OP_JSR, 0, 4,
                                      OP_RETURN, OP_ASTORE_1, OP_RET, 1));
    Value first[3] = {{.i = 3}, {.i = 3}};
    Value second[3] = {{.i = 8}, {.i = 8}};
    assert_map("I--|R", body, 9, second, first);
    assert_map("A--|R", body, 9, first, second);
    assert_map("IR-|", body, 10, first, NULL);
    assert_map("AR-|", body, 10, second, NULL);
    assert_map("-R-|", body, 10, NULL, NULL);
    assert_map("I--|", body, 3, NULL, NULL);
    assert_map("A--|", body, 8, NULL, NULL);
}

int main(void) {
    metaspace_initialize();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(wide_values_take_two_cells),
        cmocka_unit_test(a_conflict_is_unset),
        cmocka_unit_test(a_handler_sees_every_state_in_its_range),
        cmocka_unit_test(a_subroutine_keeps_its_callers_apart),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
