/* The heap in the editor's tree: generations, their classes and their objects; and for one object,
   where it lies and what keeps it alive. The rows are the results of the prompt's heap commands. */
#pragma once

#include "debugger/dap/nodes.h"

extern const NodeKind heap_kind;

/* Adds the row with the parent object's space and age, if the VM can tell them. */
void heap_list_place(Listing *listing);
