/* The single moves of the selected thread, of which stepping commands are made. */
#pragma once

#include "debugger/control/events.h"

/* One step request, with JDWP's size and depth. The VM passes by itself through the classes that
   match the `excluded` patterns. */
void request_step(Session *session, int size, int depth, WordList excluded);
/* Makes that request, and lets the program run. */
Stop run_step(Session *session, int size, int depth, WordList excluded);
/* The next move also ends at these places, in frames no deeper than `depth`. */
void aim_at(Session *session, LocationList places, uint32_t depth);
/* False if something else has stopped the program, such as a breakpoint. */
bool went_as_planned(const Stop *stop);

ModifierList on_selected_thread(const Session *session);
CodeLocation innermost_location(const Session *session);
uint32_t present_depth(const Session *session);
