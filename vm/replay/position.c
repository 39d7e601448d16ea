#include "vm/replay/position.h"

char *position_text(Position position) {
    if (position.phase == PHASE_END) {
        return format_string("%se", moment_text((Moment){position.moment.tick}).text);
    }
    return format_string("%s%s", moment_text(position.moment).text,
                         position.phase == PHASE_THROW ? "t" : "");
}

bool position_parse(const char *text, Position *position) {
    size_t length = strspn(text, "0123456789.");
    const char *suffix = text + length;
    AUTO_FREE char *numbers = format_string("%.*s", (int)length, text);
    Moment moment;
    if (!moment_parse(numbers, &moment)) {
        return false;
    }
    *position = same_text(suffix, "e") ? position_of_end(moment.tick)
                                       : (Position){moment, *suffix ? PHASE_THROW : PHASE_ARRIVAL};
    return !*suffix || same_text(suffix, "t") || same_text(suffix, "e");
}
