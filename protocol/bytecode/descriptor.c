#include "protocol/bytecode/descriptor.h"

#include <string.h>

const TypeInfo type_info[TYPE_COUNT] = {
#define X(name, letter, java_name, c_type, wrapper, code) \
    [TYPE_##name] = {#java_name, letter, sizeof(c_type), sizeof(c_type) == 8 ? 2 : 1},
    PRIMITIVE_TYPES(X)
#undef X
        [TYPE_REFERENCE] = {"reference", 'L', 4, 1},
    [TYPE_VOID] = {"void", 'V', 0, 0},
};

Type type_of_letter(char letter) {
    static const Type types[256] = {
        ['L'] = TYPE_REFERENCE,
        ['['] = TYPE_REFERENCE,
        ['V'] = TYPE_VOID,
#define X(name, letter, java_name, c_type, wrapper, code) [letter] = TYPE_##name,
        PRIMITIVE_TYPES(X)
#undef X
    };
    return types[(uint8_t)letter];
}

/* NULL unless a field descriptor starts here. */
static const char *skip_checked(const char *text) {
    size_t dimensions = strspn(text, "[");
    const char *element = text + dimensions;
    Type type = type_of_letter(*element);
    if (dimensions > UINT8_MAX || !type || type == TYPE_VOID) {
        return NULL;
    }
    const char *last = type == TYPE_REFERENCE ? strchr(element, ';') : element;
    return last && last != element + 1 ? last + 1 : NULL;
}

bool descriptor_is_field(const char *text) {
    const char *end = skip_checked(text);
    return end && !*end;
}

bool descriptor_is_method(const char *text) {
    const char *next = *text == '(' ? text + 1 : NULL;
    while (next && *next != ')') {
        next = skip_checked(next);
    }
    return next && (same_text(next + 1, "V") || descriptor_is_field(next + 1));
}

const char *descriptor_skip(const char *descriptor) {
    while (*descriptor == '[') {
        descriptor++;
    }
    return (*descriptor == 'L' ? strchr(descriptor, ';') : descriptor) + 1;
}

const char *descriptor_result(const char *method_descriptor) {
    /* A class name may contain a parenthesis, so the parameters are walked. */
    const char *next = method_descriptor + 1;
    while (*next != ')') {
        next = descriptor_skip(next);
    }
    return next + 1;
}

unsigned descriptor_argument_slots(const char *method_descriptor) {
    unsigned slots = 0;
    EACH_PARAMETER (parameter, method_descriptor) {
        slots += type_info[type_of_letter(*parameter)].slots;
    }
    return slots;
}

unsigned descriptor_argument_count(const char *method_descriptor) {
    unsigned count = 0;
    EACH_PARAMETER (parameter, method_descriptor) {
        count++;
    }
    return count;
}

const char *descriptor_append_name(Buffer *out, const char *descriptor) {
    size_t dimensions = strspn(descriptor, "[");
    const char *element = descriptor + dimensions;
    const char *end = descriptor_skip(element);
    if (*element == 'L') {
        /* A hidden class is "La/B.0x1;" in a descriptor and "a.B/0x1" by name. */
        for (const char *next = element + 1; next < end - 1; next++) {
            buffer_append_byte(out, *next == '/' ? '.' : *next == '.' ? '/' : *next);
        }
    } else {
        buffer_append_text(out, type_info[type_of_letter(*element)].name);
    }
    while (dimensions--) {
        buffer_append_text(out, "[]");
    }
    return end;
}

void descriptor_append_parameters(Buffer *out, const char *method_descriptor,
                                  const char *separator) {
    EACH_PARAMETER (parameter, method_descriptor) {
        buffer_append_text(out, parameter == method_descriptor + 1 ? "" : separator);
        descriptor_append_name(out, parameter);
    }
}
