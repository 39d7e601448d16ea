/* Tells a hot swap that changed a method from one that only rewrote its class file. */
#pragma once

#include "vm/core/class.h"

/* Whether the body has been replaced by one that does something else. */
bool body_has_changed(const Body *body);
