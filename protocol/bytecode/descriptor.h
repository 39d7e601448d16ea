/* Field and method descriptors. All but the two checks trust a descriptor to be well formed. */
#pragma once

#include "protocol/support/buffer.h"

/* X(name, descriptor letter, Java name, C type, wrapper class, newarray code) */
#define PRIMITIVE_TYPES(X)                        \
    X(BOOLEAN, 'Z', boolean, uint8_t, Boolean, 4) \
    X(CHAR, 'C', char, uint16_t, Character, 5)    \
    X(FLOAT, 'F', float, float, Float, 6)         \
    X(DOUBLE, 'D', double, double, Double, 7)     \
    X(BYTE, 'B', byte, int8_t, Byte, 8)           \
    X(SHORT, 'S', short, int16_t, Short, 9)       \
    X(INT, 'I', int, int32_t, Integer, 10)        \
    X(LONG, 'J', long, int64_t, Long, 11)

/* A primitive's value is its newarray code. */
typedef enum __attribute__((packed)) Type {
#define X(name, letter, java_name, c_type, wrapper, code) TYPE_##name = (code),
    PRIMITIVE_TYPES(X)
#undef X
        TYPE_REFERENCE,
    TYPE_VOID,
    TYPE_COUNT
} Type;

typedef struct TypeInfo {
    const char *name; /* as in Java source */
    char letter;
    uint8_t size;  /* bytes in a field or an array element */
    uint8_t slots; /* in a frame */
} TypeInfo;

extern const TypeInfo type_info[TYPE_COUNT];

static inline bool type_is_floating(Type type) {
    return type == TYPE_FLOAT || type == TYPE_DOUBLE;
}

/* The type that a descriptor starting with this letter names; 0 for any other letter. */
Type type_of_letter(char letter);
/* Whether the text has that shape; the names in it are not examined. */
bool descriptor_is_field(const char *text);
bool descriptor_is_method(const char *text);
/* The first character after the field descriptor that starts here. */
const char *descriptor_skip(const char *descriptor);
const char *descriptor_result(const char *method_descriptor);
/* Without the receiver. */
unsigned descriptor_argument_slots(const char *method_descriptor);
unsigned descriptor_argument_count(const char *method_descriptor);
/* Appends the binary name, such as "int[]" or "a.B$C", and returns descriptor_skip's answer. */
const char *descriptor_append_name(Buffer *out, const char *descriptor);
/* Appends the parameters' binary names with `separator` between them. */
void descriptor_append_parameters(Buffer *out, const char *method_descriptor,
                                  const char *separator);

/* `parameter` points at each parameter's descriptor in turn. */
#define EACH_PARAMETER(parameter, method_descriptor)                         \
    for (const char *parameter = (method_descriptor) + 1; *parameter != ')'; \
         parameter = descriptor_skip(parameter))
