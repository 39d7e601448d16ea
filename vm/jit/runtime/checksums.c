/* The checksums of java.util.zip, by the processor's own instructions. */
#include <libdeflate.h>

#include "vm/jit/machine.h"
#include "vm/jit/machine_codecs.h"
#include "vm/jit/runtime/routines.h"

static const CrcFactors crc32_factors = {0xce3371cb, 0xe95c1271};
static const CrcFactors crc32c_factors = {0xdcb17aa4, 0xb9e02b86};

int32_t routine_crc_of_byte(int32_t crc, int32_t byte) {
    return (int32_t)libdeflate_crc32(crc, &(uint8_t){byte}, 1);
}

/* This CRC is passed around as the complement of its register. */
int32_t routine_crc_at(int32_t crc, const uint8_t *bytes, int32_t start, int32_t count) {
    uint8_t folded[CRC_FOLDED_SIZE];
    size_t done = machine_fold_crc(folded, crc32_factors, ~crc, bytes + start, count);
    uint32_t so_far = done ? libdeflate_crc32(UINT32_MAX, folded, sizeof folded) : (uint32_t)crc;
    return (int32_t)libdeflate_crc32(so_far, bytes + start + done, count - done);
}

int32_t routine_crc(int32_t crc, const Object *bytes, int32_t start, int32_t count) {
    return routine_crc_at(crc, ELEMENTS(uint8_t, bytes), start, count);
}

int32_t routine_adler(int32_t sum, const Object *bytes, int32_t start, int32_t count) {
    return (int32_t)libdeflate_adler32(sum, ELEMENTS(uint8_t, bytes) + start, count);
}

int32_t routine_crc32c_at(int32_t crc, const uint8_t *bytes, int32_t start, int32_t end) {
    uint8_t folded[CRC_FOLDED_SIZE];
    size_t count = LARGER(end - start, 0);
    size_t done = machine_fold_crc(folded, crc32c_factors, crc, bytes + start, count);
    uint32_t so_far = done ? machine_crc32c(0, folded, sizeof folded) : (uint32_t)crc;
    return (int32_t)machine_crc32c(so_far, bytes + start + done, count - done);
}

int32_t routine_crc32c(int32_t crc, const Object *bytes, int32_t start, int32_t end) {
    return routine_crc32c_at(crc, ELEMENTS(uint8_t, bytes), start, end);
}
