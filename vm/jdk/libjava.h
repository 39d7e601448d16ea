/* The JDK's own native library, which java.base needs before it can load any other. */
#pragma once

#include "vm/core/types.h"

/* Before any Java code runs. False with the reason printed. */
bool libjava_open(void);
void *libjava_find(const char *symbol);
