/* Hot swap. */
#pragma once

#include "debugger/control/session.h"

/* Redefines the loaded classes whose class files have changed, all or none, and sets the
   breakpoints again in the new code. Returns those classes. */
ClassList reload_changed_classes(Session *session);
