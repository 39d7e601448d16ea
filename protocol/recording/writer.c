#include "protocol/recording/writer.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>
#include <zlib.h>
#include <zstd.h>

#include "protocol/recording/fields.h"

enum {
    /* The fastest level that still codes entropy, which is what shrinks a run of small events. */
    THOROUGH_LEVEL = 1,
    /* For class files and input, whose compression is the largest cost of recording a short run.
       This takes half the time, and leaves 58% of the JDK's classes where the other leaves 36%. */
    QUICK_LEVEL = -10,
    /* A block with fewer events than this is mostly such bytes. */
    MANY_EVENTS = BLOCK_CAPACITY / 64,
};

struct RecordingWriter {
    int descriptor;
    uint64_t limit;
    uint64_t file_size;
    uint64_t tick;

    RecordingHeader *header; /* mapped */
    size_t filled;           /* bytes in the tail */
    size_t event_count;      /* that have begun there */
    TailExtent published;    /* those of them that a reader may use */

    ZSTD_CCtx *compressor;
    struct {
        BlockHeader header;
        uint8_t frame[ZSTD_COMPRESSBOUND(BLOCK_CAPACITY)];
    } block;
};

static void publish_tail(RecordingWriter *writer) {
    TailExtent *extent = &writer->published;
    extent->checksum = (uint32_t)crc32_z(extent->checksum, writer->header->tail + extent->size,
                                         writer->filled - extent->size);
    extent->size = (uint32_t)writer->filled;
    __atomic_store(&writer->header->tail_extent, extent, __ATOMIC_RELEASE);
}

/* Until the extent is stored too its checksum is wrong, and readers pass the tail over. */
static void start_tail(RecordingWriter *writer, uint64_t start) {
    writer->header->tail_start = start;
    writer->filled = 0;
    writer->event_count = 0;
    writer->published = (TailExtent){0, (uint32_t)crc32_z(0, (const Bytef *)&start, sizeof start)};
    publish_tail(writer);
}

RecordingWriter *recording_writer_open(int descriptor, uint64_t limit) {
    /* A store into a mapped page for which the disk has no room would be a SIGBUS. */
    errno = posix_fallocate(descriptor, 0, sizeof(RecordingHeader));
    RecordingHeader *header =
        errno ? MAP_FAILED
              : mmap(NULL, sizeof *header, PROT_READ | PROT_WRITE, MAP_SHARED, descriptor, 0);
    if (header == MAP_FAILED) {
        return NULL;
    }
    RecordingWriter *writer = allocate_zeroed(sizeof *writer);
    writer->descriptor = descriptor;
    writer->limit = limit;
    writer->file_size = sizeof *header;
    writer->header = header;
    writer->compressor = ZSTD_createCCtx();
    memcpy(header->magic, RECORDING_MAGIC, sizeof header->magic);
    header->version = RECORDING_VERSION;
    start_tail(writer, 0);
    return writer;
}

static int append_to_file(RecordingWriter *writer, const void *bytes, size_t size) {
    if (writer->file_size + size > writer->limit) {
        return RECORDING_AT_LIMIT;
    }
    for (size_t done = 0; done < size;) {
        ssize_t written = pwrite(writer->descriptor, (const char *)bytes + done, size - done,
                                 (off_t)(writer->file_size + done));
        if (written < 0 && errno != EINTR) {
            return errno;
        }
        done += (size_t)LARGER(written, 0);
    }
    writer->file_size += size;
    return 0;
}

/* Moves the tail's content into a new block. */
static int seal_block(RecordingWriter *writer) {
    BlockHeader *header = &writer->block.header;
    int level = writer->event_count < MANY_EVENTS ? QUICK_LEVEL : THOROUGH_LEVEL;
    size_t size =
        ZSTD_compressCCtx(writer->compressor, writer->block.frame, sizeof writer->block.frame,
                          writer->header->tail, writer->filled, level);
    if (ZSTD_isError(size)) {
        return ENOMEM;
    }
    header->size = (uint32_t)size;
    header->checksum = (uint32_t)crc32_z(header->checksum, writer->block.frame, size);
    int error = append_to_file(writer, &writer->block, sizeof *header + size);
    if (!error) {
        start_tail(writer, writer->header->tail_start + writer->filled);
    }
    return error;
}

static int append(RecordingWriter *writer, const uint8_t *bytes, size_t size) {
    while (size) {
        int error = writer->filled == BLOCK_CAPACITY ? seal_block(writer) : 0;
        if (error) {
            return error;
        }
        size_t part = SMALLER(size, BLOCK_CAPACITY - writer->filled);
        memcpy(writer->header->tail + writer->filled, bytes, part);
        writer->filled += part;
        bytes += part;
        size -= part;
    }
    return 0;
}

enum { LONGEST_HEAD = 1 + 2 * LONGEST_NUMBER };

/* Returns its size. */
static size_t encode_head(uint8_t *head, EventKind kind, uint64_t ticks, size_t size) {
    *head = kind;
    return (size_t)(number_encode(number_encode(head + 1, ticks), size) - head);
}

static int append_head(RecordingWriter *writer, EventKind kind, uint64_t ticks, size_t size) {
    if (LIKELY(writer->filled + LONGEST_HEAD <= BLOCK_CAPACITY)) {
        writer->filled += encode_head(writer->header->tail + writer->filled, kind, ticks, size);
        return 0;
    }
    uint8_t head[LONGEST_HEAD];
    return append(writer, head, encode_head(head, kind, ticks, size));
}

int recording_write(RecordingWriter *writer, EventKind kind, uint64_t tick, const void *fields,
                    size_t size) {
    int error = append_head(writer, kind, tick - writer->tick, size);
    writer->tick = tick;
    writer->event_count++;
    error = error ? error : append(writer, fields, size);
    if (!error) {
        publish_tail(writer);
    }
    return error;
}

void recording_writer_finish(RecordingWriter *writer) {
    /* Zeros cost nothing once the file is compressed for sending. */
    if (seal_block(writer) == 0) {
        memset(writer->header->tail, 0, BLOCK_CAPACITY);
    }
}

void recording_writer_set_outcome(RecordingWriter *writer, RecordingEnding ending,
                                  int exit_status) {
    RunOutcome unknown = {0};
    RunOutcome outcome = {ending, (uint8_t)exit_status};
    outcome.check = outcome_check(outcome);
    __atomic_compare_exchange(&writer->header->outcome, &unknown, &outcome, false, __ATOMIC_RELEASE,
                              __ATOMIC_RELAXED);
}

void recording_writer_free(RecordingWriter *writer) {
    munmap(writer->header, sizeof *writer->header);
    ZSTD_freeCCtx(writer->compressor);
    free(writer);
}
