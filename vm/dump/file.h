/* Where dumps go. A dump holds the program's data, so its file is private, has no name until it is
   complete, and never takes the place of anything. */
#pragma once

#include "protocol/support/base.h"

typedef struct DumpFile {
    int descriptor;
    char *name;      /* the one that it wants; after publishing, the one that it got */
    char *temporary; /* its hidden name meanwhile, on a file system that needs one */
    bool in_default_folder;
} DumpFile;

/* `path` is a file or a folder as -XX:DumpPath takes it, or NULL for the default folder. These two
   return 0 or an errno, and leave `name` set for messages. */
int dump_file_create(DumpFile *file, const char *path);
int dump_file_publish(DumpFile *file);
/* Discards the content unless it was published. */
void dump_file_close(DumpFile *file);
