#include "protocol/bytecode/jdk_packages.h"

#include <string.h>

const char *const library_patterns[] = {"java.*", "javax.*", "jdk.*", "sun.*", NULL};

bool is_library_class(const char *binary_name) {
    for (const char *const *pattern = library_patterns; *pattern; pattern++) {
        if (strncmp(binary_name, *pattern, strlen(*pattern) - 1) == 0) {
            return true;
        }
    }
    return false;
}
