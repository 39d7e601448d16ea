/* Where options come from: the runtime image, the environment, the command line and the files that
   those name. This gathers them into one list of words, in the order in which they apply. */
#pragma once

#include "vm/options/options.h"

typedef struct OptionWord {
    const char *text; /* lives for ever */
    OptionOrigin origin;
} OptionWord;

typedef VECTOR(OptionWord) OptionWords;

/* False, with the reason printed, when a file cannot be read or a quote is not closed. */
bool option_sources_gather(const OptionSources *sources, OptionWords *words);
