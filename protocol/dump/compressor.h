/* Writes texts to a file, in order, each as one gzip member. That is half the work of a dump, for
   which the whole program waits, so a second thread does it. */
#pragma once

#include "protocol/support/buffer.h"

/* zlib's way of asking for gzip's header and checksum. */
enum { GZIP_WINDOW_BITS = 16 + 15 };

typedef struct Compressor Compressor;

Compressor *compressor_open(int file);
/* Takes the text, and leaves the buffer empty. A dense text is not searched for repeats. Returns 0,
   or the first errno so far. */
int compressor_add(Compressor *compressor, Buffer *text, bool is_dense);
/* Returns 0, or the first errno. Leaves the file open. */
int compressor_close(Compressor *compressor);
