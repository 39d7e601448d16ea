/* Conditions of events that can happen anywhere, such as a write or a throw. Names mean something
   else in every method, so the debugger compiles the condition for each place as it meets it. */
#pragma once

#include "vm/debug/filters.h"

/* These two need the debugger's lock. */
void placed_prepare(const JdwpModifier *modifier, Filter *filter);
JdwpError placed_add(TargetCall *call, int32_t request, JdwpId thread, uint32_t depth,
                     JdwpBytes encoded);
JdwpError placed_add_at(TargetCall *call, int32_t request, JdwpLocation location,
                        JdwpBytes encoded);

/* An occurrence at a place that has no condition yet passes, for the debugger to test. */
bool placed_passes(const Filter *filter, const Occurrence *occurrence, Match *match);
/* At a safepoint, before the class or one version of it is freed. */
void placed_forget_version(Filter *filter, const ConstantPool *version);
void placed_forget_class(Filter *filter, const Class *class);
