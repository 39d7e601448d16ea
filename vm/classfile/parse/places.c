/* Lists of attributes: which may appear only once in each place, and which have a fixed size. */
#include "vm/classfile/parse/parse.h"

#define BIT(name) (1U << ATTRIBUTE_##name)

enum {
    DESCRIPTIONS = BIT(Signature) | BIT(RuntimeVisibleAnnotations) |
                   BIT(RuntimeInvisibleAnnotations) | BIT(RuntimeVisibleTypeAnnotations) |
                   BIT(RuntimeInvisibleTypeAnnotations),
    MARKS = BIT(Synthetic) | BIT(Deprecated),
};

/* HotSpot words each place's messages in its own way. */
static const struct {
    uint32_t single;
    uint32_t empty;
    const char *owner;
    const char *adjective;
    const char *bad_name;
    const char *bad_signature[2]; /* before and after the length */
} places[] = {
    [IN_CLASS] = {DESCRIPTIONS | BIT(SourceFile) | BIT(SourceDebugExtension) | BIT(InnerClasses) |
                      BIT(EnclosingMethod) | BIT(BootstrapMethods) | BIT(NestHost) |
                      BIT(NestMembers) | BIT(Record) | BIT(PermittedSubclasses),
                  MARKS,
                  "",
                  "classfile",
                  "Attribute name has bad constant pool index",
                  {"Wrong Signature attribute length", ""}},
    [IN_FIELD] = {DESCRIPTIONS,
                  MARKS,
                  " for field",
                  "field",
                  "Invalid field attribute index",
                  {"Wrong size", " for field's Signature attribute"}},
    [IN_METHOD] = {DESCRIPTIONS | BIT(AnnotationDefault) | BIT(RuntimeVisibleParameterAnnotations) |
                       BIT(RuntimeInvisibleParameterAnnotations),
                   MARKS,
                   " for method",
                   "method",
                   "Invalid method attribute name index",
                   {"Invalid Signature attribute length", ""}},
    [IN_CODE] = {BIT(StackMapTable), 0, "", "code", "Invalid code attribute name index", {0}},
    [IN_COMPONENT] = {DESCRIPTIONS,
                      0,
                      " for Record component",
                      "",
                      "Invalid Record attribute name index",
                      {"Invalid Signature attribute length", " in Record component"}},
};

AttributeList attributes_begin(Parser *parser, enum Place place) {
    AttributeList list = {.attributes = {parser->pool, parser->next}, .place = place};
    list.remaining = take_16(parser);
    return list;
}

static void check_attribute(Parser *parser, const AttributeList *list, unsigned name_index) {
    const Attribute *attribute = &list->current;
    uint32_t bit = 1U << attribute->kind;
    __auto_type place = &places[list->place];
    REQUIRE(parser, !(bit & place->single & list->seen), "Multiple %s attributes%s",
            pool_symbol(parser->pool, name_index)->text, place->owner);
    REQUIRE(parser, !(bit & place->empty) || !attribute->length,
            "Invalid %s %s attribute length %u", pool_symbol(parser->pool, name_index)->text,
            place->adjective, attribute->length);
    if (bit & place->single & BIT(Signature)) {
        REQUIRE(parser, attribute->length == 2, "%s %u%s", place->bad_signature[0],
                attribute->length, place->bad_signature[1]);
        unsigned index = take_16(parser);
        bool valid = has_tag(parser, index, CONSTANT_UTF8);
        REQUIRE(parser, valid || list->place == IN_CLASS,
                "Invalid Signature attribute at constant pool index %u", index);
        REQUIRE(parser, valid, "Invalid constant pool index %u in Signature attribute", index);
    }
}

bool attributes_next(Parser *parser, AttributeList *list) {
    Attribute *attribute = &list->current;
    if (attribute->start) {
        list->seen |= 1U << attribute->kind;
        parser->next = attribute->start;
        take(parser, attribute->length);
    }
    if (!list->remaining) {
        return false;
    }
    list->remaining--;
    const uint8_t *header = take(parser, 6);
    unsigned name_index = read_big_endian_16(header);
    REQUIRE(parser, has_tag(parser, name_index, CONSTANT_UTF8), "%s %u",
            places[list->place].bad_name, name_index);
    *attribute = (Attribute){attribute_kind(parser->pool, name_index),
                             read_big_endian_32(header + 2), parser->next};
    if (parser->checking) {
        check_attribute(parser, list, name_index);
    }
    return true;
}
