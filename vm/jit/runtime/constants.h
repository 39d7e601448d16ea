/* The roots from which compiled code loads the objects that it takes for constants. Each keeps its
   object while both its owner and its code last, and no debugger's query shows it. */
#pragma once

#include "vm/jit/ir/ir.h"

typedef struct CodeRoot {
    Handle cell;
    Class *owner;
} CodeRoot;

typedef VECTOR(CodeRoot) CodeRoots;

/* Gives a root to each object that the graph's code will name. Does not collect. */
void constants_root(Graph *graph, CodeRoots *roots);
/* On the compiler's thread or at a safepoint. */
void constants_release(CodeRoots *roots);
/* While classes are unloaded: drops the roots that die with their owners. */
void constants_forget_dead(CodeRoots *roots);
