/* What a project's sources tell before its build tool has run, while class files are missing or
   stale. */
#pragma once

#include "debugger/control/session.h"

/* False if the class files can judge the place. Otherwise it fails only if the source surely has no
   such place; the full check follows when the class is loaded. */
bool unbuilt_check(Session *session, const Spec *spec, ClassList classes);
/* The names of the classes on the class path, and of those that the tool has yet to compile. */
WordList unbuilt_and_built_names(Session *session);
/* As spec_class_suggestion, but from the names of the project's sources. */
const char *unbuilt_class_suggestion(const Session *session, const Spec *spec);
