#include "protocol/recording/latest.h"

#include <libgen.h>
#include <stdlib.h>
#include <unistd.h>

#include "protocol/dump/folder.h"
#include "protocol/recording/format.h"
#include "protocol/support/private_file.h"

/* NULL if the user has no home. */
static char *link_path(void) {
    AUTO_FREE char *dumps = dump_folder();
    return dumps ? format_string("%s/last" RECORDING_SUFFIX, dirname(dumps)) : NULL;
}

void recording_note_latest(const char *path) {
    AUTO_FREE char *target = realpath(path, NULL);
    AUTO_FREE char *link = link_path();
    if (target && link) {
        private_folders_make(link);
        unlink(link);
        UNUSED int outcome = symlink(target, link);
    }
}

char *recording_latest(void) {
    AUTO_FREE char *link = link_path();
    return link ? realpath(link, NULL) : NULL;
}
