/* A breakpoint on an interface's method, or on an abstract one, stops in what implements it. */
#pragma once

#include "debugger/control/spec.h"

/* Those of the spec's methods in this class that it follows into subtypes. */
MethodList spec_overridden_methods(const Spec *spec, ClassMirror *class);
/* The written method that a call of `method` on an instance of the loaded `class` ends up in. NULL
   if the class is no subtype of `base`, or has no such code. */
MethodMirror *implementation_in(ClassMirror *class, const ClassMirror *base,
                                const MethodMirror *method);
