/* What an object shows after its class and id: a caption, named parts, and elements. Both its line
   of text and its children come from here. */
#pragma once

#include "debugger/values/reader.h"
#include "protocol/expression/collection.h"

typedef struct Part {
    const char *name;
    Datum value;
    const FieldMirror *field; /* NULL unless the part is one of the object's own fields */
    bool is_cause;            /* of an exception; a chain of those is shown to its end */
} Part;

typedef VECTOR(Part) Parts;

/* An array's elements, or a buffer's. */
typedef struct ArrayRange {
    ObjectHandle array;
    uint32_t first;
    uint32_t count;
} ArrayRange;

typedef struct Content {
    const char *caption; /* safe on a terminal; "" if there is none */
    Parts parts;
    bool hides_fields;     /* the parts stand for all of them */
    Collection collection; /* if it has a shape */
    ArrayRange range;
} Content;

typedef enum FieldChoice {
    FIELDS_NONE,
    FIELDS_NESTED, /* within another value, the library's own fields are mostly noise */
    FIELDS_TOP,    /* all, unless the object has a caption or elements that say the same */
    FIELDS_RAW,    /* all, and nothing else */
} FieldChoice;

/* `limit` bounds a caption's characters, and how far a collection is counted. An object whose
   layout is not the one expected has just its fields. The evaluation's context is a Reader. */
Content content_of(Evaluation *evaluation, ObjectHandle object, FieldChoice choice, size_t limit);
