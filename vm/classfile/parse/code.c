/* The Code attribute and the tables inside it (JVMS 4.7.3). Instructions are the verifier's. */
#include <stdlib.h>

#include "protocol/support/vector.h"
#include "vm/classfile/parse/parse.h"

enum { LONGEST_CODE = 0xffff };

/* A local variable's start, length, name and slot in one number, and which table it is from. */
typedef struct Variable {
    uint64_t key;
    bool generic;
} Variable;

typedef VECTOR(Variable) Variables;

static void parse_handlers(Parser *parser, Body *body) {
    body->handler_count = take_16(parser);
    if (!body->handler_count) {
        return;
    }
    expect(parser, 8 * body->handler_count);
    body->handlers = ARENA_ARRAY(&parser->class->arena, ExceptionHandler, body->handler_count);
    for (unsigned i = 0; i < body->handler_count; i++) {
        ExceptionHandler *handler = &body->handlers[i];
        handler->start = take_16(parser);
        handler->end = take_16(parser);
        handler->target = take_16(parser);
        handler->class_index = take_16(parser);
        REQUIRE(parser, handler->start < handler->end && handler->end <= body->code_length,
                "Illegal exception table range");
        REQUIRE(parser, handler->target < body->code_length, "Illegal exception table handler");
        REQUIRE(parser,
                !handler->class_index || has_tag(parser, handler->class_index, CONSTANT_CLASS),
                "Catch type in exception table has bad constant type");
    }
}

static void check_lines(Parser *parser, const Body *body, const Attribute *attribute) {
    unsigned count = take_16(parser);
    REQUIRE(parser, attribute->length == 2 + 4 * count,
            "LineNumberTable attribute has wrong length");
    expect(parser, 4 * count);
    while (count--) {
        REQUIRE(parser, read_big_endian_16(take(parser, 4)) < body->code_length,
                "Invalid pc in LineNumberTable");
    }
}

static Variable parse_variable(Parser *parser, const Body *body, const char *table, bool generic) {
    unsigned start = take_16(parser);
    unsigned length = take_16(parser);
    unsigned name = take_16(parser);
    unsigned descriptor = take_16(parser);
    unsigned slot = take_16(parser);
    REQUIRE(parser, start < body->code_length, "Invalid start_pc %u in %s", start, table);
    REQUIRE(parser, start + length <= body->code_length, "Invalid length %u in %s", length, table);
    REQUIRE(parser, has_tag(parser, name, CONSTANT_UTF8),
            "Name index %u in %s has bad constant type", name, table);
    REQUIRE(parser, has_tag(parser, descriptor, CONSTANT_UTF8),
            "Signature index %u in %s has bad constant type", descriptor, table);
    check_field_name(parser, name);
    unsigned slots = 1;
    if (!generic) {
        check_field_descriptor(parser, name, descriptor);
        slots = type_info[type_of_letter((char)*pool_text(parser->pool, descriptor).data)].slots;
    }
    REQUIRE(parser, slot + slots <= body->max_slots, "Invalid index %u in %s", slot, table);
    return (Variable){(uint64_t)(start << 16 | length) << 32 | slot << 16 | name, generic};
}

static void parse_variables(Parser *parser, const Body *body, const Attribute *attribute,
                            Variables *variables) {
    bool generic = attribute->kind == ATTRIBUTE_LocalVariableTypeTable;
    const char *table = generic ? "LocalVariableTypeTable" : "LocalVariableTable";
    unsigned count = take_16(parser);
    REQUIRE(parser, attribute->length == 2 + 10 * count, "%s has wrong length", table);
    expect(parser, 10 * count);
    while (count--) {
        VECTOR_PUSH_IN(&parser->scratch, variables, parse_variable(parser, body, table, generic));
    }
}

static int compare_variables(const void *first, const void *second) {
    const Variable *a = first;
    const Variable *b = second;
    return a->key != b->key ? (a->key > b->key) - (a->key < b->key) : a->generic - b->generic;
}

/* Each variable is described once, and may then be given one generic type. */
static void check_variables_match(Parser *parser, Variables *variables) {
    qsort(variables->items, variables->count, sizeof(Variable), compare_variables);
    VECTOR_EACH (variable, variables) {
        bool repeated = variable > variables->items && variable[-1].key == variable->key;
        uint16_t name = (uint16_t)variable->key;
        REQUIRE(parser, !repeated || variable[-1].generic != variable->generic,
                "Duplicated LocalVariable%sTable attribute entry for '%s'",
                variable->generic ? "Type" : "", pool_symbol(parser->pool, name)->text);
        if (variable->generic && !repeated) {
            parse_fail(parser, "LVTT entry for '%s' in class file %s does not match any LVT entry",
                       pool_symbol(parser->pool, name)->text, parser->name);
        }
    }
}

static void check_tables(Parser *parser, const Body *body, const Attribute *code) {
    Variables variables = {0};
    AttributeList list = attributes_begin(parser, IN_CODE);
    while (attributes_next(parser, &list)) {
        if (list.current.kind == ATTRIBUTE_LineNumberTable) {
            check_lines(parser, body, &list.current);
        } else if (list.current.kind == ATTRIBUTE_LocalVariableTable ||
                   list.current.kind == ATTRIBUTE_LocalVariableTypeTable) {
            parse_variables(parser, body, &list.current, &variables);
        }
    }
    REQUIRE(parser, is_at_end_of(parser, code), "Code segment has wrong length");
    bool names_variables = attributes_seen(&list, ATTRIBUTE_LocalVariableTable);
    if (variables.count && names_variables && is_since(parser, VERSION_JAVA_5)) {
        check_variables_match(parser, &variables);
    }
}

Body *parse_code(Parser *parser, Method *method, const Attribute *attribute) {
    Body *body = ARENA_NEW(&parser->class->arena, Body);
    body->method = method;
    expect(parser, 8);
    body->max_stack = take_16(parser);
    body->max_slots = take_16(parser);
    uint32_t length = take_32(parser);
    REQUIRE(parser, method->argument_slots <= body->max_slots, "Arguments can't fit into locals");
    REQUIRE(parser, length && length <= LONGEST_CODE, "Invalid method Code length %u", length);
    body->code_length = (uint16_t)length;
    body->code = take(parser, length);
    parse_handlers(parser, body);
    body->attributes = (Attributes){parser->pool, parser->next};
    if (parser->checking) {
        check_tables(parser, body, attribute);
    }
    return body;
}
