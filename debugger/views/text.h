/* What the text renderers write with. They get a result's strings only through text_of, which
   escapes control characters, so the program's text cannot drive the terminal. */
#pragma once

#include "debugger/support/result.h"
#include "debugger/support/words.h"

typedef struct Text Text;
typedef void Renderer(Text *out, const cJSON *result);
/* For a result that holds those of another command. */
typedef Renderer *RendererFinder(const char *command);

struct Text {
    Buffer *buffer;
    bool colour;
    RendererFinder *renderer_of;
    size_t width; /* to which values are laid out; 0 keeps each on one line, as scripts expect */
};

typedef enum Style {
    STYLE_METHOD,
    STYLE_FILE,
    STYLE_NAME,
    STYLE_FAINT,
    STYLE_MARK,
    STYLE_ERROR
} Style;

void say(Text *out, const char *format, ...) PRINTF_LIKE(2);
const char *paint(const Text *out, Style style, const char *text);

/* A string or a number as text; "" for anything else. */
const char *text_of(const cJSON *object, const char *key);
const char *text_of_item(const cJSON *item);
const char *escaped(const char *text, const char *kept);

/* In columns of a terminal. Colours take none. */
size_t width_of(const char *text);
/* Cuts the text with "..." if it is wider. It must have no colours yet. */
const char *cut_to(const char *text, size_t width);
const char *padded(const char *text, size_t width);
const char *without_tabs(const char *text);
/* Whole lines, broken at blanks. */
const char *wrapped(const char *text, const char *indent, size_t width);
const char *repeated(char character, size_t count);
/* "1 frame", "2,048 frames" */
const char *counted(long long count, const char *noun);
const char *grouped(long long number);
const char *size_text(long long bytes);

typedef struct Grid {
    const char *alignment; /* 'l' or 'r' for each column */
    WordList cells;
} Grid;

/* Takes a string for each column. */
void grid_row(Grid *grid, ...);
void grid_say(Text *out, const Grid *grid, const char *indent);
