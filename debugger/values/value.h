/* Values as people and scripts read them. Strings, boxes, enums, records, arrays, collections and
   the library's everyday classes show their content, bounded and safe from cycles. None of the
   program's code runs, and nothing here fails: a value that cannot be read says why. */
#pragma once

#include "debugger/mirror/object.h"
#include "protocol/json/json.h"

/* An expression's value. */
typedef struct Result {
    Datum value;          /* TYPE_VOID after a call of a void method */
    const char *declared; /* the descriptor of its static type, or NULL */
    bool is_text;         /* a String that the program does not have, such as a literal */
    JavaText text;
    const char *generic; /* the signature of its static type, or NULL */
} Result;

typedef struct ValueStyle {
    /* 0, or one of VALUE_FORMATS as in print/x. `r` shows fields in place of content. */
    char format;
    /* Short enough for a backtrace or a table: a little text, and no fields or elements. */
    bool brief;
    /* How many elements to show at most; 0 for the default, and SIZE_MAX for all. */
    size_t limit;
    /* Leaves out the `value` of a String of more than LONG_STRING units, where nobody needs it. */
    bool skips_long_strings;
    /* A VALUE gets `children`, for all that its text shows between braces. */
    bool lists_children;
} ValueStyle;

enum { LONG_STRING = 4096 };

#define VALUE_FORMATS "xdutocsr"

/* One line that is safe on a terminal, such as 42, "text" or Point#12 {x = 1, y = 2}. */
const char *value_text(Debuggee *debuggee, Datum value, ValueStyle style);
const char *result_text(Debuggee *debuggee, const Result *result, ValueStyle style);

/* Adds the keys of a VALUE: `type` and `text`, then `value` and `id` where they apply. A null has
   the type `declared`, a descriptor that may be NULL. */
void value_describe(cJSON *into, Debuggee *debuggee, Datum value, const char *declared,
                    ValueStyle style);
void result_describe(cJSON *into, Debuggee *debuggee, const Result *result, ValueStyle style);
