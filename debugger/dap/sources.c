#include "debugger/dap/sources.h"

#include <inttypes.h>

#include "debugger/dap/requests.h"
#include "debugger/support/files.h"
#include "debugger/symbols/outline.h"
#include "protocol/support/unicode.h"

/* An editor asks for the places of one line, or of one screen. */
enum { MOST_LINES_LOCATED = 1000 };

/* A hash, because an editor keeps its breakpoints, with their references, for the next session. */
static int32_t reference_for(Adapter *adapter, const SourceName *name) {
    uint64_t reference = hash_bytes(name->key, strlen(name->key));
    for (;; reference++) {
        reference = reference % INT32_MAX ?: 1;
        const SourceName *known = table_get(&adapter->sources, reference);
        if (!known) {
            break;
        }
        if (same_text(known->key, name->key)) {
            return (int32_t)reference;
        }
    }
    Arena *arena = &adapter->arena;
    SourceName *copy = ARENA_NEW(arena, SourceName);
    *copy = (SourceName){arena_text(arena, name->file), arena_text(arena, name->key),
                         arena_text(arena, name->class), name->is_generated};
    table_put(&adapter->sources, reference, copy);
    return (int32_t)reference;
}

/* A plain path keeps its symbolic links, since the editor knows the file by that name. */
static const char *absolute_path(const char *path) {
    if (*path == '/' && !strstr(path, "/./") && !strstr(path, "/../")) {
        return path;
    }
    AUTO_FREE char *resolved = realpath(path, NULL);
    return scratch_text(resolved ? resolved : path);
}

bool put_source(cJSON *into, Adapter *adapter, CodeLocation location) {
    const SourceFile *file = session_source_at(&adapter->shell.session, location);
    if (!file) {
        return false;
    }
    const SourceName *name = location_run(location).at.source;
    cJSON *source = put_object(into, "source");
    put_string(source, "name", name->file);
    if (is_file(file->location)) {
        put_string(source, "path", absolute_path(file->location));
    } else {
        put_string(source, "path", name->key);
        put_integer(source, "sourceReference", reference_for(adapter, name));
        put_string(source, "origin", file->location);
    }
    return true;
}

/* NULL if the Source is a path. */
static const SourceName *referenced_name(Adapter *adapter, const cJSON *source) {
    int32_t reference = optional_count(source, "sourceReference");
    return reference ? table_get(&adapter->sources, reference) : NULL;
}

const char *source_file_name(Adapter *adapter, const cJSON *source) {
    const SourceName *name = referenced_name(adapter, source);
    return name ? name->key : required_text(source, "path");
}

/* Empty if it cannot be read. */
static WordList source_lines(Adapter *adapter, const cJSON *source) {
    const SourceName *name = referenced_name(adapter, source);
    if (name) {
        const SourceFile *file = session_source_named(&adapter->shell.session, name);
        return file ? file->lines : (WordList){0};
    }
    const char *path = required_text(source, "path");
    Buffer *text = is_file(path) ? file_read(path) : NULL;
    return text ? text_lines(scratch(), text->bytes, text->length) : (WordList){0};
}

void serve_source(Adapter *adapter, const cJSON *arguments, cJSON *body) {
    const cJSON *source = optional_object(arguments, "source");
    source = referenced_name(adapter, source) ? source : arguments;
    if (!referenced_name(adapter, source)) {
        fail("vdb has no source for this. \"sourcePaths\" adds places to search.");
    }
    WordList lines = source_lines(adapter, source);
    Buffer *text = scratch_buffer();
    VECTOR_EACH (line, &lines) {
        buffer_format(text, "%s\n", *line);
    }
    put_string(body, "content", buffer_text(text));
}

/* ---- Columns ---- */

typedef VECTOR(int64_t) ColumnList;

/* The protocol counts in UTF-16. */
static int64_t column_at(const char *line, size_t offset) {
    return 1 + (int64_t)utf8_decode(line, offset, SCRATCH_ARRAY(uint16_t, offset + 1));
}

