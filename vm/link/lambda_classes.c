#include "vm/link/lambda_classes.h"

#include <ctype.h>
#include <string.h>

#include "vm/classfile/attributes.h"
#include "vm/link/fingerprint.h"

/* The name's length without the number at its end. */
static size_t stem_length(const Symbol *name) {
    size_t length = name->length;
    while (length && isdigit((unsigned char)name->text[length - 1])) {
        length--;
    }
    return length;
}

static bool are_siblings(const Symbol *name, const Symbol *other) {
    size_t stem = stem_length(name);
    return stem == stem_length(other) && stem < other->length &&
           memcmp(name->text, other->text, stem) == 0;
}

/* Java's anonymous classes are numbered too, but are swapped by name on every VM. */
static bool is_lambda_class(const Class *class) {
    const Symbol *source = attribute_symbol(class->attributes, "SourceFile");
    const char *extension = source ? strrchr(source->text, '.') : NULL;
    return stem_length(class->name) < class->name->length && extension &&
           !same_text(extension, ".java") &&
           attribute_find(class->attributes, "EnclosingMethod").data;
}

static Fingerprint code_of_class(const Class *class) {
    Fingerprint sum = 0; /* so that the methods' order does not count */
    for (unsigned i = 0; i < class->method_count; i++) {
        const Method *method = class->methods[i];
        sum += method_is_current(method) && method->body ? fingerprint_body(method->body) : 0;
    }
    return sum;
}

static size_t count_named_siblings(ConstantPool *pool, const Symbol *name) {
    size_t count = 0;
    for (unsigned index = 1; index < pool->count; index++) {
        count +=
            pool_tag(pool, index) == CONSTANT_CLASS && are_siblings(name, pool_name(pool, index));
    }
    return count;
}

static const Symbol *encloser_of(const Class *class) {
    Bytes enclosing = attribute_find(class->attributes, "EnclosingMethod");
    return pool_name(class->pool, read_big_endian_16(enclosing.data));
}

bool lambda_class_is_renumbered(const Swap *swap, const Swap *swaps, size_t count) {
    const Class *class = swap->class;
    if (class->state < CLASS_INITIALIZING || !is_lambda_class(class)) {
        return false;
    }
    Fingerprint new_code = code_of_class(&swap->version);
    if (new_code == code_of_class(class)) {
        return false;
    }
    for (const Swap *other = swaps; other < swaps + count; other++) {
        bool gave_its_code = are_siblings(class->name, other->class->name) &&
                             code_of_class(other->class) == new_code;
        bool has_another_number = other->class->name == encloser_of(class) &&
                                  count_named_siblings(other->class->pool, class->name) !=
                                      count_named_siblings(other->version.pool, class->name);
        if (gave_its_code || has_another_number) {
            return true;
        }
    }
    return false;
}
