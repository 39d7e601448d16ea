/* Fields and methods (JVMS 4.5, 4.6). */
#include "vm/classfile/parse/parse.h"
#include "vm/core/member_table.h"

enum { MOST_ARGUMENT_SLOTS = 255, SMALLEST_MEMBER = 8 };

/* The class keeps a large table in `kept`; a small one only finds duplicates. NULL if neither. */
static MemberTable *table_for(Parser *parser, unsigned count, MemberTable **kept) {
    if (count >= MANY_MEMBERS) {
        return *kept = member_table_new(&parser->class->arena, count);
    }
    return parser->checking ? member_table_new(&parser->scratch, count) : NULL;
}

static void add_member(Parser *parser, MemberTable *table, const char *sort, const Symbol *name,
                       const Symbol *descriptor, void *member) {
    REQUIRE(parser, member_table_add(table, name, descriptor, member),
            "Duplicate %s name \"%s\" with signature \"%s\"", sort, name->text, descriptor->text);
}

static uint16_t traits_of(Parser *parser, const Attribute *attribute) {
    if (!parser->options->privileged) {
        return 0;
    }
    return parse_traits(parser->pool, (Bytes){take(parser, attribute->length), attribute->length});
}

static void check_constant_value(Parser *parser, const Field *field) {
    static const ConstantTag tags[TYPE_COUNT] = {
        [TYPE_BOOLEAN] = CONSTANT_INTEGER, [TYPE_BYTE] = CONSTANT_INTEGER,
        [TYPE_CHAR] = CONSTANT_INTEGER,    [TYPE_SHORT] = CONSTANT_INTEGER,
        [TYPE_INT] = CONSTANT_INTEGER,     [TYPE_LONG] = CONSTANT_LONG,
        [TYPE_FLOAT] = CONSTANT_FLOAT,     [TYPE_DOUBLE] = CONSTANT_DOUBLE,
        [TYPE_REFERENCE] = CONSTANT_STRING};
    unsigned index = field->constant_value;
    REQUIRE(parser, index && index < parser->pool->count,
            "Bad initial value index %u in ConstantValue attribute", index);
    bool fits = has_tag(parser, index, tags[field->type]);
    if (field->type == TYPE_REFERENCE) {
        REQUIRE(parser, field->descriptor->text[0] != '[', "Unable to set initial value %u", index);
        REQUIRE(parser, fits && field->descriptor == SYMBOL("Ljava/lang/String;"),
                "Bad string initial value");
    }
    REQUIRE(parser, fits, "Inconsistent constant value type");
}

static void parse_field_attributes(Parser *parser, Field *field) {
    AttributeList list = attributes_begin(parser, IN_FIELD);
    field->attributes = list.attributes;
    while (attributes_next(parser, &list)) {
        if (list.current.kind == ATTRIBUTE_ConstantValue && field_is_static(field)) {
            REQUIRE(parser, !field->constant_value, "Duplicate ConstantValue attribute");
            REQUIRE(parser, list.current.length == 2,
                    "Invalid ConstantValue field attribute length %u", list.current.length);
            field->constant_value = take_16(parser);
            if (parser->checking) {
                check_constant_value(parser, field);
            }
        } else if (list.current.kind == ATTRIBUTE_RuntimeVisibleAnnotations) {
            field->traits = traits_of(parser, &list.current) & TRAIT_STABLE;
        } else if (list.current.kind == ATTRIBUTE_Synthetic) {
            field->access |= ACC_SYNTHETIC;
        }
    }
}

static void parse_field(Parser *parser, Field *field) {
    expect(parser, SMALLEST_MEMBER);
    field->holder = parser->class;
    field->access = take_16(parser) & FIELD_FLAGS;
    check_field_access(parser, field->access);
    unsigned name = take_16(parser);
    REQUIRE(parser, has_tag(parser, name, CONSTANT_UTF8),
            "Invalid constant pool index %u for field name", name);
    check_field_name(parser, name);
    unsigned descriptor = take_16(parser);
    REQUIRE(parser, has_tag(parser, descriptor, CONSTANT_UTF8),
            "Invalid constant pool index %u for field signature", descriptor);
    check_field_descriptor(parser, name, descriptor);
    field->name = pool_symbol(parser->pool, name);
    field->descriptor = pool_symbol(parser->pool, descriptor);
    field->type = type_of_letter(field->descriptor->text[0]);
    parse_field_attributes(parser, field);
}

void parse_fields(Parser *parser) {
    Class *class = parser->class;
    class->field_count = take_16(parser);
    class->fields = ARENA_ARRAY(&class->arena, Field, class->field_count);
    for (unsigned i = 0; i < class->field_count; i++) {
        parse_field(parser, &class->fields[i]);
    }
    MemberTable *table = table_for(parser, class->field_count, &class->field_table);
    for (unsigned i = 0; table && i < class->field_count; i++) {
        Field *field = &class->fields[i];
        add_member(parser, table, "field", field->name, field->descriptor, field);
    }
}

