/* Placed conditions: those of watchpoints and catchpoints, which have no one place in the code. vdb
   tests the first event from each place, and hands Vitro the condition as compiled there. */
#pragma once

#include "debugger/control/session.h"

/* Adds the modifier by which the VM will take such conditions, if it can for this site. */
void placed_prepare(Session *session, const BreakpointSite *site, ModifierList *modifiers);
/* `scope` is that of the event's frame. Fails if the condition does. */
bool placed_condition_holds(const BreakpointSite *site, Scope scope, const JdwpEvent *event);
