/* Objects, arrays and strings. Reading runs none of the program's code. No handle here is null.
   Reading an object that a dump left out fails, as does reading a collected one. */
#pragma once

#include "debugger/mirror/class.h"
#include "protocol/jdwp/codec.h"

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
/* The values have the array's component type. */
void array_write(Debuggee *debuggee, ObjectHandle array, uint32_t first, const Datum *values,
                 uint32_t count);
ObjectHandle array_create(ClassMirror *array_class, uint32_t length);

/* Exact, lone surrogates and NUL included. Gives the first `limit` units, and the whole string's
   length in `length` unless that is NULL. */
JavaText string_read(Debuggee *debuggee, ObjectHandle string, size_t limit, size_t *length);
ObjectHandle string_create(Debuggee *debuggee, JavaText text);

/* Makes a kept object outlast the resumption that would release it. */
void object_keep_for_good(Debuggee *debuggee, ObjectHandle object);

/* Fetches what it takes to show these objects briefly. None may be null. */
void objects_prefetch(Debuggee *debuggee, const ObjectHandle *objects, size_t count);
/* For objects_prefetch. What is noted lasts for this stop. */
void array_note_length(Debuggee *debuggee, ObjectHandle array, uint32_t length);
void string_note_text(Debuggee *debuggee, ObjectHandle string, JavaText start, size_t length);
JavaText string_units(JdwpReader *region, JdwpTag tag, bool is_wide, size_t count);
