/* AES in the modes ECB, CBC and CTR, and the hash that makes GCM of the last. */
#include <endian.h>
#include <string.h>

#include "vm/jit/machine_codecs.h"
#include "vm/jit/runtime/codecs.h"

/* One call's work, with its ranges checked. */
typedef struct Job {
    AesKey key;
    const uint8_t *in;
    uint8_t *out;
    size_t size;
} Job;

typedef enum Direction { ENCRYPT, DECRYPT } Direction;

/* To decrypt, the library keeps the last round key first. */
static bool find_key(AesKey *key, const Object *cipher, Direction direction) {
    bool is_aes = cipher && object_class(cipher) == known.AESCrypt;
    const Object *schedule = is_aes ? aes_round_keys(cipher) : NULL;
    int rounds = schedule ? array_length(schedule) / ROUND_KEY_WORDS - 1 : 0;
    if (rounds != 10 && rounds != 12 && rounds != 14) {
        return false;
    }
    const uint32_t *words = ELEMENTS(uint32_t, schedule);
    *key = direction == DECRYPT
               ? (AesKey){words + ROUND_KEY_WORDS, words, rounds, true}
               : (AesKey){words, words + (size_t)rounds * ROUND_KEY_WORDS, rounds, false};
    return true;
}

/* Output that overwrites input still to be read would make the result depend on how much is read
   at once, so it is refused. */
static bool find_bytes(Job *job, const Object *in, int32_t from, int32_t count, Object *out,
                       int32_t to) {
    if (!has_range(in, from, count) || !has_range(out, to, count) ||
        (in == out && from < to && to < from + count)) {
        return false;
    }
    job->in = ELEMENTS(uint8_t, in) + from;
    job->out = ELEMENTS(uint8_t, out) + to;
    job->size = count;
    return true;
}

static uint8_t *block_in(Object *array) {
    return array && array_length(array) == AES_BLOCK ? ELEMENTS(uint8_t, array) : NULL;
}

static void advance(Job *job, size_t size) {
    job->in += size;
    job->out += size;
    job->size -= size;
}

/* ---- Single blocks, and ECB ---- */

static int64_t run_blocks(const Object *cipher, Direction direction, const Object *in, int32_t from,
                          int32_t count, Object *out, int32_t to) {
    Job job;
    if (!find_key(&job.key, cipher, direction) || !find_bytes(&job, in, from, count, out, to)) {
        return ROUTINE_DECLINES;
    }
    machine_aes(&job.key, job.out, job.in, job.size / AES_BLOCK);
    return count;
}

int64_t routine_aes_encrypt(const Object *cipher, const Object *in, int32_t from, Object *out,
                            int32_t to) {
    return run_blocks(cipher, ENCRYPT, in, from, AES_BLOCK, out, to);
}

int64_t routine_aes_decrypt(const Object *cipher, const Object *in, int32_t from, Object *out,
                            int32_t to) {
    return run_blocks(cipher, DECRYPT, in, from, AES_BLOCK, out, to);
}

int64_t routine_ecb_encrypt(Object *mode, const Object *in, int32_t from, int32_t count,
                            Object *out, int32_t to) {
    return run_blocks(mode_cipher(mode), ENCRYPT, in, from, count, out, to);
}

int64_t routine_ecb_decrypt(Object *mode, const Object *in, int32_t from, int32_t count,
                            Object *out, int32_t to) {
    return run_blocks(mode_cipher(mode), DECRYPT, in, from, count, out, to);
}

/* ---- CBC ---- */

int64_t routine_cbc_encrypt(Object *mode, const Object *in, int32_t from, int32_t count,
                            Object *out, int32_t to) {
    Job job;
    uint8_t *chain = block_in(chained_mode_block(mode));
    if (!chain || count % AES_BLOCK || !find_key(&job.key, mode_cipher(mode), ENCRYPT) ||
        !find_bytes(&job, in, from, count, out, to)) {
        return ROUTINE_DECLINES;
    }
    machine_aes_chained(&job.key, chain, job.out, job.in, job.size / AES_BLOCK);
    return count;
}

