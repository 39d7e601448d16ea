/* The annotations by which the library speaks to the VM. Malformed ones are reflection's to
   report, so reading just stops at the first fault. */
#include <string.h>

#include "vm/classfile/parse/parse.h"

enum { DEEPEST_VALUE = 32 };

#define MARKER(name, trait) \
    { "L" name ";", sizeof(name) + 1, TRAIT_##trait }

static const struct {
    const char *descriptor;
    uint8_t length;
    uint16_t trait;
} markers[] = {
    MARKER("jdk/internal/vm/annotation/ForceInline", FORCE_INLINE),
    MARKER("jdk/internal/vm/annotation/IntrinsicCandidate", INTRINSIC),
    MARKER("jdk/internal/vm/annotation/Hidden", HIDDEN),
    MARKER("jdk/internal/vm/annotation/DontInline", DONT_INLINE),
    MARKER("jdk/internal/vm/annotation/Stable", STABLE),
    MARKER("jdk/internal/vm/annotation/ReservedStackAccess", RESERVED_STACK),
    MARKER("jdk/internal/reflect/CallerSensitive", CALLER_SENSITIVE),
    MARKER("jdk/internal/misc/ScopedMemoryAccess$Scoped", SCOPED),
    MARKER("java/lang/invoke/LambdaForm$Compiled", LAMBDA_FORM),
};

/* Zero once the bytes have run out. */
static unsigned read_number(Bytes *rest, unsigned size) {
    unsigned number = 0;
    for (; size && rest->length; size--, rest->length--) {
        number = number << 8 | *rest->data++;
    }
    return size ? 0 : number;
}

static void skip_values(Bytes *rest, bool named, unsigned depth) {
    if (depth > DEEPEST_VALUE) {
        rest->length = 0;
    }
    for (unsigned count = read_number(rest, 2); count && rest->length; count--) {
        read_number(rest, named ? 2 : 0);
        unsigned tag = read_number(rest, 1);
        read_number(rest, tag == 'e' ? 4 : tag == '[' ? 0 : 2);
        if (tag == '[' || tag == '@') {
            skip_values(rest, tag == '@', depth + 1);
        }
    }
}

static uint16_t trait_named(Bytes name) {
    for (size_t i = 0; i < COUNT_OF(markers); i++) {
        if (markers[i].length == name.length &&
            memcmp(markers[i].descriptor, name.data, name.length) == 0) {
            return markers[i].trait;
        }
    }
    return 0;
}

uint16_t parse_traits(const ConstantPool *pool, Bytes annotations) {
    uint16_t traits = 0;
    for (unsigned count = read_number(&annotations, 2); count; count--) {
        unsigned type = read_number(&annotations, 2);
        if (pool_tag(pool, type) != CONSTANT_UTF8) {
            break;
        }
        traits |= trait_named(pool_text(pool, type));
        skip_values(&annotations, true, 0);
    }
    return traits;
}
