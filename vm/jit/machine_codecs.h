/* What a back end supplies for ciphers and codecs, beside machine.h. No library takes a key in the
   expanded form that the class library keeps, and expanding it again would cost more than most
   messages do.

   Each function reads a stretch of its input before it writes that of its output, so the output may
   start at or before the input. None branches on, or indexes by, a key or a message. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { AES_BLOCK = 16, ROUND_KEY_WORDS = 4 };

/* The round keys of FIPS 197 in the order of their use, each as four words. For decryption they are
   those of its equivalent inverse cipher. */
typedef struct AesKey {
    const uint32_t *round_keys; /* all but the last */
    const uint32_t *last_key;
    unsigned rounds;
    bool decrypts;
} AesKey;

/* A block as one big-endian number. */
typedef struct BlockNumber {
    uint64_t high;
    uint64_t low;
} BlockNumber;

/* The functions for AES and GHASH may be called only if this holds. */
bool machine_has_ciphers(void);

void machine_aes(const AesKey *key, uint8_t *out, const uint8_t *in, size_t blocks);
/* Encrypts in CBC mode. `chain` is the block before the first, and becomes the last. */
void machine_aes_chained(const AesKey *key, uint8_t *chain, uint8_t *out, const uint8_t *in,
                         size_t blocks);
/* CTR mode. The counter's low half must not wrap before the last block. */
void machine_aes_counted(const AesKey *key, BlockNumber counter, uint8_t *out, const uint8_t *in,
                         size_t blocks);
/* The hash of GCM (NIST SP 800-38D), continued from `state`. */
BlockNumber machine_ghash(BlockNumber state, BlockNumber key, const uint8_t *in, size_t blocks);

/* Base64 has groups of three bytes and four digits. Its two alphabets (RFC 4648) differ in
   `last_digits`, those for 62 and 63. Input and output must not overlap. */
enum { BASE64_BYTES = 3, BASE64_DIGITS = 4 };

void machine_base64_encode(uint8_t *digits, const uint8_t *bytes, size_t groups,
                           const char *last_digits);
/* Stops before the first group that has anything but digits, and returns how many it decoded. */
size_t machine_base64_decode(uint8_t *bytes, const uint8_t *digits, size_t groups,
                             const char *last_digits);

/* A message can be folded onto CRC_FOLDED_SIZE bytes that have the same CRC. With n their bits, the
   factors for that are x^(n + 31) and x^(n - 33) modulo the polynomial, reflected. */
enum { CRC_FOLDED_SIZE = 256 };

typedef struct CrcFactors {
    uint32_t first;
    uint32_t second;
} CrcFactors;

/* Folds the first bytes and the CRC's register, so that a CRC of `folded` starts from 0. Returns
   how many bytes that was, or 0 if there is nothing to gain. */
size_t machine_fold_crc(uint8_t *folded, CrcFactors factors, uint32_t state, const uint8_t *bytes,
                        size_t count);
