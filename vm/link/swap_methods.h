/* Gives a class the methods of its new version. A Method is never freed and keeps its index, since
   frames, handles, reflection and debuggers may all know it. So one that the version lacks stays in
   the class, with another `presence`, and new ones are appended. */
#pragma once

#include "vm/link/relink.h"
#include "vm/link/swap_rules.h"

/* At the swap's safepoint, while the class still has its old pool. Adds to `changes`. */
void swap_install_methods(const Swap *swap, MethodChanges *changes);
