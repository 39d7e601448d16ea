/* What the parts of the parser share. A failure jumps straight back to class_parse, so all memory
   comes from arenas. Checks run in HotSpot's order, so that a file with several faults is refused
   for the same one. */
#pragma once

#include <setjmp.h>

#include "vm/classfile/attributes.h"
#include "vm/classfile/parser.h"

/* Any other bit is ignored. */
enum {
    CLASS_FLAGS = ACC_PUBLIC | ACC_FINAL | ACC_SUPER | ACC_INTERFACE | ACC_ABSTRACT |
                  ACC_SYNTHETIC | ACC_ANNOTATION | ACC_ENUM | ACC_MODULE,
    MEMBER_FLAGS =
        ACC_PUBLIC | ACC_PRIVATE | ACC_PROTECTED | ACC_STATIC | ACC_FINAL | ACC_SYNTHETIC,
    FIELD_FLAGS = MEMBER_FLAGS | ACC_VOLATILE | ACC_TRANSIENT | ACC_ENUM,
    METHOD_FLAGS = MEMBER_FLAGS | ACC_SYNCHRONIZED | ACC_BRIDGE | ACC_VARARGS | ACC_NATIVE |
                   ACC_ABSTRACT | ACC_STRICT,
};

typedef struct Parser {
    const uint8_t *next;
    const uint8_t *end;
    Class *class;
    ConstantPool *pool;
    const ParseOptions *options;
    const char *name; /* of the class, for messages */
    bool checking;
    uint8_t *proven;          /* legal.c's: what each UTF-8 entry has been found fit for */
    uint8_t module_tag;       /* of a constant that only a module-info may have */
    unsigned bootstraps_used; /* one more than the highest index that the pool mentions */
    Arena scratch;
    ParseFailure *failure;
    jmp_buf escape;
} Parser;

_Noreturn void parse_fail_as(Parser *parser, const char *error_class, const char *format, ...)
    PRINTF_LIKE(3);

#define parse_fail(parser, ...) parse_fail_as(parser, "java/lang/ClassFormatError", __VA_ARGS__)

/* Most messages end by naming the class file. */
#define REQUIRE(parser, condition, format, ...) \
    (LIKELY(condition)                          \
         ? (void)0                              \
         : parse_fail(parser, format " in class file %s", ##__VA_ARGS__, (parser)->name))

static inline const uint8_t *take(Parser *parser, size_t size) {
    if (UNLIKELY(size > (size_t)(parser->end - parser->next))) {
        parse_fail(parser, "Truncated class file");
    }
    parser->next += size;
    return parser->next - size;
}

/* Fails now if the file cannot hold this much more. */
static inline void expect(Parser *parser, size_t size) {
    parser->next = take(parser, size);
}

static inline uint16_t take_16(Parser *parser) {
    return read_big_endian_16(take(parser, 2));
}

static inline uint32_t take_32(Parser *parser) {
    return read_big_endian_32(take(parser, 4));
}

static inline bool has_tag(const Parser *parser, unsigned index, ConstantTag tag) {
    return pool_tag(parser->pool, index) == tag;
}

static inline bool is_since(const Parser *parser, unsigned version) {
    return parser->pool->version >= version;
}

static inline bool names_array(const Parser *parser, unsigned class_index) {
    Bytes name = pool_text(parser->pool, pool_operand(parser->pool, class_index, 0));
    return name.length && name.data[0] == '[';
}

/* constants.c */
void parse_constants(Parser *parser);

/* legal.c. Names and descriptors are given as indexes of UTF-8 entries. */
bool is_legal_utf8(const Parser *parser, Bytes text);
void check_class_name(Parser *parser, unsigned name);
void check_field_name(Parser *parser, unsigned name);
void check_method_name(Parser *parser, unsigned name);
void check_field_descriptor(Parser *parser, unsigned name, unsigned descriptor);
/* The name is 0 for a method type. */
void check_method_descriptor(Parser *parser, unsigned name, unsigned descriptor);
_Noreturn void fail_descriptor(Parser *parser, const char *sort, unsigned name,
                               unsigned descriptor);
/* Takes a class's flags, or an InnerClasses entry's, and gives those that count. */
uint16_t checked_class_access(Parser *parser, uint16_t access);
void check_field_access(Parser *parser, uint16_t access);
void check_method_access(Parser *parser, uint16_t access, const Symbol *name);

/* places.c: a list of attributes, in any of the places that have one. */
typedef struct Attribute {
    AttributeKind kind;
    uint32_t length;
    const uint8_t *start;
} Attribute;

typedef struct AttributeList {
    Attributes attributes;
    Attribute current; /* the parser is at its start */
    unsigned remaining;
    uint32_t seen; /* a bit for each kind before the current one */
    enum Place { IN_CLASS, IN_FIELD, IN_METHOD, IN_CODE, IN_COMPONENT } place;
} AttributeList;

AttributeList attributes_begin(Parser *parser, enum Place place);
/* Checks all that can be checked of the next attribute without knowing whose it is. After the last
   one, the parser is past the list. */
bool attributes_next(Parser *parser, AttributeList *list);

static inline bool attributes_seen(const AttributeList *list, AttributeKind kind) {
    return list->seen >> kind & 1;
}

static inline bool is_at_end_of(const Parser *parser, const Attribute *attribute) {
    return (size_t)(parser->next - attribute->start) == attribute->length;
}

/* members.c */
void parse_fields(Parser *parser);
void parse_methods(Parser *parser);

/* code.c */
Body *parse_code(Parser *parser, Method *method, const Attribute *attribute);

/* class_attributes.c */
void parse_class_attributes(Parser *parser);

/* traits.c: the MemberTraits that a RuntimeVisibleAnnotations attribute gives. */
uint16_t parse_traits(const ConstantPool *pool, Bytes annotations);
