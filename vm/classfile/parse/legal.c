/* Which text, names, descriptors and modifiers a class file may have (JVMS 4.2, 4.3). */
#include <string.h>

#include "vm/classfile/parse/parse.h"

enum Proofs {
    FIT_AS_FIELD_NAME = 1,
    FIT_AS_METHOD_NAME = 2,
    FIT_AS_FIELD = 4,
    FIT_AS_METHOD = 8,
    FIT_AS_CLASS_NAME = 16,
};

#define TEXT(bytes) (int)(bytes).length, (const char *)(bytes).data

/* Skips whole words in which every byte is from 1 to 127. */
static const uint8_t *skip_ascii(const uint8_t *next, const uint8_t *end) {
    for (uint64_t word; end - next >= (ptrdiff_t)sizeof word; next += sizeof word) {
        memcpy(&word, next, sizeof word);
        if ((word | (word - 0x0101010101010101)) & 0x8080808080808080) {
            break;
        }
    }
    return next;
}

bool is_legal_utf8(const Parser *parser, Bytes text) {
    const uint8_t *end = text.data + text.length;
    bool allows_padding = !is_since(parser, VERSION_JAVA_4);
    for (const uint8_t *next = skip_ascii(text.data, end); next < end;) {
        unsigned lead = *next++;
        if (lead - 1 < 0x7f) {
            continue;
        }
        int following = lead >> 5 == 6 ? 1 : lead >> 4 == 14 ? 2 : 0;
        if (!following || following > end - next) {
            return false;
        }
        unsigned unit = lead & (0x3f >> following);
        for (int i = 0; i < following; i++, next++) {
            if (*next >> 6 != 2) {
                return false;
            }
            unit = unit << 6 | (*next & 0x3f);
        }
        bool shortest = following == 1 ? unit == 0 || unit >= 0x80 : unit >= 0x800;
        if (!shortest && !allows_padding) {
            return false;
        }
    }
    return true;
}

/* Before Java 5, names were Java identifiers. Any character beyond ASCII passes for a letter. */
static bool is_identifier_part(uint8_t letter, bool first) {
    return (unsigned)(letter | 0x20) - 'a' < 26 || letter == '_' || letter == '$' ||
           letter >= 0x80 || (!first && (unsigned)letter - '0' < 10);
}

static bool is_old_name(Bytes name, bool qualified) {
    for (uint32_t i = 0; i < name.length; i++) {
        bool separates = qualified && name.data[i] == '/' && (i == 0 || name.data[i - 1] != '/');
        if (!separates && !is_identifier_part(name.data[i], i == 0)) {
            return false;
        }
    }
    return true;
}

typedef enum NameSort { NAME_CLASS, NAME_FIELD, NAME_METHOD } NameSort;

static bool is_name(const Parser *parser, Bytes name, NameSort sort) {
    enum { ALL = 1 << NAME_CLASS | 1 << NAME_FIELD | 1 << NAME_METHOD };
    static const uint8_t barred_from[256] = {
        ['.'] = ALL,
        [';'] = ALL,
        ['['] = ALL,
        ['/'] = ALL,
        ['<'] = 1 << NAME_METHOD,
        ['>'] = 1 << NAME_METHOD,
    };
    if (!is_since(parser, VERSION_JAVA_5) && !parser->options->lax_names) {
        return name.length && is_old_name(name, sort == NAME_CLASS);
    }
    for (uint32_t i = 0; i < name.length; i++) {
        if (barred_from[name.data[i]] >> sort & 1) {
            bool separates = sort == NAME_CLASS && name.data[i] == '/' && i > 0 &&
                             i + 1 < name.length && name.data[i + 1] != '/';
            if (!separates && !(parser->options->lax_names && name.data[i] == '.')) {
                return false;
            }
        }
    }
    return name.length;
}

/* The end of the field descriptor that starts at `next`, or NULL if none does. */
static const uint8_t *skip_descriptor(Parser *parser, const uint8_t *next, const uint8_t *end) {
    for (unsigned dimensions = 1; next < end && *next == '['; next++, dimensions++) {
        REQUIRE(parser, dimensions <= MOST_DIMENSIONS,
                "Array type descriptor has more than 255 dimensions");
    }
    if (next == end || *next == 'V' || !type_of_letter((char)*next)) {
        return NULL;
    }
    if (*next++ != 'L') {
        return next;
    }
    const uint8_t *semicolon = memchr(next, ';', (size_t)(end - next));
    if (!semicolon) {
        return NULL;
    }
    bool legal = is_name(parser, (Bytes){next, (uint32_t)(semicolon - next)}, NAME_CLASS);
    REQUIRE(parser, legal || !is_since(parser, VERSION_JAVA_5),
            "Class name is empty or contains illegal character in descriptor");
    return legal ? semicolon + 1 : NULL;
}

