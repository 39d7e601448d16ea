/* Reads JSON Lines in gzip. It checks each member's sum before it believes the lines, and refuses a
   file that expands more than a dump can. */
#pragma once

#include "protocol/support/base.h"

/* Returns NULL to go on, or what is wrong with the line. It lessens `*allowance` by what the line
   unpacks into beyond its own text, and stops if that falls below 0. */
typedef const char *LineVisitor(void *context, const char *line, size_t length, int64_t *allowance);

/* Returns NULL if the whole file was read, and otherwise why it stopped. */
const char *read_lines(int file, LineVisitor *visit, void *context);
