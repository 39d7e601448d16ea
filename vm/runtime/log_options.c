#include "vm/runtime/log_options.h"

#include <errno.h>
#include <fnmatch.h>

#include "vm/runtime/options.h"

/* An earlier run's log is kept, as HotSpot's rotation would keep it. */
const char *log_collections_to_file(const char *path) {
    AUTO_FREE char *expanded = options_expand_pid(path);
    options.verbose_gc = true;
    options.gc_log = fopen(expanded, "ae");
    return options.gc_log ? NULL : strerror(errno);
}

const char *log_options_parse(const char *value) {
    AUTO_FREE char *copy = strdup(value);
    char *rest = copy;
    if (fnmatch("?(*,)gc?(\\*)?(=@(info|debug|trace))?(,*)", strsep(&rest, ":"), FNM_EXTMATCH)) {
        return NULL;
    }
    rest += rest && starts_with(rest, "file=") ? strlen("file=") : 0;
    bool quoted = rest && *rest == '"';
    rest += quoted;
    const char *output = rest ? strsep(&rest, quoted ? "\"" : ":") : "";
    if (*output && !same_text(output, "stdout") && !same_text(output, "stderr")) {
        return log_collections_to_file(output);
    }
    options.verbose_gc = true;
    options.gc_log = same_text(output, "stderr") ? stderr : NULL;
    return NULL;
}