static void add_block(uint8_t *sum, const uint8_t *added) {
    typedef uint8_t Block __attribute__((vector_size(AES_BLOCK), aligned(1), may_alias));
    *(Block *)sum ^= *(const Block *)added;
}

/* Blocks are decrypted many at once, and the ciphertext before each is added while both are still
   in the first-level cache. */
enum { CHAINED_STRETCH = 4096 };

int64_t routine_cbc_decrypt(Object *mode, const Object *in, int32_t from, int32_t count,
                            Object *out, int32_t to) {
    Job job;
    uint8_t *chain = block_in(chained_mode_block(mode));
    if (!chain || count % AES_BLOCK || !find_key(&job.key, mode_cipher(mode), DECRYPT) ||
        !find_bytes(&job, in, from, count, out, to) ||
        (in == out && to <= from && from < to + count)) {
        return ROUTINE_DECLINES;
    }
    while (job.size) {
        size_t size = SMALLER(job.size, CHAINED_STRETCH);
        machine_aes(&job.key, job.out, job.in, size / AES_BLOCK);
        add_block(job.out, chain);
        for (size_t place = AES_BLOCK; place < size; place += AES_BLOCK) {
            add_block(job.out + place, job.in + place - AES_BLOCK);
        }
        memcpy(chain, job.in + size - AES_BLOCK, AES_BLOCK);
        advance(&job, size);
    }
    return count;
}

/* ---- CTR ---- */

/* Runs whole blocks through the key stream, and counts them in the 128-bit counter. */
static void run_counted(Job *job, uint8_t *counter_bytes) {
    uint64_t halves[2];
    memcpy(halves, counter_bytes, sizeof halves);
    BlockNumber counter = {be64toh(halves[0]), be64toh(halves[1])};
    while (job->size >= AES_BLOCK) {
        size_t blocks = SMALLER(job->size / AES_BLOCK - 1, UINT64_MAX - counter.low) + 1;
        machine_aes_counted(&job->key, counter, job->out, job->in, blocks);
        advance(job, blocks * AES_BLOCK);
        counter.low += blocks;
        counter.high += counter.low == 0;
    }
    memcpy(counter_bytes, (uint64_t[]){htobe64(counter.high), htobe64(counter.low)}, AES_BLOCK);
}

/* Returns how much of the block is spent then. */
static int32_t spend_stream(Job *job, const uint8_t *stream, int32_t used) {
    for (; job->size && used < AES_BLOCK; advance(job, 1)) {
        *job->out = *job->in ^ stream[used++];
    }
    return used;
}

int64_t routine_ctr(Object *mode, const Object *in, int32_t from, int32_t count, Object *out,
                    int32_t to) {
    Job job;
    uint8_t *counter = block_in(counter_mode_counter(mode));
    uint8_t *stream = block_in(counter_mode_stream(mode));
    int32_t used = *counter_mode_used(mode);
    if (!counter || !stream || used < 0 || !find_key(&job.key, mode_cipher(mode), ENCRYPT) ||
        !find_bytes(&job, in, from, count, out, to)) {
        return ROUTINE_DECLINES;
    }
    used = spend_stream(&job, stream, used);
    run_counted(&job, counter);
    if (job.size) {
        static const uint8_t zeros[AES_BLOCK];
        run_counted(&(Job){job.key, zeros, stream, AES_BLOCK}, counter);
        used = spend_stream(&job, stream, 0);
    }
    *counter_mode_used(mode) = used;
    return count;
}

/* ---- GHASH: its state and key are long[], the high half first ---- */

int64_t routine_ghash(const Object *in, int32_t from, int32_t blocks, Object *state,
                      const Object *key) {
    if (!has_range(in, from, (int64_t)blocks * AES_BLOCK) || !has_range(state, 0, 2) ||
        !has_range(key, 0, 2)) {
        return ROUTINE_DECLINES;
    }
    BlockNumber *sum = ELEMENTS(BlockNumber, state);
    *sum = machine_ghash(*sum, *ELEMENTS(BlockNumber, key), ELEMENTS(uint8_t, in) + from, blocks);
    return 0;
}
