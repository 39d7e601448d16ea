/* Reports the calls of a method, with their arguments and results. A trace's sites are at the
   method's start, where its condition applies. Returns are asked for only once a call has passed
   that. */
#pragma once

#include "debugger/control/session.h"

void trace_call(Session *session, BreakpointSite *site, const JdwpEvent *event);
/* Whether the event is one of a site's returns, and has been dealt with. */
bool trace_takes_return(Session *session, BreakpointSite *site, const JdwpEvent *event);
/* Stops waiting for the site's returns. */
void trace_forget(Session *session, BreakpointSite *site);
