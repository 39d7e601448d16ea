/* Regular expressions as users type them: POSIX's extended ones, which may match anywhere. */
#pragma once

#include <regex.h>
#include <stdbool.h>

/* Fails with the reason. The caller frees the result with regfree. */
void regex_compile(regex_t *regex, const char *pattern);
/* One that is freed with the scratch scope. */
const regex_t *regex_in_scratch(const char *pattern);
bool regex_matches(const regex_t *regex, const char *text);
