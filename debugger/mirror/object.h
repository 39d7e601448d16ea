/* Objects, arrays and strings. Reading runs none of the program's code. No handle here is null.
   Reading an object that a dump left out fails, as does reading a collected one. */
#pragma once

#include "debugger/mirror/class.h"
#include "protocol/jdwp/codec.h"

/* The most elements or characters that are read of one value. */
enum { MOST_VALUES_READ = 1 << 26 };

typedef struct JavaText {
    const uint16_t *units;
    size_t count;
} JavaText;

typedef enum HeapSpace { HEAP_SPACE_EDEN, HEAP_SPACE_SURVIVOR, HEAP_SPACE_OLD } HeapSpace;

typedef struct ObjectPlace {
    HeapSpace space;
    const char *space_name; /* "eden", "survivor" or "old" */
    unsigned age;
} ObjectPlace;

/* Cached, since an object never changes its class. */
ClassMirror *object_class(Debuggee *debuggee, ObjectHandle object);
/* Saves object_class a round trip. */
void object_note_class(Debuggee *debuggee, ObjectHandle object, ClassMirror *class);
Datum object_read(Debuggee *debuggee, ObjectHandle object, const FieldMirror *field);
/* All the values in one round trip. */
Datum *object_read_all(Debuggee *debuggee, ObjectHandle object, FieldList fields);
/* Fails if the object's class neither declares nor inherits a field of that name. */
Datum object_read_named(Debuggee *debuggee, ObjectHandle object, const char *name);
void object_write(Debuggee *debuggee, ObjectHandle object, const FieldMirror *field, Datum value);
ObjectPlace place_from_wire(unsigned space, unsigned age);
/* Needs Vitro. */
ObjectPlace object_place(Debuggee *debuggee, ObjectHandle object);
/* Keeps an object from being collected until the program is next resumed. What string_create,
   array_create and the invokes return is kept in this way already. */
void object_keep(Debuggee *debuggee, ObjectHandle object);

uint32_t array_length(Debuggee *debuggee, ObjectHandle array);
Datum *array_read(Debuggee *debuggee, ObjectHandle array, uint32_t first, uint32_t count);
/* Elements of a byte or char array. */
JavaText array_read_text(Debuggee *debuggee, ObjectHandle array, uint32_t first, size_t count);
/* The values have the array's component type. */
void array_write(Debuggee *debuggee, ObjectHandle array, uint32_t first, const Datum *values,
                 uint32_t count);
ObjectHandle array_create(ClassMirror *array_class, uint32_t length);

/* Exact, lone surrogates and NUL included. Gives the first `limit` units, and the whole string's
   length in `length` unless that is NULL. For a StringBuilder, that is its capacity. */
JavaText string_read(Debuggee *debuggee, ObjectHandle string, size_t limit, size_t *length);
ObjectHandle string_create(Debuggee *debuggee, JavaText text);

/* Makes a kept object outlast the resumption that would release it. */
void object_keep_for_good(Debuggee *debuggee, ObjectHandle object);

/* These spare later reads their round trips. The first is for a short String, whose fields and
   array's length should have been asked ahead. */
void string_ahead(Debuggee *debuggee, ObjectHandle string);
void object_field_ahead(Debuggee *debuggee, ObjectHandle object, const FieldMirror *field);
void object_fields_ahead(Debuggee *debuggee, ObjectHandle object);

typedef VECTOR(ObjectHandle) ObjectList;

/* Fetches, in a few round trips, what it takes to show these objects with so many levels of fields.
   Nulls and objects that cannot be read are passed over. */
void objects_prefetch(Debuggee *debuggee, ObjectList objects, unsigned levels);
