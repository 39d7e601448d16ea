#include "protocol/recording/settings.h"

#include <stdlib.h>

const char *settings_read(RecordingReader *reader, Arena *arena, Settings *settings) {
    RecordedEvent event;
    if (!recording_read(reader, &event)) {
        AUTO_FREE char *reason = recording_explain_end(reader);
        return arena_format(arena, "it has no sound event, and %s", reason);
    }
    while (event.kind == EVENT_SETTINGS && event.fields.next < event.fields.end) {
        const char *key;
        const char *value;
        if (!fields_take_text(&event.fields, &key) || !fields_take_text(&event.fields, &value) ||
            !key || !value) {
            return "its settings are damaged";
        }
        VECTOR_PUSH_IN(arena, settings,
                       (Setting){arena_format(arena, "%s", key), arena_format(arena, "%s", value)});
    }
    return settings->count ? NULL : "it has no settings";
}

const char *settings_read_file(const char *path, Arena *arena, Settings *settings) {
    const char *fault;
    RecordingReader *reader = recording_reader_open(path, &fault);
    if (reader) {
        fault = settings_read(reader, arena, settings);
        recording_reader_close(reader);
    }
    return fault;
}

const char *settings_find(const Settings *settings, const char *key) {
    VECTOR_EACH (setting, settings) {
        if (same_text(setting->key, key)) {
            return setting->value;
        }
    }
    return NULL;
}
