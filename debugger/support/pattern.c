#include "debugger/support/pattern.h"

#include "debugger/support/failure.h"
#include "debugger/support/scratch.h"

void regex_compile(regex_t *regex, const char *pattern) {
    int error = regcomp(regex, pattern, REG_EXTENDED | REG_NOSUB);
    if (error) {
        char reason[FAILURE_MESSAGE_LIMIT];
        regerror(error, regex, reason, sizeof reason);
        fail("\"%s\" is no regular expression: %s.", pattern, reason);
    }
}

static void release(void *regex) {
    regfree(regex);
    free(regex);
}

const regex_t *regex_in_scratch(const char *pattern) {
    regex_t regex;
    regex_compile(&regex, pattern);
    return scratch_own(memcpy(allocate_zeroed(sizeof regex), &regex, sizeof regex), release);
}

bool regex_matches(const regex_t *regex, const char *text) {
    return regexec(regex, text, 0, NULL, 0) == 0;
}
