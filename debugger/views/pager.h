/* Prints text a screen at a time. */
#pragma once

#include <stddef.h>

void pager_print(const char *text);
size_t terminal_columns(void);