static bool is_field_descriptor(Parser *parser, Bytes text) {
    return skip_descriptor(parser, text.data, text.data + text.length) == text.data + text.length;
}

static bool is_method_descriptor(Parser *parser, Bytes text) {
    const uint8_t *end = text.data + text.length;
    if (!text.length || text.data[0] != '(') {
        return false;
    }
    const uint8_t *next = text.data + 1;
    while (next && next < end && *next != ')') {
        next = skip_descriptor(parser, next, end);
    }
    if (!next || next == end) {
        return false;
    }
    next++;
    return (end - next == 1 && *next == 'V') || skip_descriptor(parser, next, end) == end;
}

/* Whether the entry needs no such check. It is then counted as checked, for a failure is final. */
static bool is_proven(Parser *parser, unsigned index, enum Proofs proof) {
    if (!parser->checking || parser->proven[index] & proof) {
        return true;
    }
    parser->proven[index] |= proof;
    return false;
}

void check_class_name(Parser *parser, unsigned name) {
    Bytes text = pool_text(parser->pool, name);
    bool array = text.length && text.data[0] == '[';
    REQUIRE(parser,
            is_proven(parser, name, FIT_AS_CLASS_NAME) ||
                (array ? is_field_descriptor(parser, text) : is_name(parser, text, NAME_CLASS)),
            "Illegal class name \"%.*s\"", TEXT(text));
}

void check_field_name(Parser *parser, unsigned name) {
    Bytes text = pool_text(parser->pool, name);
    if (!is_proven(parser, name, FIT_AS_FIELD_NAME) && !is_name(parser, text, NAME_FIELD)) {
        parse_fail(parser, "Illegal field name \"%.*s\" in class %s", TEXT(text), parser->name);
    }
}

void check_method_name(Parser *parser, unsigned name) {
    Bytes text = pool_text(parser->pool, name);
    if (is_proven(parser, name, FIT_AS_METHOD_NAME) || is_name(parser, text, NAME_METHOD)) {
        return;
    }
    Symbol *symbol = pool_symbol(parser->pool, name);
    if (symbol != SYMBOL("<init>") && symbol != SYMBOL("<clinit>")) {
        parse_fail(parser, "Illegal method name \"%.*s\" in class %s", TEXT(text), parser->name);
    }
}

void fail_descriptor(Parser *parser, const char *sort, unsigned name, unsigned descriptor) {
    parse_fail(parser, "%s \"%s\" in class %s has illegal signature \"%s\"", sort,
               name ? pool_symbol(parser->pool, name)->text : "type", parser->name,
               pool_symbol(parser->pool, descriptor)->text);
}

void check_field_descriptor(Parser *parser, unsigned name, unsigned descriptor) {
    if (!is_proven(parser, descriptor, FIT_AS_FIELD) &&
        !is_field_descriptor(parser, pool_text(parser->pool, descriptor))) {
        fail_descriptor(parser, "Field", name, descriptor);
    }
}

static bool suits_initializer(Parser *parser, unsigned name, Bytes descriptor) {
    if (pool_symbol(parser->pool, name) == SYMBOL("<clinit>") && is_since(parser, VERSION_JAVA_7) &&
        descriptor.length != strlen("()V")) {
        return false;
    }
    return descriptor.data[descriptor.length - 1] == 'V';
}

void check_method_descriptor(Parser *parser, unsigned name, unsigned descriptor) {
    if (!parser->checking) {
        return;
    }
    Bytes text = pool_text(parser->pool, descriptor);
    bool initializer = name && pool_text(parser->pool, name).data[0] == '<';
    if ((!is_proven(parser, descriptor, FIT_AS_METHOD) && !is_method_descriptor(parser, text)) ||
        (initializer && !suits_initializer(parser, name, text))) {
        fail_descriptor(parser, "Method", name, descriptor);
    }
}

