#include "vm/options/option_sources.h"

#include <ctype.h>
#include <errno.h>
#include <stdio.h>

#include "protocol/support/buffer.h"
#include "vm/options/log.h"

#define OPTIONS_FILE "-XX:VMOptionsFile="
#define FLAGS_FILE "-XX:Flags="
#define BYTE_ORDER_MARK "\xef\xbb\xbf"

/* Far more than a command line can hold, and a quick end to reading a device by mistake. */
#define LARGEST_FILE (16 * MIB)

typedef struct Source {
    const char *name; /* for messages */
    OptionOrigin origin;
    bool is_file;       /* it may hold comments, and may not name another file */
    const char *prefix; /* before each word, or NULL */
} Source;

static bool add_word(OptionWords *words, const char *text, const Source *source);

/* Takes a word from `*text`, up to white space. Quotes of either kind group, and nothing is
   expanded. False when a quote is not closed. */
static bool take_word(const char **text, Buffer *word) {
    char quote = 0;
    for (char next; (next = **text) && (quote || !isspace((unsigned char)next)); ++*text) {
        if (quote ? next == quote : next == '"' || next == '\'') {
            quote = quote ? 0 : next;
        } else {
            buffer_append_byte(word, next);
        }
    }
    return !quote;
}

static bool add_text(OptionWords *words, const char *text, const Source *source) {
    while (*(text += strspn(text, " \t\n\v\f\r"))) {
        if (source->is_file && *text == '#') {
            text += strcspn(text, "\r\n");
            continue;
        }
        AUTO_BUFFER Buffer word = {0};
        buffer_append_text(&word, source->prefix ? source->prefix : "");
        if (!take_word(&text, &word)) {
            fprintf(stderr, "Unmatched quote in %s\n", source->name);
            return false;
        }
        if (word.length && !add_word(words, buffer_text(&word), source)) {
            return false;
        }
    }
    return true;
}

/* NULL, or what is wrong. */
static const char *read_text(const char *path, Buffer *text) {
    FILE *file = fopen(path, "re");
    if (!file) {
        return strerror(errno);
    }
    for (int byte; text->length <= LARGEST_FILE && (byte = getc(file)) != EOF;) {
        buffer_append_byte(text, byte);
    }
    const char *fault = ferror(file) ? strerror(errno) : NULL;
    fclose(file);
    if (strlen(buffer_text(text)) < text->length) {
        return "it holds NUL bytes; save it as UTF-8";
    }
    return text->length > LARGEST_FILE ? "it is larger than 16 MiB" : fault;
}

static bool add_file(OptionWords *words, const Source *file, const Source *named_by) {
    AUTO_BUFFER Buffer content = {0};
    const char *fault = named_by->is_file ? "an options file may not name another"
                                          : read_text(file->name, &content);
    if (fault) {
        fprintf(stderr, "Could not read options file '%s': %s\n", file->name, fault);
        return false;
    }
    const char *text = buffer_text(&content);
    return add_text(words, text + (starts_with(text, BYTE_ORDER_MARK) ? 3 : 0), file);
}

/* The flags of -XX:Flags lack their "-XX:", and yield to every other option. */
static bool add_flags_file(OptionWords *words, const char *path, const Source *named_by) {
    OptionWords flags = {0};
    bool is_read = add_file(&flags, &(Source){path, ORIGIN_FILE, true, "-XX:"}, named_by);
    VECTOR_EACH (word, words) {
        VECTOR_PUSH(&flags, *word);
    }
    VECTOR_FREE(words);
    *words = flags;
    return is_read;
}

static bool add_word(OptionWords *words, const char *text, const Source *source) {
    if (starts_with(text, OPTIONS_FILE)) {
        Source file = {text + strlen(OPTIONS_FILE), source->origin, .is_file = true};
        return add_file(words, &file, source);
    }
    if (starts_with(text, FLAGS_FILE)) {
        return add_flags_file(words, text + strlen(FLAGS_FILE), source);
    }
    VECTOR_PUSH(words, (OptionWord){strdup(text), source->origin});
    return true;
}

static bool add_variable(OptionWords *words, const char *name, bool announce) {
    const char *text = getenv(name);
    if (text && announce) {
        print_notice(stderr, "Picked up %s: %s\n", name, text);
    }
    return !text || add_text(words, text, &(Source){name, ORIGIN_ENVIRONMENT});
}

bool option_sources_gather(const OptionSources *sources, OptionWords *words) {
    if (!add_text(words, sources->linked, &(Source){"the runtime's options", ORIGIN_IMAGE}) ||
        (!sources->is_replay && !add_variable(words, "JAVA_TOOL_OPTIONS", true)) ||
        !add_variable(words, "VITRO_OPTIONS", false)) {
        return false;
    }
    for (size_t i = 0; i < sources->count; i++) {
        if (!add_word(words, sources->given[i], &(Source){.origin = ORIGIN_COMMAND_LINE})) {
            return false;
        }
    }
    return sources->is_replay || add_variable(words, "_JAVA_OPTIONS", true);
}
