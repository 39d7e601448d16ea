/* Keeps vdb's tables and breakpoints true when an agent, such as Mockito's or JaCoCo's, changes a
   loaded class. Vitro announces that before any thread can run the new code. Other VMs say nothing,
   and drop the class's breakpoints. There vdb stops around the calls by which Java agents make the
   change; other threads run meanwhile, and a native agent goes unnoticed. */
#pragma once

#include "debugger/control/session.h"

/* For a VM that has connected. Does nothing the second time. */
void agents_watch(Session *session);
/* Takes any event, and acts on its own. */
void agents_take_event(Session *session, const JdwpEvent *event);
/* Call this before classes are redefined, so that frames in their old code stay readable. */
void agents_remember_frames(Session *session, ClassList changing);
/* The VM has gone. */
void agents_forget(AgentWatch *watch);
