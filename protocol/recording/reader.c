#include "protocol/recording/reader.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>
#include <zstd.h>

typedef enum Obstacle {
    OBSTACLE_NONE, /* all that the file holds has been read */
    OBSTACLE_CUT,
    OBSTACLE_DAMAGE,
} Obstacle;

struct RecordingReader {
    int descriptor;
    uint64_t next_block; /* in the file */
    uint32_t checksum;   /* of the blocks so far */
    Obstacle obstacle;

    /* Offsets in the stream. They differ by what has been taken from the tail. */
    uint64_t blocks_end;
    uint64_t window_end;

    Buffer window;   /* the stream's bytes up to `window_end` */
    size_t consumed; /* those of them that events have been made of */
    uint64_t tick;

    ZSTD_DCtx *decompressor;
    RecordingHeader header;
    uint8_t frame[ZSTD_COMPRESSBOUND(BLOCK_CAPACITY)];
    uint8_t content[BLOCK_CAPACITY];
};

static bool read_exactly(const RecordingReader *reader, void *out, size_t size, uint64_t offset) {
    return pread(reader->descriptor, out, size, (off_t)offset) == (ssize_t)size;
}

static const char *check_header(RecordingReader *reader) {
    struct stat status;
    if (reader->descriptor < 0 || fstat(reader->descriptor, &status) != 0) {
        return strerror(errno);
    }
    if (!S_ISREG(status.st_mode)) {
        return S_ISDIR(status.st_mode) ? strerror(EISDIR) : "it is not a regular file";
    }
    RecordingHeader *header = &reader->header;
    if (!read_exactly(reader, header, offsetof(RecordingHeader, tail), 0) ||
        memcmp(header->magic, RECORDING_MAGIC, sizeof header->magic) != 0) {
        return status.st_size ? "it is not a recording" : "it is empty";
    }
    return header->version == RECORDING_VERSION ? NULL
                                                : "its format is newer than this Vitro, or damaged";
}

RecordingReader *recording_reader_open(const char *path, const char **fault) {
    RecordingReader *reader = allocate_zeroed(sizeof *reader);
    /* Opening a named pipe would otherwise wait for its writer. */
    reader->descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    *fault = check_header(reader);
    if (*fault) {
        recording_reader_close(reader);
        return NULL;
    }
    reader->next_block = sizeof(RecordingHeader);
    reader->decompressor = ZSTD_createDCtx();
    return reader;
}

void recording_reader_close(RecordingReader *reader) {
    if (reader->descriptor >= 0) {
        close(reader->descriptor);
    }
    ZSTD_freeDCtx(reader->decompressor);
    buffer_free(&reader->window);
    free(reader);
}

/* Adds to the window what it lacks of these bytes, which lie at `start` in the stream. */
static void extend_window(RecordingReader *reader, uint64_t start, const uint8_t *bytes,
                          size_t size) {
    Buffer *window = &reader->window;
    if (reader->consumed) {
        memmove(window->bytes, window->bytes + reader->consumed, window->length - reader->consumed);
        buffer_truncate(window, window->length - reader->consumed);
        reader->consumed = 0;
    }
    size_t known = SMALLER(reader->window_end - start, size);
    buffer_append(window, bytes + known, size - known);
    reader->window_end += size - known;
}

static bool stop_at(RecordingReader *reader, Obstacle obstacle) {
    reader->obstacle = obstacle;
    return false;
}

static bool read_block(RecordingReader *reader) {
    BlockHeader header;
    if (!read_exactly(reader, &header, sizeof header, reader->next_block)) {
        return stop_at(reader, OBSTACLE_NONE);
    }
    if (header.size > sizeof reader->frame) {
        return stop_at(reader, OBSTACLE_DAMAGE);
    }
    if (!read_exactly(reader, reader->frame, header.size, reader->next_block + sizeof header)) {
        return stop_at(reader, OBSTACLE_NONE);
    }
    if (!header.size || crc32_z(reader->checksum, reader->frame, header.size) != header.checksum) {
        return stop_at(reader, OBSTACLE_DAMAGE);
    }
    size_t size = ZSTD_decompressDCtx(reader->decompressor, reader->content, sizeof reader->content,
                                      reader->frame, header.size);
    if (ZSTD_isError(size)) {
        return stop_at(reader, OBSTACLE_DAMAGE);
    }
    extend_window(reader, reader->blocks_end, reader->content, size);
    reader->blocks_end += size;
    reader->checksum = header.checksum;
    reader->next_block += sizeof header + header.size;
    return true;
}

