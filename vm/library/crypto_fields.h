/* Accessors for the private fields of the library's digests and ciphers. Nothing here collects. */
#pragma once

#include "vm/library/known.h"

/* X(class, name of its algorithm) */
#define KNOWN_DIGESTS(X) \
    X(MD5, md5)          \
    X(SHA, sha1)         \
    X(SHA2, sha256)      \
    X(SHA5, sha512)

#define X(class, name)                                         \
    static inline Object *name##_state(const Object *digest) { \
        return object_get(digest, offsets.class##_state);      \
    }
KNOWN_DIGESTS(X)
#undef X

/* The block cipher that a mode runs. */
static inline Object *mode_cipher(const Object *mode) {
    return object_get(mode, offsets.FeedbackCipher_embeddedCipher);
}

/* An int[], for the direction that the cipher was initialised for. */
static inline Object *aes_round_keys(const Object *cipher) {
    return object_get(cipher, offsets.AESCrypt_K);
}

/* The last block of ciphertext. */
static inline Object *chained_mode_block(const Object *mode) {
    return object_get(mode, offsets.CipherBlockChaining_r);
}

static inline Object *counter_mode_counter(const Object *mode) {
    return object_get(mode, offsets.CounterMode_counter);
}

/* The latest block of the key stream. */
static inline Object *counter_mode_stream(const Object *mode) {
    return object_get(mode, offsets.CounterMode_encryptedCounter);
}

/* How many bytes of that block are spent. */
static inline int32_t *counter_mode_used(Object *mode) {
    return &FIELD(int32_t, mode, offsets.CounterMode_used);
}
