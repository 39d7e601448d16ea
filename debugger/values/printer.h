/* A value's one line of text, and with it the `children` of its JSON. printer.c has single values,
   and printer_lists.c what stands between braces. */
#pragma once

#include "debugger/values/content.h"

enum {
    DEFAULT_LIMIT = 200, /* elements or characters, as in gdb */
    DEEPEST_VALUE = 3,
    LONGEST_CAUSE_CHAIN = 16,
};

typedef struct Printer {
    Buffer *out;
    Reader reader;
    ValueStyle style;
    size_t budget; /* how many more fields and elements the whole line may show */
    int depth;     /* of braces, but for those around an exception's cause */
    int open_count;
    ObjectHandle open[DEEPEST_VALUE + LONGEST_CAUSE_CHAIN]; /* the objects whose braces are open */
    bool is_bare; /* the next object is part of a user's format, so its caption alone will do */
    cJSON *json;  /* the VALUE that is being shown, if its children are wanted */
} Printer;

/* `json` may be NULL. */
const char *printer_run(Debuggee *debuggee, const Result *result, ValueStyle style, cJSON *json);

/* It never fails: what cannot be read says why. */
void append_value(Printer *printer, Datum value);
void append_range(Printer *printer, ArrayRange range);
void append_collection(Printer *printer, Evaluation *evaluation, const Collection *collection);
void append_parts(Printer *printer, Parts parts);

/* A VALUE's keys, but for `text` and `children`. */
void describe_identity(cJSON *into, Debuggee *debuggee, const Result *result, ValueStyle style);
