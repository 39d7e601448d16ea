#include "debugger/views/text.h"

#include <wchar.h>

#include "protocol/support/escape.h"

enum { TAB_WIDTH = 8, ESCAPE = 0x1b };

void say(Text *out, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    buffer_format_list(out->buffer, format, arguments);
    va_end(arguments);
}

const char *paint(const Text *out, Style style, const char *text) {
    static const char *const codes[] = {
        [STYLE_METHOD] = "33", [STYLE_FILE] = "32",   [STYLE_NAME] = "36",
        [STYLE_FAINT] = "2",   [STYLE_MARK] = "1;35", [STYLE_ERROR] = "31",
    };
    return out->colour && *text ? scratch_format("\033[%sm%s\033[m", codes[style], text) : text;
}

const char *escaped(const char *text, const char *kept) {
    AUTO_BUFFER Buffer safe = {0};
    escape_text(&safe, text, strlen(text), kept);
    return scratch_copy(buffer_text(&safe), safe.length);
}

const char *text_of_item(const cJSON *item) {
    if (cJSON_IsNumber(item)) {
        return scratch_format("%.0f", item->valuedouble);
    }
    return cJSON_IsString(item) ? escaped(item->valuestring, "\t") : "";
}

const char *text_of(const cJSON *object, const char *key) {
    return text_of_item(item_at(object, key));
}

/* Advances past one character or one colour code, and returns its width. */
static size_t take_character(const char **text) {
    if (**text == ESCAPE && strchr(*text, 'm')) {
        *text = strchr(*text, 'm') + 1;
        return 0;
    }
    wchar_t character;
    ssize_t length = (ssize_t)mbrtowc(&character, *text, MB_CUR_MAX, &(mbstate_t){0});
    *text += LARGER(length, 1);
    return length > 0 && wcwidth(character) >= 0 ? wcwidth(character) : 1;
}

size_t width_of(const char *text) {
    size_t width = 0;
    while (*text) {
        width += take_character(&text);
    }
    return width;
}

const char *cut_to(const char *text, size_t width) {
    if (width_of(text) <= width) {
        return text;
    }
    const char *end = text;
    size_t used = strlen("...");
    for (const char *next = text; (used += take_character(&next)) <= width;) {
        end = next;
    }
    return scratch_format("%.*s...", (int)(end - text), text);
}

const char *repeated(char character, size_t count) {
    return memset(SCRATCH_ARRAY(char, count + 1), character, count);
}

const char *padded(const char *text, size_t width) {
    return scratch_format("%s%s", text, repeated(' ', width - SMALLER(width_of(text), width)));
}

const char *without_tabs(const char *text) {
    Buffer *plain = scratch_buffer();
    for (size_t column = 0; *text;) {
        const char *start = text;
        size_t width =
            *text == '\t' ? (text++, TAB_WIDTH - column % TAB_WIDTH) : take_character(&text);
        buffer_append_text(plain, *start == '\t' ? repeated(' ', width)
                                                 : scratch_copy(start, text - start));
        column += width;
    }
    return buffer_text(plain);
}

const char *wrapped(const char *text, const char *indent, size_t width) {
    Buffer *lines = scratch_buffer();
    WordList words = split_at(text, ' ');
    size_t column = 0;
    VECTOR_EACH (word, &words) {
        bool fits = column > 0 && column + 1 + width_of(*word) <= width;
        buffer_format(lines, "%s%s%s", fits || column == 0 ? "" : "\n", fits ? " " : indent, *word);
        column = (fits ? column + 1 : strlen(indent)) + width_of(*word);
    }
    buffer_append_text(lines, column ? "\n" : "");
    return buffer_text(lines);
}

const char *grouped(long long number) {
    enum { GROUP = 1000 };
    return llabs(number) < GROUP
               ? scratch_format("%lld", number)
               : scratch_format("%s,%03lld", grouped(number / GROUP), llabs(number % GROUP));
}

const char *counted(long long count, const char *noun) {
    const char *ending = count == 1 ? "" : ends_with(noun, "s") ? "es" : "s";
    return scratch_format("%s %s%s", grouped(count), noun, ending);
}

const char *size_text(long long bytes) {
    static const char *const units[] = {"KiB", "MiB", "GiB"};
    if (llabs(bytes) < (long long)KIB) {
        return scratch_format("%lld B", bytes);
    }
    size_t unit = llabs(bytes) >= (long long)GIB ? 2 : llabs(bytes) >= (long long)MIB;
    return scratch_format("%.1f %s", (double)bytes / (double)(KIB << 10 * unit), units[unit]);
}

void grid_row(Grid *grid, ...) {
    va_list cells;
    va_start(cells, grid);
    for (const char *column = grid->alignment; *column; column++) {
        SCRATCH_PUSH(&grid->cells, va_arg(cells, const char *));
    }
    va_end(cells);
}

static void end_line(Text *out) {
    Buffer *buffer = out->buffer;
    while (buffer->length > 0 && buffer->bytes[buffer->length - 1] == ' ') {
        buffer_truncate(buffer, buffer->length - 1);
    }
    say(out, "\n");
}

void grid_say(Text *out, const Grid *grid, const char *indent) {
    size_t columns = strlen(grid->alignment);
    size_t *widths = SCRATCH_ARRAY(size_t, columns);
    for (size_t i = 0; i < grid->cells.count; i++) {
        widths[i % columns] = LARGER(widths[i % columns], width_of(grid->cells.items[i]));
    }
    for (size_t i = 0; i < grid->cells.count; i++) {
        size_t column = i % columns;
        const char *cell = grid->cells.items[i];
        int room = (int)(widths[column] - width_of(cell));
        bool to_right = grid->alignment[column] == 'r';
        bool is_last = column + 1 == columns;
        if (widths[column] > 0 || column == 0) {
            say(out, "%s%*s%s%*s", column == 0 ? indent : "  ", to_right ? room : 0, "", cell,
                to_right || is_last ? 0 : room, "");
        }
        if (is_last) {
            end_line(out);
        }
    }
}
