#include "debugger/values/formats.h"

/* They are the user's, so they outlast the programs that vdb runs. */
static UserFormats formats;

static FormatPiece take_field_path(const char **cursor) {
    const char *start = *cursor;
    const char *end = start;
    do {
        const char *name = ++end;
        while (is_identifier_byte(*end)) {
            end++;
        }
        if (end == name) {
            fail_at(end, "Expected a field's name. For a brace itself, write two.");
        }
    } while (*end == '.');
    if (*end != '}') {
        fail_at(end, "Expected \".\" or \"}\". A format can only name fields.");
    }
    *cursor = end + 1;
    return (FormatPiece){true, scratch_copy(start + 1, (size_t)(end - start - 1))};
}

FormatPiece formats_take_piece(const char **cursor) {
    const char *start = *cursor;
    size_t length = strcspn(start, "{}");
    if (length == 0 && start[1] == start[0]) {
        *cursor += 2;
        return (FormatPiece){false, scratch_copy(start, 1)};
    }
    if (*start == '}') {
        fail_at(start, "This brace closes nothing. For a brace itself, write two.");
    }
    if (*start == '{') {
        return take_field_path(cursor);
    }
    *cursor += length;
    return (FormatPiece){false, scratch_copy(start, length)};
}

bool formats_remove(const char *class) {
    size_t kept = 0;
    VECTOR_EACH (format, &formats) {
        if (class && !same_text(format->class, class)) {
            formats.items[kept++] = *format;
        } else {
            free(format->class);
            free(format->template);
        }
    }
    bool has_removed = kept < formats.count;
    formats.count = kept;
    return has_removed;
}

void formats_set(const char *class, const char *template) {
    for (const char *cursor = template; *cursor;) {
        formats_take_piece(&cursor);
    }
    formats_remove(class);
    VECTOR_PUSH(&formats, (UserFormat){format_string("%s", class), format_string("%s", template)});
}

const UserFormats *formats_all(void) {
    return &formats;
}

/* The latest counts, if two names mean the same class. */
static const char *own_template(const ClassMirror *class) {
    for (size_t i = formats.count; i-- > 0;) {
        if (class_name_matches(class->name, formats.items[i].class)) {
            return formats.items[i].template;
        }
    }
    return NULL;
}

/* Breadth first, so the nearest is found. */
const char *formats_find(ClassMirror *class) {
    enum { MOST_SUPERTYPES = 1000 }; /* a damaged dump's interfaces may form a cycle */
    ClassList queue = {0};
    if (formats.count) {
        SCRATCH_PUSH(&queue, class);
    }
    for (size_t i = 0; i < SMALLER(queue.count, MOST_SUPERTYPES); i++) {
        ClassMirror *type = queue.items[i];
        if (own_template(type)) {
            return own_template(type);
        }
        if (class_super(type)) {
            SCRATCH_PUSH(&queue, class_super(type));
        }
        ClassList interfaces = class_interfaces(type);
        VECTOR_EACH (interface, &interfaces) {
            SCRATCH_PUSH(&queue, *interface);
        }
    }
    return NULL;
}
