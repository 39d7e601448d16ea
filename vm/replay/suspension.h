/* The suspension counts that the client sees. A history moves as a whole, so its back ends know
   only standing and running; the counts decide which the client has asked for. Thread 0 means
   every thread. */
#pragma once

#include "protocol/jdwp/jdwp.h"

void suspension_add(JdwpId thread);
/* Adds the suspension that an event's policy asks for. */
void suspension_add_for_event(JdwpSuspendPolicy policy, JdwpId thread);
void suspension_remove(JdwpId thread);
void suspension_remove_all(void);

int suspension_count(JdwpId thread);
bool suspension_lets_history_move(void);
