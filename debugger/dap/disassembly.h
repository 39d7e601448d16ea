/* Bytecode in the editor's disassembly view, which wants addresses. An address has a method's
   number in its upper bits and an offset in its lower ones, and holds for the whole session. */
#pragma once

#include "debugger/dap/adapter.h"

const char *address_of(Adapter *adapter, CodeLocation location);
/* The place, as `break` takes it, that lies `offset` bytes behind the address. */
const char *address_place(Adapter *adapter, const char *address, int32_t offset);
/* When the program runs, since another JVM may be current afterwards. */
void addresses_forget_mirrors(Adapter *adapter);
