/* The conditions of watchpoints and catchpoints, which have no one place in the code. vdb tests the
   first event from each place, and hands Vitro the condition as compiled there for the rest. */
#pragma once

#include "debugger/control/session.h"

/* Adds the modifier by which the VM will take such conditions, if it can for this site. */
void roaming_prepare(Session *session, const Site *site, ModifierList *modifiers);
/* `scope` is that of the event's frame. Fails if the condition does. */
bool roaming_condition_holds(const Site *site, Scope scope, const JdwpEvent *event);
