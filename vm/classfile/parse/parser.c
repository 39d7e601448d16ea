/* The outline of a class file (JVMS 4.1). */
#include "vm/classfile/parse/parse.h"

#include "vm/options/release.h"

enum { PREVIEW_MINOR_VERSION = 0xffff };

void parse_fail_as(Parser *parser, const char *error_class, const char *format, ...) {
    Buffer message = {0};
    va_list arguments;
    va_start(arguments, format);
    buffer_format_list(&message, format, arguments);
    va_end(arguments);
    *parser->failure = (ParseFailure){error_class, buffer_take(&message)};
    longjmp(parser->escape, 1);
}

static void check_version(Parser *parser, unsigned major, unsigned minor) {
    const char *error = "java/lang/UnsupportedClassVersionError";
    const char *name = parser->name;
    unsigned newest = release_class_file_version();
    if (major < VERSION_JAVA_1) {
        parse_fail_as(parser, error,
                      "%s (class file version %u.%u) was compiled with an invalid major version",
                      name, major, minor);
    }
    if (major > newest) {
        parse_fail_as(parser, error,
                      "%s has been compiled by a more recent version of the Java Runtime (class "
                      "file version %u.%u), this version of the Java Runtime only recognizes "
                      "class file versions up to %u.0",
                      name, major, minor, newest);
    }
    if (major < VERSION_JAVA_12 || minor == 0) {
        return;
    }
    if (minor != PREVIEW_MINOR_VERSION) {
        parse_fail_as(parser, error,
                      "%s (class file version %u.%u) was compiled with an invalid non-zero minor "
                      "version",
                      name, major, minor);
    }
    if (major != newest) {
        parse_fail_as(parser, error,
                      "%s (class file version %u.%u) was compiled with preview features that are "
                      "unsupported. This version of the Java Runtime only recognizes preview "
                      "features for class file version %u.%u",
                      name, major, minor, newest, minor);
    }
    if (!parser->options->preview) {
        parse_fail_as(parser, error,
                      "Preview features are not enabled for %s (class file version %u.%u). Try "
                      "running with '--enable-preview'",
                      name, major, minor);
    }
}

static void parse_header(Parser *parser) {
    Class *class = parser->class;
    expect(parser, 8);
    uint32_t magic = take_32(parser);
    REQUIRE(parser, magic == 0xcafebabe, "Incompatible magic value %u", magic);
    class->minor_version = take_16(parser);
    class->major_version = parser->pool->version = take_16(parser);
    check_version(parser, class->major_version, class->minor_version);
}

static void parse_identity(Parser *parser) {
    Class *class = parser->class;
    expect(parser, 8);
    class->access = checked_class_access(parser, take_16(parser) & CLASS_FLAGS);
    REQUIRE(parser, !parser->module_tag, "Unknown constant tag %u", parser->module_tag);

    uint16_t index = parser->pool->this_class = take_16(parser);
    REQUIRE(parser, has_tag(parser, index, CONSTANT_CLASS),
            "Invalid this class index %u in constant pool", index);
    REQUIRE(parser, !names_array(parser, index), "Bad class name");
    class->name = pool_name(parser->pool, index);
    parser->name = class->name->text;

    index = class->super_index = take_16(parser);
    REQUIRE(parser,
            index ? has_tag(parser, index, CONSTANT_CLASS)
                  : class->name == SYMBOL("java/lang/Object"),
            "Invalid superclass index %u", index);
    REQUIRE(parser, !index || !names_array(parser, index), "Bad superclass name");
}

static void check_interfaces_differ(Parser *parser) {
    const Class *class = parser->class;
    Table seen = {0};
    const Symbol *repeated = NULL;
    for (unsigned i = 0; i < class->interface_count && !repeated; i++) {
        Symbol *name = pool_name(parser->pool, class->interface_indexes[i]);
        repeated = table_get(&seen, (uintptr_t)name);
        table_put(&seen, (uintptr_t)name, name);
    }
    table_free(&seen);
    REQUIRE(parser, !repeated, "Duplicate interface name \"%s\"", repeated->text);
}

static void parse_interfaces(Parser *parser) {
    Class *class = parser->class;
    class->interface_count = take_16(parser);
    class->interface_indexes = ARENA_ARRAY(&class->arena, uint16_t, class->interface_count);
    for (unsigned i = 0; i < class->interface_count; i++) {
        uint16_t index = class->interface_indexes[i] = take_16(parser);
        REQUIRE(parser, has_tag(parser, index, CONSTANT_CLASS),
                "Interface name has bad constant pool index %u", index);
        REQUIRE(parser, !names_array(parser, index), "Bad interface name");
    }
    if (parser->checking && class->interface_count > 1) {
        check_interfaces_differ(parser);
    }
}

static void check_hierarchy(Parser *parser) {
    const Class *class = parser->class;
    Symbol *object = SYMBOL("java/lang/Object");
    REQUIRE(parser, class->name != object || !class->interface_count,
            "java.lang.Object cannot implement an interface");
    REQUIRE(parser,
            !class_is_interface(class) || !class->super_index ||
                pool_name(parser->pool, class->super_index) == object,
            "Interfaces must have java.lang.Object as superclass");
}

static bool try_parse(Parser *parser) {
    if (setjmp(parser->escape)) {
        return false;
    }
    parse_header(parser);
    parse_constants(parser);
    parse_identity(parser);
    parse_interfaces(parser);
    parse_fields(parser);
    parse_methods(parser);
    parse_class_attributes(parser);
    if (parser->next != parser->end) {
        parse_fail(parser, "Extra bytes at the end of class file %s", parser->name);
    }
    check_hierarchy(parser);
    return true;
}

bool class_parse(Class *class, Bytes file, const ParseOptions *options, ParseFailure *failure) {
    class->pool = ARENA_NEW(&class->arena, ConstantPool);
    class->pool->holder = class;
    class->pool->file = file;
    class->pool->mortal = options->mortal;
    Parser parser = {.next = file.data,
                     .end = file.data + file.length,
                     .class = class,
                     .pool = class->pool,
                     .options = options,
                     .name = options->name ? options->name : "<Unknown>",
                     .checking = !options->trusted,
                     .failure = failure};
    bool parsed = try_parse(&parser);
    arena_release(&parser.scratch);
    return parsed;
}
