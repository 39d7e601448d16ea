/* The little that vdb asks of the file system. Paths come back in scratch memory. */
#pragma once

#include "debugger/support/words.h"

#define BYTE_ORDER_MARK "\xef\xbb\xbf"

#define NANOSECONDS INT64_C(1000000000) /* in a second */

enum { LARGEST_FILE_READ = 256 << 20 };

bool is_directory(const char *path);
bool is_file(const char *path);
/* In nanoseconds since the epoch; 0 if there is no such file. */
int64_t file_changed_at(const char *path);
const char *path_parent(const char *path);
/* A path under the prefix that vdb was built or installed in. */
const char *path_installed(const char *path);
/* NULL, with errno set, if the file cannot be read or is larger than LARGEST_FILE_READ. */
Buffer *file_read(const char *path);
/* Fails with the reason, also if the file is not UTF-8 or the like. */
Buffer *file_read_text(const char *path);
void file_write(const char *path, const void *bytes, size_t length);
/* The names in a folder, sorted, without those that start with a dot. */
WordList directory_names(const char *path);
/* The files under `root`, at any depth, whose names end in `suffix`, relative to `root`. */
WordList directory_search(const char *root, const char *suffix);
void directory_remove(const char *path);
/* Lines as people save them: with or without a byte-order mark, CRs or a last newline. They are
   cut out of `text` in place. */
WordList text_lines(Arena *arena, char *text, size_t length);
