/* C routines for the library's digests, ciphers and Base64, with those methods' arguments. None
   collects or throws. Each declines, having changed nothing, a case that the library's code would
   throw on or treat differently, and any cipher but AES.

   They leave the results and the state that the library's code would. Its scratch arrays, whose
   contents it never reads again, they leave alone. */
#pragma once

#include "vm/jit/runtime/routines.h"
#include "vm/library/crypto_fields.h"

/* Whether the array is there, and has `count` elements from `start` on. */
static inline bool has_range(const Object *array, int32_t start, int64_t count) {
    return array && start >= 0 && count >= 0 && start + count <= array_length(array);
}

/* ---- digests.c: each takes in one block ---- */

/* Opens the library that they need. They may be called only once this has held. */
bool digests_are_available(void);

#define X(class, name) int64_t routine_##name(Object *digest, const Object *bytes, int32_t start);
KNOWN_DIGESTS(X)
#undef X

/* ---- ciphers.c: these need machine_has_ciphers ---- */

int64_t routine_aes_encrypt(const Object *cipher, const Object *in, int32_t from, Object *out,
                            int32_t to);
int64_t routine_aes_decrypt(const Object *cipher, const Object *in, int32_t from, Object *out,
                            int32_t to);

typedef int64_t ModeRoutine(Object *mode, const Object *in, int32_t from, int32_t count,
                            Object *out, int32_t to);
ModeRoutine routine_ecb_encrypt, routine_ecb_decrypt, routine_cbc_encrypt, routine_cbc_decrypt,
    routine_ctr;

int64_t routine_ghash(const Object *in, int32_t from, int32_t blocks, Object *state,
                      const Object *key);

/* ---- base64.c ---- */

int64_t routine_base64_encode(const Object *in, int32_t from, int32_t end, Object *out, int32_t to,
                              int32_t for_url);
int64_t routine_base64_decode(const Object *in, int32_t from, int32_t end, Object *out, int32_t to,
                              int32_t for_url);
