/* CRC32 and Adler32. As builtins they need no native library, and so no recording. The library has
   checked the bounds. */
#include <libdeflate.h>

#include "vm/core/object.h"
#include "vm/jdk/builtin.h"
#include "vm/outside/raw_memory.h"

/* (sum, byte), (sum, array, start, count) and (sum, address, start, count) */
#define CHECKSUM(name)                                                                  \
    BUILTIN(name##_of_byte) {                                                           \
        uint8_t byte = (uint8_t)slots[1].i;                                             \
        return (Value){.i = (int32_t)libdeflate_##name(slots[0].i, &byte, 1)};          \
    }                                                                                   \
    BUILTIN(name##_of_array) {                                                          \
        const uint8_t *bytes = ELEMENTS(uint8_t, slots[1].object) + slots[2].i;         \
        return (Value){.i = (int32_t)libdeflate_##name(slots[0].i, bytes, slots[3].i)}; \
    }                                                                                   \
    BUILTIN(name##_of_memory) {                                                         \
        const uint8_t *bytes = raw_read(slots[1].j + slots[3].i, (uint32_t)slots[4].i); \
        return (Value){.i = (int32_t)libdeflate_##name(slots[0].i, bytes, slots[4].i)}; \
    }

CHECKSUM(crc32)
CHECKSUM(adler32)
