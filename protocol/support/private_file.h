/* Makes a file that holds a program's data, such as a dump or a recording. It is private, has no
   name until it is published, and never takes the place of anything. */
#pragma once

#include "protocol/support/base.h"

/* Of the names that are made up for files in a folder: vitro-PID-SERIAL and a suffix. */
#define PRIVATE_FILE_PREFIX "vitro-"

typedef struct PrivateFile {
    int descriptor;
    char *name;      /* the one that it wants; after publishing, the one that it got */
    char *temporary; /* its hidden name meanwhile, on a file system that needs one */
    /* A name that is taken gets a number before this many of its last characters. */
    size_t kept_ending;
} PrivateFile;

/* `path` names the file, or a folder for it, which a final slash creates. These two return 0 or an
   errno, and leave `name` set for messages. */
int private_file_create(PrivateFile *file, const char *path, const char *suffix);
int private_file_publish(PrivateFile *file);
/* For a published file that stays open. */
void private_file_drop_temporary(PrivateFile *file);
/* Discards the content unless it was published. */
void private_file_close(PrivateFile *file);

/* Makes each folder that the path names before a slash. Returns 0 or an errno. */
int private_folders_make(char *path);
