/* What verified code does to the kinds in its cells. It loads no class, and checks nothing. */
#pragma once

#include "vm/classfile/flow.h"

FlowState *kinds_at_entry(const Body *body, Arena *arena);
/* A FlowRules step. Stores, aload and the dup family move cells with their details. */
void kinds_step(Flow *flow, FlowState *state, unsigned bci, const Bytecode *instruction);
