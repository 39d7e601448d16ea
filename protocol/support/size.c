#include "protocol/support/size.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

bool size_parse(const char *text, size_t *size) {
    static const char units[] = "kmgt";
    if (!isdigit((unsigned char)*text)) {
        return false;
    }
    char *end;
    errno = 0;
    size_t count = strtoull(text, &end, strncasecmp(text, "0x", 2) == 0 ? 16 : 10);
    const char *unit = *end ? strchr(units, tolower((unsigned char)*end)) : NULL;
    if (errno || (*end && (!unit || end[1]))) {
        return false;
    }
    size_t scale = unit ? KIB << (10 * (unit - units)) : 1;
    return !__builtin_mul_overflow(count, scale, size);
}
