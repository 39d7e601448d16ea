/* A value's one line of text. printer.c has single values, and printer_lists.c what stands between
   braces. */
#pragma once

#include "debugger/values/reader.h"
#include "protocol/expression/collection.h"

enum {
    DEFAULT_LIMIT = 200, /* elements or characters, as in gdb */
    DEEPEST_VALUE = 3,
};

typedef struct Printer {
    Buffer *out;
    Reader reader;
    ValueStyle style;
    size_t budget; /* how many more fields and elements the whole line may show */
    int depth;
    ObjectHandle path[DEEPEST_VALUE];
} Printer;

/* It never fails: what cannot be read says why. */
void append_value(Printer *printer, Datum value);
void append_array(Printer *printer, ObjectHandle array, uint32_t length);
void append_collection(Printer *printer, Evaluation *evaluation, const Collection *collection);
void append_fields(Printer *printer, ObjectHandle object, FieldList fields);
