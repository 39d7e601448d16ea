/* Prints the rows of the intrinsic table: class, name, descriptor, the first and last release, and
   "expands" if the compiler has an expander for it. */
#include <stdio.h>

static const char rows[] =
#define INTRINSIC(first, last, class_name, name, descriptor, ...) \
    class_name " " name " " descriptor " " #first " " #last __VA_ARGS__ "\n"
#define EXPAND(name, detail) " expands"
#define WHEN_RECORDED " when recorded"
#include "vm/library/intrinsic_table.h"
    ;

int main(void) {
    return fputs(rows, stdout) == EOF;
}
