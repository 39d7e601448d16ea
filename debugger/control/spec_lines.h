/* The places of a Spec that has a line. */
#pragma once

#include "debugger/control/spec.h"

/* Class by class; within one, the lambdas come last. */
LocationList spec_line_places(Session *session, const Spec *spec, ClassList classes);
