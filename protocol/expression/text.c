#include "protocol/expression/text.h"

#include <ctype.h>
#include <inttypes.h>
#include <string.h>

#include "protocol/expression/access.h"
#include "protocol/expression/call.h"
#include "protocol/json/decimal.h"
#include "protocol/support/escape.h"

/* Repeated concatenation in a small expression must not exhaust the VM's memory. */
enum { LONGEST_TEXT = 1 << 24 };

void text_append(Evaluation *evaluation, TextBuilder *out, const HostText *text) {
    if (out->count + text->length > LONGEST_TEXT ||
        evaluation->arena.reserved > 16 * LONGEST_TEXT) {
        evaluation_fail(evaluation, "The expression builds over %d characters of text.",
                        LONGEST_TEXT);
        return;
    }
    for (size_t i = 0; i < text->length; i++) {
        VECTOR_PUSH_IN(&evaluation->arena, out, text_unit(text, i));
    }
}

void text_append_ascii(Evaluation *evaluation, TextBuilder *out, const char *ascii) {
    text_append(evaluation, out, &(HostText){ascii, (uint32_t)strlen(ascii), false});
}

void text_show_primitive(Buffer *out, HostValue value) {
    if (value.type == TYPE_BOOLEAN) {
        buffer_append_text(out, value.integer ? "true" : "false");
    } else if (value.type == TYPE_CHAR) {
        buffer_append_byte(out, '\'');
        escape_literal(out, &(uint16_t){(uint16_t)value.integer}, 1, '\'');
        buffer_append_byte(out, '\'');
    } else if (value.type == TYPE_FLOAT) {
        decimal_append_float(out, value.as_float);
    } else if (value.type == TYPE_DOUBLE) {
        decimal_append_double(out, value.as_double);
    } else {
        decimal_append_integer(out, value.integer);
    }
}

void text_show_string(Buffer *out, const uint16_t *units, size_t count, size_t length) {
    buffer_append_byte(out, '"');
    escape_literal(out, units, count, '"');
    buffer_append_byte(out, '"');
    if (length > count) {
        buffer_format(out, "... (length %zu)", length);
    }
}

/* An anonymous class or a lambda's has no name of its own, so it keeps its outer class's. */
void text_show_object(Buffer *out, const char *class_name, uint64_t id) {
    const char *dot = strrchr(class_name, '.');
    const char *name = dot ? dot + 1 : class_name;
    const char *dollar = strrchr(name, '$');
    bool has_own_name = dollar && isalpha((unsigned char)dollar[1]) && !strstr(name, "$$Lambda");
    name = has_own_name ? dollar + 1 : name;
    escape_text(out, name, strcspn(name, "/"), "");
    buffer_format(out, "#%" PRIu64, id);
}

static void append_primitive(Evaluation *evaluation, TextBuilder *out, HostValue value) {
    if (value.type == TYPE_CHAR) {
        VECTOR_PUSH_IN(&evaluation->arena, out, (uint16_t)value.integer);
        return;
    }
    AUTO_BUFFER Buffer digits = {0};
    text_show_primitive(&digits, value);
    text_append_ascii(evaluation, out, buffer_text(&digits));
}

static bool prints_as_enum(Evaluation *evaluation, HostValue object) {
    HostClass *class = access_type(evaluation, object).class;
    HostClass *base = lookup_ancestor(evaluation, class, ENUM_DESCRIPTOR);
    Overload to_string;
    return base &&
           lookup_overload(evaluation, class, "toString", NULL, 0, &to_string) == SELECTION_FOUND &&
           to_string.method.owner == base;
}

bool text_append_value(Evaluation *evaluation, TextBuilder *out, HostValue value) {
    value = access_unbox(evaluation, value);
    if (is_object(value) && !access_is_string(evaluation, value)) {
        if (prints_as_enum(evaluation, value)) {
            value = access_enum_field(evaluation, value, "name");
        } else if (!call_by_name(evaluation, value, "toString", NULL, 0, &value)) {
            return false;
        }
    }
    if (value.type != TYPE_REFERENCE) {
        append_primitive(evaluation, out, value);
    } else if (access_is_string(evaluation, value)) {
        HostText text = access_text(evaluation, value);
        text_append(evaluation, out, &text);
    } else {
        text_append_ascii(evaluation, out, "null");
    }
    return !evaluation->error;
}

HostValue text_finish(Evaluation *evaluation, const TextBuilder *built) {
    HostText *text = ARENA_NEW(&evaluation->arena, HostText);
    *text = (HostText){built->items, (uint32_t)built->count, true};
    return (HostValue){.type = TYPE_REFERENCE, .is_text = true, .text = text};
}

bool text_matches_at(const HostText *whole, int64_t offset, const HostText *part) {
    if (offset < 0 || offset + part->length > whole->length) {
        return false;
    }
    for (size_t i = 0; i < part->length; i++) {
        if (text_unit(whole, (size_t)offset + i) != text_unit(part, i)) {
            return false;
        }
    }
    return true;
}

int32_t text_compare(const HostText *left, const HostText *right) {
    for (size_t i = 0; i < SMALLER(left->length, right->length); i++) {
        if (text_unit(left, i) != text_unit(right, i)) {
            return text_unit(left, i) - text_unit(right, i);
        }
    }
    return (int32_t)(left->length - right->length);
}

int32_t text_hash(const HostText *text) {
    uint32_t hash = 0;
    for (size_t i = 0; i < text->length; i++) {
        hash = hash * 31 + text_unit(text, i);
    }
    return (int32_t)hash;
}
