#include "protocol/expression/host.h"

bool evaluation_fail(Evaluation *evaluation, const char *format, ...) {
    if (!evaluation->error) {
        AUTO_BUFFER Buffer message = {0};
        va_list arguments;
        va_start(arguments, format);
        buffer_format_list(&message, format, arguments);
        va_end(arguments);
        evaluation->error = arena_string(&evaluation->arena, buffer_text(&message), message.length);
    }
    return false;
}
