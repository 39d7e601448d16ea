/* Descriptors that came from outside, and how they read in Java's notation. */
#pragma once

#include "debugger/mirror/mirror.h"
#include "protocol/bytecode/jdk_packages.h"

/* These return their argument, and fail unless descriptor.h may be trusted with it. */
const char *checked_field_descriptor(const char *descriptor);
const char *checked_method_descriptor(const char *descriptor);

/* The binary name of the type whose descriptor starts here: "a.B$C", "int[]". */
const char *type_name(const char *descriptor);
/* "(int, java.lang.String)" */
const char *parameters_text(const char *method_descriptor);
/* Java's keywords for a class's, field's or method's modifiers, each followed by a blank. */
const char *modifiers_text(uint32_t modifiers);
