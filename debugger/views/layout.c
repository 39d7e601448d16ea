/* What stands between a pair of braces gets a line for each item, or, if the items are short and
   have no parts or names, as many to a line as fit. */
#include "debugger/views/layout.h"

enum {
    INDENT = 2,
    DEEPEST_LAYOUT = 24, /* a user's format or a class's name can hold any number of braces */
    FEWEST_TO_A_LINE = 3,
};

typedef struct Span {
    const char *start;
    const char *end;
} Span;

typedef VECTOR(Span) Spans;

typedef struct Layout {
    Buffer *out;
    size_t width;
} Layout;

static size_t span_width(Span span) {
    ScratchScope scope = scratch_open();
    size_t width = width_of(scratch_copy(span.start, (size_t)(span.end - span.start)));
    scratch_close(scope);
    return width;
}

/* No character takes more than four bytes, so a long span need not be measured. */
static bool fits(Span span, size_t room) {
    return (size_t)(span.end - span.start) <= 4 * room && span_width(span) <= room;
}

/* Past the character at `at`, or past the literal that starts there. */
static const char *after_token(const char *at, const char *end) {
    bool is_character = *at == '\'' && end - at > 2 && (at[1] == '\\' || at[2] == '\'');
    if (*at != '"' && !is_character) {
        return at + 1;
    }
    const char *next = at + 1;
    while (next < end && *next != *at) {
        next += *next == '\\' ? 2 : 1;
    }
    return SMALLER(next + 1, end);
}

/* The opening brace that the span's last character closes, or NULL. */
static const char *last_group(Span span) {
    const char *opening = NULL;
    int depth = 0;
    for (const char *at = span.start; at < span.end; at = after_token(at, span.end)) {
        if (*at == '{' && depth++ == 0) {
            opening = at;
        } else if (*at == '}' && --depth == 0 && at + 1 == span.end) {
            return opening;
        }
    }
    return NULL;
}

/* `are_plain` tells whether none has a name, a key or parts. */
static Spans split_items(Span list, bool *are_plain) {
    Spans items = {0};
    const char *start = list.start;
    int depth = 0;
    *are_plain = true;
    for (const char *at = list.start; at < list.end; at = after_token(at, list.end)) {
        depth +=
            (*at == '{' || *at == '(' || *at == '[') - (*at == '}' || *at == ')' || *at == ']');
        *are_plain &= *at != '{' && *at != '=' && !starts_with(at, " -> ");
        if (depth <= 0 && starts_with(at, ", ")) {
            SCRATCH_PUSH(&items, (Span){start, at});
            start = at + 2;
        }
    }
    SCRATCH_PUSH(&items, (Span){start, list.end});
    return items;
}

static void append_span(const Layout *layout, Span span) {
    buffer_append(layout->out, span.start, (size_t)(span.end - span.start));
}

static void begin_line(const Layout *layout, size_t indent) {
    buffer_format(layout->out, "\n%*s", (int)indent, "");
}

/* What is left of a line, keeping a place for a comma. */
static size_t room_after(const Layout *layout, size_t column) {
    return layout->width - SMALLER(column + 1, layout->width);
}

static void fill_lines(const Layout *layout, Spans items, size_t indent) {
    size_t column = layout->width;
    VECTOR_EACH (item, &items) {
        buffer_append_text(layout->out, item == items.items ? "" : ",");
        size_t width = span_width(*item);
        if (width > room_after(layout, column + 2) || item == items.items) {
            begin_line(layout, indent);
            column = indent + width;
        } else {
            buffer_append_byte(layout->out, ' ');
            column += 2 + width;
        }
        append_span(layout, *item);
    }
}

static void lay_out(const Layout *layout, Span span, size_t indent, size_t column, int depth) {
    bool stays = depth == DEEPEST_LAYOUT || fits(span, room_after(layout, column));
    const char *brace = stays ? NULL : last_group(span);
    if (!brace) {
        append_span(layout, span);
        return;
    }
    append_span(layout, (Span){span.start, brace + 1});
    size_t inner = indent + INDENT;
    bool fills;
    Spans items = split_items((Span){brace + 1, span.end - 1}, &fills);
    VECTOR_EACH (item, &items) {
        fills = fills && fits(*item, room_after(layout, inner) / FEWEST_TO_A_LINE);
    }
    if (fills) {
        fill_lines(layout, items, inner);
    }
    for (size_t i = 0; !fills && i < items.count; i++) {
        buffer_append_text(layout->out, i ? "," : "");
        begin_line(layout, inner);
        lay_out(layout, items.items[i], inner, inner, depth + 1);
    }
    begin_line(layout, indent);
    buffer_append_byte(layout->out, '}');
}

const char *laid_out(const Text *out, const char *text, size_t indent, size_t column) {
    if (!out->width) {
        return text;
    }
    Layout layout = {scratch_buffer(), out->width};
    lay_out(&layout, (Span){text, text + strlen(text)}, indent, column, 0);
    return buffer_text(layout.out);
}