static void check_exceptions(Parser *parser, const AttributeList *list) {
    REQUIRE(parser, !attributes_seen(list, ATTRIBUTE_Exceptions), "Multiple Exceptions attributes");
    unsigned count = take_16(parser);
    expect(parser, 2 * count);
    while (count--) {
        unsigned index = take_16(parser);
        REQUIRE(parser, has_tag(parser, index, CONSTANT_CLASS),
                "Exception name has bad type at constant pool %u", index);
    }
    REQUIRE(parser, is_at_end_of(parser, &list->current), "Exceptions attribute has wrong length");
}

/* The entries' names are checked only when reflection asks for them. */
static void check_parameters(Parser *parser, const AttributeList *list) {
    REQUIRE(parser, !attributes_seen(list, ATTRIBUTE_MethodParameters),
            "Multiple MethodParameters attributes");
    if (list->current.length != *take(parser, 1) * 4U + 1) {
        parse_fail(parser, "Invalid MethodParameters method attribute length %u in class file",
                   list->current.length);
    }
}

static void parse_method_attributes(Parser *parser, Method *method) {
    bool has_code = !(method->access & (ACC_NATIVE | ACC_ABSTRACT));
    AttributeList list = attributes_begin(parser, IN_METHOD);
    method->attributes = list.attributes;
    while (attributes_next(parser, &list)) {
        AttributeKind kind = list.current.kind;
        if (kind == ATTRIBUTE_Code) {
            REQUIRE(parser, has_code, "Code attribute in native or abstract methods");
            REQUIRE(parser, !method->body, "Multiple Code attributes");
            method->body = parse_code(parser, method, &list.current);
        } else if (kind == ATTRIBUTE_RuntimeVisibleAnnotations) {
            method->traits = traits_of(parser, &list.current) & ~TRAIT_STABLE;
        } else if (kind == ATTRIBUTE_Synthetic) {
            method->access |= ACC_SYNTHETIC;
        } else if (kind == ATTRIBUTE_Exceptions && parser->checking) {
            check_exceptions(parser, &list);
        } else if (kind == ATTRIBUTE_MethodParameters && parser->checking) {
            check_parameters(parser, &list);
        }
    }
    REQUIRE(parser, method->body || !has_code,
            "Absent Code attribute in method that is not native or abstract");
}

static uint16_t checked_method_access(Parser *parser, uint16_t access, const Symbol *name) {
    if (name == SYMBOL("<clinit>")) {
        if (!is_since(parser, VERSION_JAVA_7)) {
            return ACC_STATIC;
        }
        REQUIRE(parser, access & ACC_STATIC, "Method <clinit> is not static");
        return access & (ACC_STATIC | (is_since(parser, VERSION_JAVA_17) ? 0 : ACC_STRICT));
    }
    check_method_access(parser, access, name);
    REQUIRE(parser, name != SYMBOL("<init>") || !class_is_interface(parser->class),
            "Interface cannot have a method named <init>");
    return access & METHOD_FLAGS;
}

static void measure_descriptor(Parser *parser, Method *method) {
    unsigned slots = !method_is_static(method);
    const char *next = method->descriptor->text + 1;
    for (; *next != ')'; next = descriptor_skip(next)) {
        slots += *next == 'J' || *next == 'D' ? 2 : 1;
    }
    REQUIRE(parser, slots <= MOST_ARGUMENT_SLOTS, "Too many arguments in method signature");
    method->argument_slots = (uint16_t)slots;
    method->result = type_of_letter(next[1]);
}

static void parse_method(Parser *parser, Method *method) {
    expect(parser, SMALLEST_MEMBER);
    method->holder = parser->class;
    uint16_t access = take_16(parser);
    unsigned name = take_16(parser);
    REQUIRE(parser, has_tag(parser, name, CONSTANT_UTF8),
            "Illegal constant pool index %u for method name", name);
    check_method_name(parser, name);
    unsigned descriptor = take_16(parser);
    REQUIRE(parser, has_tag(parser, descriptor, CONSTANT_UTF8),
            "Illegal constant pool index %u for method signature", descriptor);
    method->name = pool_symbol(parser->pool, name);
    method->descriptor_index = (uint16_t)descriptor;
    method->descriptor = pool_symbol(parser->pool, descriptor);
    method->access = checked_method_access(parser, access, method->name);
    check_method_descriptor(parser, name, descriptor);
    measure_descriptor(parser, method);
    parse_method_attributes(parser, method);
}

void parse_methods(Parser *parser) {
    Class *class = parser->class;
    class->method_count = take_16(parser);
    class->methods = ARENA_ARRAY(&class->arena, Method *, class->method_count);
    Method *methods = ARENA_ARRAY(&class->arena, Method, class->method_count);
    for (unsigned i = 0; i < class->method_count; i++) {
        class->methods[i] = &methods[i];
        parse_method(parser, &methods[i]);
        methods[i].index = (uint16_t)i;
    }
    MemberTable *table = table_for(parser, class->method_count, &class->method_table);
    for (unsigned i = 0; table && i < class->method_count; i++) {
        add_member(parser, table, "method", methods[i].name, methods[i].descriptor, &methods[i]);
    }
}