static bool tail_is_sound(const RecordingHeader *header) {
    uLong seed = crc32_z(0, (const Bytef *)&header->tail_start, sizeof header->tail_start);
    return header->tail_extent.size <= BLOCK_CAPACITY &&
           crc32_z(seed, header->tail, header->tail_extent.size) == header->tail_extent.checksum;
}

/* The tail starts where the blocks should end, so it also tells whether any are missing. */
static bool read_tail(RecordingReader *reader) {
    RecordingHeader *header = &reader->header;
    if (!read_exactly(reader, header, sizeof *header, 0)) {
        return stop_at(reader, OBSTACLE_CUT);
    }
    if (!tail_is_sound(header) || header->outcome.check != outcome_check(header->outcome)) {
        return stop_at(reader, OBSTACLE_DAMAGE);
    }
    if (header->tail_start > reader->window_end) {
        return stop_at(reader, LARGER(reader->obstacle, OBSTACLE_CUT));
    }
    uint64_t before = reader->window_end;
    extend_window(reader, header->tail_start, header->tail, header->tail_extent.size);
    return reader->window_end > before || stop_at(reader, OBSTACLE_NONE);
}

/* False if the window holds no whole event. */
static bool decode_event(const RecordingReader *reader, RecordedEvent *event) {
    if (reader->consumed == reader->window.length) {
        return false;
    }
    const uint8_t *window = (const uint8_t *)reader->window.bytes;
    Fields rest = {window + reader->consumed + 1, window + reader->window.length};
    uint64_t ticks;
    const uint8_t *fields;
    size_t size;
    if (!fields_take_number(&rest, &ticks) || !fields_take_bytes(&rest, &fields, &size)) {
        return false;
    }
    *event = (RecordedEvent){window[reader->consumed], reader->tick + ticks, {fields, rest.next}};
    return true;
}

bool recording_read(RecordingReader *reader, RecordedEvent *event) {
    while (!decode_event(reader, event)) {
        if (!read_block(reader) && !read_tail(reader)) {
            return false;
        }
    }
    /* No clock gets as far as the sign bit, and a replay computes with differences of ticks. */
    if (!event_words(event->kind) || event->tick < reader->tick || event->tick > INT64_MAX / 2) {
        return stop_at(reader, OBSTACLE_DAMAGE);
    }
    reader->tick = event->tick;
    reader->consumed = (size_t)(event->fields.end - (const uint8_t *)reader->window.bytes);
    return true;
}

int recording_exit_status(const RecordingReader *reader) {
    RunOutcome outcome = reader->header.outcome;
    return reader->obstacle == OBSTACLE_NONE && outcome.ending == ENDING_EXIT ? outcome.exit_status
                                                                              : -1;
}

static unsigned percentage_read(const RecordingReader *reader) {
    struct stat status;
    uint64_t start = sizeof(RecordingHeader);
    if (fstat(reader->descriptor, &status) != 0 || (uint64_t)status.st_size <= reader->next_block) {
        return 100;
    }
    return (unsigned)((reader->next_block - start) * 100 / ((uint64_t)status.st_size - start));
}

static const char *explain_ending(RecordingEnding ending) {
    switch (ending) {
    case ENDING_EXIT:
        return "ends here, where the program exited";
    case ENDING_LIMIT:
        return "ends here, where it reached its size limit";
    case ENDING_WRITE_FAILED:
        return "ends here, where no more could be written";
    case ENDING_UNSUPPORTED:
        return "ends here, where the program did what cannot be replayed";
    default:
        return "ends here: its program crashed, was killed, or still runs";
    }
}

char *recording_explain_end(const RecordingReader *reader) {
    switch (reader->obstacle) {
    case OBSTACLE_CUT:
        return format_string(
            "is cut short; %" PRIu64 " of its %" PRIu64 " bytes of events are left",
            reader->window_end, reader->header.tail_start + reader->header.tail_extent.size);
    case OBSTACLE_DAMAGE:
        return format_string("is damaged; it is sound as far as byte %" PRIu64 " (%u%%)",
                             reader->next_block, percentage_read(reader));
    default:
        return format_string("%s", explain_ending(reader->header.outcome.ending));
    }
}