/* In other languages than Java, a lambda need not have an arrow, so none is found. */
static ColumnList lambda_columns(const char *file, WordList lines, int64_t line) {
    ColumnList columns = {0};
    if (!ends_with(file, ".java")) {
        return columns;
    }
    const char *text = line >= 1 && (size_t)line <= lines.count ? lines.items[line - 1] : "";
    WordList starts = outline_lambda_starts(text);
    VECTOR_EACH (start, &starts) {
        SCRATCH_PUSH(&columns, column_at(text, *start - text));
    }
    return columns;
}

/* `lambda` counts from 1, and 0 means the whole line. */
static const char *place_text_of(const char *file, int64_t line, size_t lambda) {
    char quote = strchr(file, '"') ? '\'' : '"';
    if (strchr(file, quote)) {
        fail("A file's path cannot have both kinds of quotation mark.");
    }
    return scratch_format("%c%s%c:%" PRId64 "%s", quote, file, quote, line,
                          lambda ? scratch_format(" lambda %zu", lambda) : "");
}

const char *source_place(Adapter *adapter, const cJSON *source, int64_t line, int64_t column) {
    const char *file = source_file_name(adapter, source);
    ColumnList columns =
        column > 0 ? lambda_columns(file, source_lines(adapter, source), line) : (ColumnList){0};
    size_t lambda = 0;
    while (lambda < columns.count && columns.items[lambda] <= column) {
        lambda++;
    }
    return place_text_of(file, line, lambda);
}

static LocationList locations_of(Session *session, const char *place) {
    Spec spec = spec_take(session, &place);
    return spec_locations(session, &spec, spec_known_classes(session, &spec));
}

int64_t location_column(Adapter *adapter, CodeLocation location) {
    Session *session = &adapter->shell.session;
    const SourceFile *file = session_source_at(session, location);
    if (!file || !lambda_identity(location)) {
        return 1;
    }
    int32_t line = location_line(location);
    ColumnList columns = lambda_columns(file->key, file->lines, line);
    for (size_t i = 0; i < columns.count; i++) {
        LocationList places;
        if (TRY(places = locations_of(session, place_text_of(file->key, line, i + 1))) &&
            places.count > 0 &&
            same_text(lambda_identity(places.items[0]) ?: "", lambda_identity(location))) {
            return columns.items[i];
        }
    }
    return 1;
}

static void list_location(cJSON *list, Adapter *adapter, int64_t line, int64_t column) {
    cJSON *entry = append_object(list);
    put_line(entry, adapter, line);
    put_column(entry, adapter, column);
}

static void list_locations_on(cJSON *list, Adapter *adapter, const char *file, WordList lines,
                              int64_t line) {
    Session *session = &adapter->shell.session;
    if (locations_of(session, place_text_of(file, line, 0)).count == 0) {
        return;
    }
    const char *text = lines.items[line - 1];
    int64_t first = column_at(text, skip_blanks(text) - text);
    ColumnList columns = lambda_columns(file, lines, line);
    if (columns.count == 0 || columns.items[0] > first) {
        list_location(list, adapter, line, first);
    }
    for (size_t i = 0; i < columns.count; i++) {
        if (locations_of(session, place_text_of(file, line, i + 1)).count > 0) {
            list_location(list, adapter, line, columns.items[i]);
        }
    }
}

void serve_breakpoint_locations(Adapter *adapter, const cJSON *arguments, cJSON *body) {
    const cJSON *source = required_object(arguments, "source");
    int32_t asked = required_integer(arguments, "line");
    int64_t first = LARGER(line_from_editor(adapter, asked), 1);
    int64_t last = line_from_editor(adapter, optional_integer(arguments, "endLine", asked));
    WordList lines = source_lines(adapter, source);
    last = SMALLER(SMALLER(last, (int64_t)lines.count), first + MOST_LINES_LOCATED - 1);
    const char *file = source_file_name(adapter, source);
    cJSON *list = put_list(body, "breakpoints");
    for (int64_t line = first; line <= last; line++) {
        TRY(list_locations_on(list, adapter, file, lines, line));
    }
}
