/* The checksums of java.util.zip, by the processor's own instructions. */
#include <libdeflate.h>

#include "vm/jit/machine.h"
#include "vm/jit/runtime/routines.h"

int32_t routine_crc_of_byte(int32_t crc, int32_t byte) {
    return (int32_t)libdeflate_crc32(crc, &(uint8_t){byte}, 1);
}

int32_t routine_crc_at(int32_t crc, const uint8_t *bytes, int32_t start, int32_t count) {
    return (int32_t)libdeflate_crc32(crc, bytes + start, count);
}

int32_t routine_crc(int32_t crc, const Object *bytes, int32_t start, int32_t count) {
    return routine_crc_at(crc, ELEMENTS(uint8_t, bytes), start, count);
}

int32_t routine_adler(int32_t sum, const Object *bytes, int32_t start, int32_t count) {
    return (int32_t)libdeflate_adler32(sum, ELEMENTS(uint8_t, bytes) + start, count);
}

int32_t routine_crc32c_at(int32_t crc, const uint8_t *bytes, int32_t start, int32_t end) {
    return (int32_t)machine_crc32c(crc, bytes + start, LARGER(end - start, 0));
}

int32_t routine_crc32c(int32_t crc, const Object *bytes, int32_t start, int32_t end) {
    return routine_crc32c_at(crc, ELEMENTS(uint8_t, bytes), start, end);
}
