#include "vm/library/upcalls.h"

const UpcallRow upcall_rows[UPCALL_COUNT] = {
#define UPCALL(name, first, last, class, method, descriptor) \
    {class, method, descriptor, first, last},
#include "vm/library/upcall_table.h"
};
