/* How control moves through a method's bytecode. */
#pragma once

#include "debugger/mirror/lines.h"
#include "protocol/bytecode/bytecode.h"

typedef VECTOR(uint32_t) OffsetList;

/* Fails if no sound instruction starts there. */
Bytecode instruction_at(MethodMirror *method, uint32_t bci);
/* The offsets at which control can enter a line from the method's start without having passed
   through that line already. That is one for each copy of a `finally` line or an inlined one, and
   it leaves out a for loop's update and the rest of a statement that spans lines. */
OffsetList line_entrances(MethodMirror *method, SourceLine line);
/* Where the method's first line starts. That is offset 0 unless the compiler has put code of its
   own before it, as to check arguments; groovyc's may lead to two versions of the line. */
OffsetList method_entrances(MethodMirror *method);
/* Whether control can get here from another line without passing a start of this one, as to the
   store behind the two arms of a ?:, which the table gives to the second. */
bool location_is_shared_tail(CodeLocation location);
