/* Reads a class's source map (JSR 45), by which Kotlin, JSP and others relate the lines of a class
   file to their own sources. Needs no lock. */
#pragma once

#include "vm/core/class.h"

/* The names of the files that the map mentions, in all strata; the list ends at NULL. */
const char **source_map_files(const Class *class, Arena *arena);
/* A number that differs just when the file or the line at `bci` does, in this stratum or, if that
   is NULL or absent, in the map's default one. -1 when no line is known. */
int64_t source_map_line(const Body *body, unsigned bci, const Symbol *stratum);
