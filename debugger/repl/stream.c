#include "debugger/repl/stream.h"

#include <unistd.h>

#include "debugger/commands/background.h"
#include "debugger/support/interrupt.h"

enum { READ_SIZE = 4096 };

typedef struct Stream {
    Shell *shell;
    Buffer *pending;
    bool ended;
} Stream;

/* A stop is announced only if no command is ready, which might be the `wait` for it. */
static void fill(Stream *stream) {
    background_attend(stream->shell, STDIN_FILENO, 0);
    if (!interrupt_await(STDIN_FILENO, monotonic_nanoseconds())) {
        background_announce(stream->shell);
        fflush(stdout);
    }
    if (stream->shell->session.others_run) {
        background_attend(stream->shell, STDIN_FILENO, 0);
    }
    if (!interrupt_await(STDIN_FILENO, 0)) {
        return;
    }
    size_t before = stream->pending->length;
    ssize_t count = read(STDIN_FILENO, buffer_extend(stream->pending, READ_SIZE), READ_SIZE);
    buffer_truncate(stream->pending, before + LARGER(count, 0));
    stream->ended = count <= 0;
}

/* A CRLF leaves an empty line, which means nothing here. */
static const char *line_end(const Buffer *text) {
    for (size_t i = 0; i < text->length; i++) {
        if (text->bytes[i] == '\n' || text->bytes[i] == '\r') {
            return text->bytes + i;
        }
    }
    return NULL;
}

/* Input without line ends is not read beyond the length that is refused anyway. */
static const char *read_line(void *context, UNUSED const char *prompt) {
    Stream *stream = context;
    Buffer *pending = stream->pending;
    const char *end;
    while (!(end = line_end(pending)) && !stream->ended) {
        if (interrupt_pending()) {
            return NULL;
        }
        stream->ended = pending->length > LONGEST_COMMAND;
        if (!stream->ended) {
            fill(stream);
        }
    }
    if (pending->length == 0) {
        return NULL;
    }
    size_t length = end ? (size_t)(end + 1 - pending->bytes) : pending->length;
    const char *line = scratch_copy(pending->bytes, length);
    if (strlen(line) < length) {
        fail("The commands have NUL bytes, as UTF-16 does. Send them as UTF-8.");
    }
    memmove(pending->bytes, pending->bytes + length, pending->length - length);
    buffer_truncate(pending, pending->length - length);
    return line + (starts_with(line, BYTE_ORDER_MARK) ? strlen(BYTE_ORDER_MARK) : 0);
}

bool stream_run(Shell *shell, bool stops_at_failure) {
    Stream stream = {.shell = shell, .pending = scratch_buffer()};
    return shell_execute_input(shell, &(Input){.read = read_line, .context = &stream},
                               stops_at_failure);
}
