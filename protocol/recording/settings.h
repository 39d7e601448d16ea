/* The first event of a recording: what was run, and how the VM was set up, as pairs of a key and a
   text. A key may repeat. docs/recording-format.md lists the keys. */
#pragma once

#include "protocol/recording/reader.h"
#include "protocol/support/vector.h"

/* Keys that say what was run. */
#define SETTING_COMMAND "command" /* the main class or jar, and its arguments */
#define SETTING_CLASS_PATH "class-path"
#define SETTING_FOLDER "folder"
#define SETTING_JDK "jdk"
#define SETTING_JDK_RELEASE "jdk-release"
#define SETTING_JDK_VERSION "jdk-version"

typedef struct Setting {
    const char *key;
    const char *value;
} Setting;

typedef VECTOR(Setting) Settings;

/* These two put all that they make in the arena, and return NULL or what is wrong. The first needs
   a reader from which nothing has been read. */
const char *settings_read(RecordingReader *reader, Arena *arena, Settings *settings);
const char *settings_read_file(const char *path, Arena *arena, Settings *settings);

/* The first value of the key, or NULL. */
const char *settings_find(const Settings *settings, const char *key);
