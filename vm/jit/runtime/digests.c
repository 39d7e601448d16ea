/* The compression functions of MD5, SHA-1 and SHA-2, by Nettle, which chooses the processor's
   instructions. The class library still buffers and pads. */
#include <nettle/md5.h>
#include <nettle/sha1.h>
#include <nettle/sha2.h>
#include <string.h>

#include "vm/host/late_libraries.h"
#include "vm/jit/runtime/codecs.h"

#define X(class, name) static void *_Atomic name##_function;
KNOWN_DIGESTS(X)
#undef X

bool digests_are_available(void) {
    bool found = true;
#define X(class, name) \
    found = found && late_library_find(&name##_function, NETTLE_SONAME, "nettle_" #name "_update");
    KNOWN_DIGESTS(X)
#undef X
    return found;
}

/* A context with nothing buffered compresses a whole block at once. Only its state is read back. */
#define X(class, name)                                                            \
    int64_t routine_##name(Object *digest, const Object *bytes, int32_t start) {  \
        struct name##_ctx context;                                                \
        Object *state = name##_state(digest);                                     \
        if (!has_range(bytes, start, sizeof context.block) ||                     \
            !has_range(state, 0, COUNT_OF(context.state))) {                      \
            return ROUTINE_DECLINES;                                              \
        }                                                                         \
        memset(&context, 0, offsetof(struct name##_ctx, block));                  \
        memcpy(context.state, ELEMENTS(char, state), sizeof context.state);       \
        __typeof__(name##_update) *update = name##_function;                      \
        update(&context, sizeof context.block, ELEMENTS(uint8_t, bytes) + start); \
        memcpy(ELEMENTS(char, state), context.state, sizeof context.state);       \
        return 0;                                                                 \
    }
KNOWN_DIGESTS(X)
#undef X