static bool is_legal_class_access(const Parser *parser, unsigned access) {
    unsigned barred = access & ACC_ABSTRACT ? ACC_FINAL : 0;
    if (is_since(parser, VERSION_JAVA_5)) {
        barred |= access & ACC_INTERFACE ? ACC_SUPER | ACC_ENUM : ACC_ANNOTATION;
    }
    return !(access & barred) && (access & ACC_ABSTRACT || !(access & ACC_INTERFACE));
}

uint16_t checked_class_access(Parser *parser, uint16_t access) {
    if (access & ACC_MODULE && is_since(parser, VERSION_JAVA_9)) {
        parse_fail_as(parser, "java/lang/NoClassDefFoundError",
                      "%s is not a class because access_flag ACC_MODULE is set", parser->name);
    }
    access &= ~ACC_MODULE;
    if (access & ACC_INTERFACE && !is_since(parser, VERSION_JAVA_6)) {
        access |= ACC_ABSTRACT;
    }
    if (parser->checking && !is_legal_class_access(parser, access)) {
        parse_fail(parser, "Illegal class modifiers in class %s: 0x%X", parser->name, access);
    }
    return access;
}

static bool has_several(unsigned access, unsigned flags) {
    return __builtin_popcount(access & flags) > 1;
}

static bool has_one_visibility(unsigned access) {
    return !has_several(access, ACC_PUBLIC | ACC_PRIVATE | ACC_PROTECTED);
}

static bool is_legal_field_access(const Parser *parser, unsigned access) {
    if (!class_is_interface(parser->class)) {
        return has_one_visibility(access) && !has_several(access, ACC_FINAL | ACC_VOLATILE);
    }
    unsigned ignored = ACC_SYNTHETIC | (is_since(parser, VERSION_JAVA_5) ? 0 : ACC_ENUM);
    return (access & ~ignored) == (ACC_PUBLIC | ACC_STATIC | ACC_FINAL);
}

void check_field_access(Parser *parser, uint16_t access) {
    if (parser->checking && !is_legal_field_access(parser, access)) {
        parse_fail(parser, "Illegal field modifiers in class %s: 0x%X", parser->name, access);
    }
}

/* The flags that an abstract method cannot have. */
static unsigned concrete_flags(const Parser *parser) {
    unsigned flags = ACC_FINAL | ACC_NATIVE | ACC_PRIVATE | ACC_STATIC;
    if (is_since(parser, VERSION_JAVA_5)) {
        flags |= ACC_SYNCHRONIZED | (is_since(parser, VERSION_JAVA_17) ? 0 : ACC_STRICT);
    }
    return flags;
}

static bool is_legal_interface_method_access(const Parser *parser, unsigned access) {
    if (is_since(parser, VERSION_JAVA_8)) {
        return !(access & ACC_PUBLIC) != !(access & ACC_PRIVATE) &&
               !(access & (ACC_NATIVE | ACC_PROTECTED | ACC_FINAL | ACC_SYNCHRONIZED)) &&
               !(access & ACC_ABSTRACT && access & concrete_flags(parser));
    }
    unsigned barred = is_since(parser, VERSION_JAVA_5) ? concrete_flags(parser) | ACC_PROTECTED
                                                       : ACC_STATIC | ACC_FINAL | ACC_NATIVE;
    return access & ACC_PUBLIC && access & ACC_ABSTRACT && !(access & barred);
}

static bool is_legal_method_access(const Parser *parser, unsigned access, const Symbol *name) {
    if (class_is_interface(parser->class)) {
        return is_legal_interface_method_access(parser, access);
    }
    unsigned barred = access & ACC_ABSTRACT ? concrete_flags(parser) : 0;
    if (name == SYMBOL("<init>")) {
        barred = ACC_STATIC | ACC_FINAL | ACC_SYNCHRONIZED | ACC_NATIVE | ACC_ABSTRACT |
                 (is_since(parser, VERSION_JAVA_5) ? ACC_BRIDGE : 0);
    }
    return has_one_visibility(access) && !(access & barred);
}

void check_method_access(Parser *parser, uint16_t access, const Symbol *name) {
    if (parser->checking && !is_legal_method_access(parser, access, name)) {
        parse_fail(parser, "Method %s in class %s has illegal modifiers: 0x%X", name->text,
                   parser->name, access);
    }
}
