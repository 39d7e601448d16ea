/* Compiles a program that is given as a source file, accepting what `java Foo.java` does. */
#pragma once

#include "debugger/control/program.h"

/* Compiles a source file that is new or has changed. */
void program_compile(Program *program);
