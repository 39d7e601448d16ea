#include "vm/outside/class_files.h"

#include "protocol/support/table.h"
#include "vm/core/symbol.h"
#include "vm/host/mutex.h"
#include "vm/options/options.h"
#include "vm/outside/events.h"

/* From a name's Symbol to its BootFile. A later event replaces an earlier one, since an agent can
   add a class to the boot path that was absent before. */
static Table files;
static Mutex files_lock = MUTEX(BOOT_PATH);

void class_file_record(const Symbol *name, BootFile file) {
    Buffer fields = {0};
    fields_add_text(&fields, name->text);
    if (file.bytes.data) {
        fields_add_text(&fields, file.source);
        fields_add_bytes(&fields, file.bytes.data, file.bytes.length);
    }
    record_aside(EVENT_CLASS_FILE, fields);
}

static bool take_file(Fields *fields, BootFile *file) {
    const char *source;
    const uint8_t *bytes;
    size_t size;
    if (!fields_take_text(fields, &source) || !fields_take_bytes(fields, &bytes, &size) ||
        size > INT32_MAX) {
        return false;
    }
    file->source = source ? strdup(source) : NULL;
    file->bytes = (Bytes){memcpy(reallocate(NULL, size + 1), bytes, size), (uint32_t)size};
    return true;
}

static bool take_in(Fields fields, bool replaces) {
    const char *text;
    if (!fields_take_text(&fields, &text) || !text) {
        return false;
    }
    const Symbol *name = symbol_of(text);
    const BootFile *earlier = class_file_find(name);
    if (earlier && (earlier->bytes.data || !replaces)) {
        return true;
    }
    BootFile file = {0};
    if (fields.next < fields.end && !take_file(&fields, &file)) {
        return false;
    }
    mutex_lock(&files_lock);
    table_put(&files, (uintptr_t)name, memcpy(reallocate(NULL, sizeof file), &file, sizeof file));
    mutex_unlock(&files_lock);
    return true;
}

bool class_file_absorb(Fields fields) {
    return take_in(fields, true);
}

const BootFile *class_file_find(const Symbol *name) {
    mutex_lock(&files_lock);
    const BootFile *file = table_get(&files, (uintptr_t)name);
    mutex_unlock(&files_lock);
    return file;
}

static void read_ahead(void) {
    const char *fault;
    RecordingReader *reader = recording_reader_open(options.replay_path, &fault);
    if (!reader) {
        return;
    }
    for (RecordedEvent event; recording_read(reader, &event);) {
        if (event.kind == EVENT_CLASS_FILE) {
            take_in(event.fields, false);
        }
    }
    recording_reader_close(reader);
}

const BootFile *class_file_search(const Symbol *name) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    if (!class_file_find(name)) {
        pthread_once(&once, read_ahead);
    }
    return class_file_find(name);
}
