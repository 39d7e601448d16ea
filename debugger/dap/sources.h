/* Source files as the editor names them: by path, or by a reference if they lie in an archive. */
#pragma once

#include "debugger/dap/adapter.h"

/* Adds the key "source", unless the place has none that can be found. */
bool put_source(cJSON *into, Adapter *adapter, CodeLocation location);
/* Where on its line the code stands: at its lambda, or else at 1. */
int64_t location_column(Adapter *adapter, CodeLocation location);

/* What a place at the prompt calls the file that a Source of the protocol describes. */
const char *source_file_name(Adapter *adapter, const cJSON *source);
/* A place as `break` takes it. A column in or behind a lambda means that lambda; 0 means none. */
const char *source_place(Adapter *adapter, const cJSON *source, int64_t line, int64_t column);
