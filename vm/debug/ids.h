/* The ids that a debugger knows things by. An object keeps its id as it moves, is not kept alive by
   it, and is not changed by getting one. Ids are never used twice.

   Where births are kept (heap/births.h) an object's id is its birth, and any id may be looked up,
   whichever process gave it out. That can take a safepoint, so unless the VM stands, objects move.

   The caller is inside and holds the debugger's lock (as every target operation does), or owns a
   safepoint. Nothing here collects. */
#pragma once

#include "protocol/jdwp/jdwp.h"
#include "vm/core/object.h"

/* These give 0 for null. A mirror's id is its class's. */
JdwpId ids_of_object(Object *object);
JdwpId ids_of_class(Class *class);
JdwpId ids_of_method(Method *method);
JdwpId ids_of_field(Field *field);
/* A method id that names one body for good, whatever replaces it. Only ids_body takes it. */
JdwpId ids_of_body(const Body *body);

/* While this is set, a birth is given out without a note that would make it quick to look up. */
extern bool ids_are_fleeting;

/* Whether the object has an id already. Not for a mirror. */
bool ids_is_known(const Object *object);

bool ids_is_class(JdwpId id);
bool ids_names(JdwpId id, const Class *class);

JdwpTag ids_tag(const Object *object);
JdwpTypeTag ids_type_tag(const Class *class);
/* The object's tag and id. */
JdwpValue ids_value(Object *object);
/* Any Java value, a reference being raw. */
JdwpValue ids_typed_value(Type type, Value value);

/* Each refuses 0, and an id whose object has been collected. */
JdwpError ids_object(JdwpId id, Object **out);
JdwpError ids_class(JdwpId id, Class **out);
JdwpError ids_method(JdwpId id, Method **out);
/* Takes either kind of method id. `body` is NULL unless the id names one. */
JdwpError ids_body(JdwpId id, Method **method, Body **body);
JdwpError ids_field(JdwpId id, Field **out);

/* Where births are kept: the last class or object that one of those has looked for in vain. */
extern JdwpId ids_missed;

JdwpError ids_pin(JdwpId id, bool pinned);
JdwpError ids_is_collected(JdwpId id, bool *out);

/* For how many calls of ids_age an object is kept. */
typedef enum Freshness { FRESH_RETURNED = 1, FRESH_MADE = 2 } Freshness;

/* The id of an object that may have no other holder. It is kept alive for a while, so that it does
   not vanish before the client can pin it; unpinning or releasing it ends that. */
JdwpId ids_of_fresh_object(Object *object, Freshness freshness);
/* A call has ended, or the client has resumed the program. */
void ids_age(void);
/* The client forgets an id that it was sent `times` times. */
void ids_release(JdwpId id, int32_t times);
/* For the end of a connection. */
void ids_release_all(void);
/* Between these, for the owner of a safepoint, new ids are cheap and last only until the end, but
 for the first `lasting` of them. */
void ids_begin_transient(size_t lasting);
void ids_end_transient(void);
/* At a safepoint, before the class is freed. */
void ids_forget_class(const Class *class);
