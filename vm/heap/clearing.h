/* Makes the clearing of references repeat in a replay, whose collections come at other times.

   Both runs number each Reference as it is constructed. The recording's collector clears as usual,
   and notes the numbers of those that it has cleared, and of those that have died. A program can
   tell only by *looking*: reading a referent, or the pending list. So the notes become an event
   just before the next look, which the count of looks within the tick identifies.

   A replay holds every numbered reference, and its collector treats all referents as strong. It
   clears and lets go only as the events say. Nothing here collects or throws. */
#pragma once

#include "vm/core/class.h"

/* Whether clearing_number must run as this method returns. Never in a plain run. */
bool clearing_numbers_in(const Method *method);
void clearing_number(Object *reference);

/* Before each look. It does nothing in a plain run. */
void clearing_look(void);
/* A look, and the referent. */
Object *clearing_read_referent(const Object *reference);
int32_t clearing_refers_to(const Object *reference, const Object *object);

/* ---- For a recording's collector ---- */

/* In place of putting it on the pending list. */
void clearing_note(Object *reference);
/* Once the weak root cells are settled. Puts the noted ones on the pending list, in the order of
   their numbers. */
void clearing_sweep(bool is_full);
