/* C routines that compiled code calls in place of library methods, with those methods' arguments.
   None collects or throws. One that returns int64_t declines every case that would throw; the
   library's own code then starts again. */
#pragma once

#include "vm/core/object.h"

enum { ROUTINE_DECLINES = INT32_MIN };

int32_t routine_is_subtype(Class *class, Class *super);
Object *routine_superclass(const Object *mirror);

int64_t routine_copy(Object *source, int32_t source_start, Object *target, int32_t target_start,
                     int32_t count);
/* A primitive array's elements from `start` up to `end`; the value is in the low bits. */
int64_t routine_fill(Object *array, int32_t start, int32_t end, int64_t value);
/* Unsafe.copyMemory, between places that do not overlap. It also declines if the thread then has an
   error to throw, so that the library's own call meets the fault again and throws it there. */
int64_t routine_copy_memory(const Thread *thread, const char *source, int64_t source_offset,
                            char *target, int64_t target_offset, int64_t size);
/* The same in a recording or a replay. */
int64_t routine_copy_shadowed(const Thread *thread, const char *source, int64_t source_offset,
                              char *target, int64_t target_offset, int64_t size);
/* NULL when it takes more than room in the thread's allocation buffer. */
Object *routine_clone(Thread *thread, const Object *original);
/* The index of the first element that differs, or -1. */
int32_t routine_mismatch(const char *first, int64_t first_offset, const char *second,
                         int64_t second_offset, int64_t size, int32_t element_shift);

/* hashes.c: continues the hash of Arrays.hashCode over a range. The type is newarray's code for it,
   but boolean means unsigned bytes, and chars may lie in a byte[]. */
int64_t routine_hash_elements(const Object *array, int32_t start, int32_t count, int32_t hash,
                              int32_t type);

/* ---- Strings, as their arrays ---- */

int32_t routine_bytes_equal(const Object *first, const Object *second);
int32_t routine_bytes_compare(const Object *first, const Object *second);
int64_t routine_find_byte(const Object *bytes, int32_t character, int32_t from, int32_t end);
int64_t routine_find_bytes(const Object *bytes, int32_t length, const Object *wanted,
                           int32_t wanted_length, int32_t from);
int64_t routine_count_positives(const Object *bytes, int32_t start, int32_t count);
int64_t routine_has_negatives(const Object *bytes, int32_t start, int32_t count);
/* The array of characters may be a char[] or a byte[]. */
int64_t routine_inflate(const Object *bytes, int32_t start, Object *characters, int32_t to,
                        int32_t count);
/* At a character that does not fit in a byte, the first returns its index and the second 0. */
int64_t routine_compress_prefix(const Object *characters, int32_t start, Object *bytes, int32_t to,
                                int32_t count);
int64_t routine_compress(const Object *characters, int32_t start, Object *bytes, int32_t to,
                         int32_t count);

/* ---- checksums.c: the library has checked the range ---- */

int32_t routine_crc_of_byte(int32_t crc, int32_t byte);
int32_t routine_crc(int32_t crc, const Object *bytes, int32_t start, int32_t count);
int32_t routine_crc_at(int32_t crc, const uint8_t *bytes, int32_t start, int32_t count);
int32_t routine_adler(int32_t sum, const Object *bytes, int32_t start, int32_t count);
int32_t routine_crc32c(int32_t crc, const Object *bytes, int32_t start, int32_t end);
int32_t routine_crc32c_at(int32_t crc, const uint8_t *bytes, int32_t start, int32_t end);

/* ---- big_numbers.c: magnitudes are int[], the most significant word first ---- */

int64_t routine_multiply(const Object *left, int32_t left_length, const Object *right,
                         int32_t right_length, Object *product);
int64_t routine_square(const Object *value, int32_t length, Object *square, int32_t square_length);
int64_t routine_multiply_add(Object *sum, const Object *value, int32_t offset, int32_t length,
                             int32_t factor);
/* left * right / 2^(32 * length), modulo `modulus`. `inverse` is minus that of its lowest limb. */
int64_t routine_montgomery(const Object *left, const Object *right, const Object *modulus,
                           int32_t length, int64_t inverse, Object *product);
