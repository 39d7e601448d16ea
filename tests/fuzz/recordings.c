/* fuzz-recordings SEED COUNT: writes random events, stops as a kill or an exit would, damages the
   file, and reads it. The reader must give a start of what was written, and never report a clean
   exit unless it gave all. Other rounds forge a stream whose checksums are right. */
#include <sys/mman.h>
#include <unistd.h>
#include <zlib.h>

#include "protocol/recording/settings.h"
#include "protocol/recording/writer.h"
#include "tests/fuzz/chance.h"

enum { MOST_EVENTS = 400, EXIT_STATUS = 42 };

typedef struct Written {
    EventKind kind;
    uint64_t tick;
    const uint8_t *fields;
    size_t size;
} Written;

static uint8_t noise[3 * BLOCK_CAPACITY];
static Written written[MOST_EVENTS];

static RecordingReader *open_reader(int file) {
    AUTO_FREE char *path = format_string("/proc/self/fd/%d", file);
    const char *fault;
    RecordingReader *reader = recording_reader_open(path, &fault);
    INVARIANT(!reader != !fault);
    return reader;
}

/* Reads on from event `next`, and returns how many have been read in all. */
static size_t read_and_compare(RecordingReader *reader, size_t next, size_t count) {
    for (RecordedEvent event; recording_read(reader, &event); next++) {
        INVARIANT(next < count);
        Written expected = written[next];
        INVARIANT(event.kind == expected.kind && event.tick == expected.tick);
        INVARIANT((size_t)(event.fields.end - event.fields.next) == expected.size);
        INVARIANT(memcmp(event.fields.next, expected.fields, expected.size) == 0);
    }
    free(recording_explain_end(reader));
    return next;
}

static Written random_event(uint64_t earliest) {
    static const EventKind kinds[] = {
#define X(name, number, timing, words) EVENT_##name,
        EVENT_KINDS(X)
#undef X
    };
    size_t size = below(50) ? below(200) : below(2 * BLOCK_CAPACITY);
    return (Written){ANY_OF(kinds), earliest + (below(INT32_MAX) >> below(32)),
                     noise + below(BLOCK_CAPACITY), size};
}

/* A reader trails the writer, as a live replay does. Returns how many events the file took. */
static size_t write_events(int file) {
    RecordingWriter *writer = recording_writer_open(file, below(4) ? UINT64_MAX : 256 * KIB);
    RecordingReader *trailing = open_reader(file);
    size_t count = 0;
    size_t read = 0;
    int error = 0;
    for (size_t wanted = below(MOST_EVENTS); count < wanted && !error; count += !error) {
        Written event = written[count] = random_event(count ? written[count - 1].tick : 0);
        error = recording_write(writer, event.kind, event.tick, event.fields, event.size);
        if (!below(50)) {
            read = read_and_compare(trailing, read, count + 1);
            INVARIANT(read == count + !error);
        }
    }
    if (!error && below(2)) {
        recording_writer_finish(writer);
        recording_writer_set_outcome(writer, ENDING_EXIT, EXIT_STATUS);
    }
    INVARIANT(read_and_compare(trailing, read, count) == count);
    recording_reader_close(trailing);
    recording_writer_free(writer);
    return count;
}

static void damage(int file) {
    size_t size = (size_t)lseek(file, 0, SEEK_END);
    size_t header_size = offsetof(RecordingHeader, tail);
    size_t blocks_size = size - sizeof(RecordingHeader);
    size_t places[] = {below(header_size), below(size), size - 1 - below(blocks_size + 1)};
    off_t place = (off_t)ANY_OF(places);
    if (below(3)) {
        INVARIANT(pwrite(file, noise + below(BLOCK_CAPACITY), 1 + below(3), place) > 0);
    } else {
        INVARIANT(ftruncate(file, place) == 0);
    }
}

static void read_damaged(int file) {
    size_t count = write_events(file);
    damage(file);
    RecordingReader *reader = open_reader(file);
    if (reader) {
        size_t read = read_and_compare(reader, 0, count);
        int status = recording_exit_status(reader);
        INVARIANT(status < 0 || (status == EXIT_STATUS && read == count));
        recording_reader_close(reader);
    }
}

/* Mostly small numbers, so that kinds and sizes are often plausible. */
static void forge_tail(int file) {
    static RecordingHeader header;
    header = (RecordingHeader){.version = RECORDING_VERSION, .tail_extent.size = below(200)};
    memcpy(header.magic, RECORDING_MAGIC, sizeof header.magic);
    for (size_t i = 0; i < header.tail_extent.size; i++) {
        header.tail[i] = below(4) ? below(5) : 255 - below(2) * below(256);
    }
    uLong seed = crc32_z(0, (const Bytef *)&header.tail_start, sizeof header.tail_start);
    header.tail_extent.checksum = (uint32_t)crc32_z(seed, header.tail, header.tail_extent.size);
    INVARIANT(write(file, &header, sizeof header) == sizeof header);
}

static void read_forged(int file) {
    forge_tail(file);
    RecordingReader *reader = open_reader(file);
    AUTO_RELEASE Arena arena = {0};
    settings_read(reader, &arena, &(Settings){0});
    for (RecordedEvent event; recording_read(reader, &event);) {
        for (const char *text; fields_take_text(&event.fields, &text);) {
            INVARIANT(!text || (const uint8_t *)text + strlen(text) < event.fields.end);
        }
    }
    recording_reader_close(reader);
}

int main(int count, char **arguments) {
    INVARIANT(count == 3);
    srand48(atol(arguments[1]));
    for (size_t i = 0; i < sizeof noise; i++) {
        noise[i] = (uint8_t)below(i % 1000 < 500 ? 256 : 4);
    }
    for (long round = atol(arguments[2]); round > 0; round--) {
        int file = memfd_create("recording", 0);
        if (round % 2) {
            read_damaged(file);
        } else {
            read_forged(file);
        }
        close(file);
    }
    return 0;
}
