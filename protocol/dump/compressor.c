#include "protocol/dump/compressor.h"

#include <errno.h>
#include <pthread.h>
#include <stdlib.h>
#include <unistd.h>
#include <zlib.h>

enum { QUEUE_LENGTH = 32, MEMORY_LEVEL = 8 };

typedef struct Member {
    Buffer text;
    bool is_dense;
} Member;

struct Compressor {
    int file;
    _Atomic int error;
    z_stream zlib;
    Buffer compressed;
    bool has_thread; /* else the caller does the work */
    pthread_t thread;

    pthread_mutex_t lock; /* guards the rest; members from `written` to `added` are the thread's */
    pthread_cond_t changed;
    uint64_t added, written;
    bool is_closing;
    Member queue[QUEUE_LENGTH];
};

static int write_fully(int file, const char *bytes, size_t length) {
    while (length) {
        ssize_t written = TEMP_FAILURE_RETRY(write(file, bytes, length));
        if (written < 0) {
            return errno;
        }
        bytes += written;
        length -= (size_t)written;
    }
    return 0;
}

static void write_member(Compressor *compressor, Member *member) {
    z_stream *zlib = &compressor->zlib;
    if (!compressor->error) {
        deflateReset(zlib);
        buffer_truncate(&compressor->compressed, 0);
        zlib->avail_out = (uInt)deflateBound(zlib, member->text.length);
        zlib->next_out = (Bytef *)buffer_extend(&compressor->compressed, zlib->avail_out);
        /* This may already write the member's header, so the output comes first. */
        deflateParams(zlib, Z_BEST_SPEED, member->is_dense ? Z_HUFFMAN_ONLY : Z_DEFAULT_STRATEGY);
        zlib->next_in = (Bytef *)member->text.bytes;
        zlib->avail_in = (uInt)member->text.length;
        int status = deflate(zlib, Z_FINISH);
        INVARIANT(status == Z_STREAM_END);
        compressor->error =
            write_fully(compressor->file, compressor->compressed.bytes, zlib->total_out);
    }
    buffer_truncate(&member->text, 0);
}

static void *write_members(void *argument) {
    Compressor *compressor = argument;
    pthread_mutex_lock(&compressor->lock);
    while (compressor->written < compressor->added || !compressor->is_closing) {
        if (compressor->written == compressor->added) {
            pthread_cond_wait(&compressor->changed, &compressor->lock);
            continue;
        }
        pthread_mutex_unlock(&compressor->lock);
        write_member(compressor, &compressor->queue[compressor->written % QUEUE_LENGTH]);
        pthread_mutex_lock(&compressor->lock);
        compressor->written++;
        pthread_cond_signal(&compressor->changed);
    }
    pthread_mutex_unlock(&compressor->lock);
    return NULL;
}

Compressor *compressor_open(int file) {
    Compressor *compressor = allocate_zeroed(sizeof *compressor);
    *compressor =
        (Compressor){file, .lock = PTHREAD_MUTEX_INITIALIZER, .changed = PTHREAD_COND_INITIALIZER};
    if (deflateInit2(&compressor->zlib, Z_BEST_SPEED, Z_DEFLATED, GZIP_WINDOW_BITS, MEMORY_LEVEL,
                     Z_DEFAULT_STRATEGY) != Z_OK) {
        compressor->error = ENOMEM;
    }
    compressor->has_thread = !pthread_create(&compressor->thread, NULL, write_members, compressor);
    return compressor;
}

int compressor_add(Compressor *compressor, Buffer *text, bool is_dense) {
    pthread_mutex_lock(&compressor->lock);
    while (compressor->added - compressor->written == QUEUE_LENGTH) {
        pthread_cond_wait(&compressor->changed, &compressor->lock);
    }
    Member *member = &compressor->queue[compressor->added % QUEUE_LENGTH];
    Buffer spent = member->text;
    *member = (Member){*text, is_dense};
    *text = spent;
    compressor->added += compressor->has_thread;
    pthread_mutex_unlock(&compressor->lock);
    if (compressor->has_thread) {
        pthread_cond_signal(&compressor->changed);
    } else {
        write_member(compressor, member);
    }
    return compressor->error;
}

int compressor_close(Compressor *compressor) {
    if (compressor->has_thread) {
        pthread_mutex_lock(&compressor->lock);
        compressor->is_closing = true;
        pthread_cond_signal(&compressor->changed);
        pthread_mutex_unlock(&compressor->lock);
        pthread_join(compressor->thread, NULL);
    }
    int error = compressor->error;
    deflateEnd(&compressor->zlib);
    buffer_free(&compressor->compressed);
    for (size_t i = 0; i < QUEUE_LENGTH; i++) {
        buffer_free(&compressor->queue[i].text);
    }
    free(compressor);
    return error;
}
