/* Tells a hot swap that changed a method from one that only rewrote its class file. */
#pragma once

#include "vm/core/class.h"

/* Whether the body has been replaced by one that does something else. */
bool body_has_changed(const Body *body);
/* Call after each swap. A changed body stays so even if its code comes back, because a debugger
   has by then placed breakpoints in it alone. */
void bodies_mark_obsolete(const Class *class);
