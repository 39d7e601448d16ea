#include "vm/outside/output.h"

#include <errno.h>
#include <unistd.h>

OutputListener *output_listener;

void output_print(OutputStream stream, Bytes bytes) {
    for (size_t done = 0; done < bytes.length;) {
        ssize_t count = write((int)stream, bytes.data + done, bytes.length - done);
        if (count < 0 && errno != EINTR) {
            return;
        }
        done += (size_t)LARGER(count, 0);
    }
}

void output_write(OutputStream stream, Bytes bytes) {
    (output_listener ? output_listener : output_print)(stream, bytes);
}

void output_format(OutputStream stream, const char *format, ...) {
    AUTO_BUFFER Buffer text = {0};
    va_list arguments;
    va_start(arguments, format);
    buffer_format_list(&text, format, arguments);
    va_end(arguments);
    output_write(stream, (Bytes){(const uint8_t *)text.bytes, (uint32_t)text.length});
}
