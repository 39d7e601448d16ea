/* Objects that compiled code keeps as separate values (passes/scalar_replacement.c). They are built
   when someone reads a frame that holds one, or when it is deoptimised. All of an activation's are
   built at once, and it then runs no more of its code, so each has one identity from there on. */
#pragma once

#include "vm/jit/runtime/activation.h"

/* `owner` has the activation, and is stopped or is the caller. Does not collect; false when the
   heap has no room as it stands. */
bool virtual_objects_build(Thread *owner, const Activation *activation);
/* For the caller's innermost frame. Collects if it must, and throws nothing. */
bool virtual_objects_build_or_collect(Thread *thread, const Activation *activation);

/* The object at a virtual location; if it is not built, the marker of a released slot. */
Object *virtual_object_at(const Activation *activation, Location location);
/* Whether building the object at `virtual` would read `location`. */
bool virtual_object_needs(const Activation *activation, Location virtual, Location location);
/* Their classes, which nothing else need keep loaded, one by one. NULL past the last. */
Class *virtual_objects_class(const Activation *activation, unsigned index);
