/* Look-ups in the protocol's tables. */
#include "protocol/jdwp/jdwp.h"

#include <string.h>

JdwpCommandInfo jdwp_command_info(unsigned command) {
    enum { ANY, LIVE };
    switch (command) {
#define X(set, name, number, needs, request, reply) \
    case JDWP_##set##_##name:                       \
        return (JdwpCommandInfo){#set "." #name, needs, request, reply};
        JDWP_COMMANDS(X)
        JDWP_HISTORY_COMMANDS(X)
#undef X
    case JDWP_EVENT_COMPOSITE:
        return (JdwpCommandInfo){"Event.Composite", false, "bE", ""};
    default:
        return (JdwpCommandInfo){.request = "*", .reply = "*"};
    }
}

#define KIND_ROW(name, number, layout) [number] = {#name, layout},

JdwpKindInfo jdwp_event_info(unsigned kind) {
    static const JdwpKindInfo rows[] = {JDWP_EVENT_KINDS(KIND_ROW)};
    return kind < COUNT_OF(rows) ? rows[kind] : (JdwpKindInfo){0};
}

JdwpKindInfo jdwp_modifier_info(unsigned kind) {
    static const JdwpKindInfo rows[] = {JDWP_MODIFIER_KINDS(KIND_ROW)};
    return kind < COUNT_OF(rows) ? rows[kind] : (JdwpKindInfo){0};
}

const char *jdwp_error_name(JdwpError error) {
    switch (error) {
#define X(name, number, meaning) \
    case JDWP_ERROR_##name:      \
        return #name;
        JDWP_ERRORS(X)
#undef X
    }
    return "UNKNOWN";
}

const char *jdwp_error_text(JdwpError error) {
    switch (error) {
#define X(name, number, meaning) \
    case JDWP_ERROR_##name:      \
        return meaning;
        JDWP_ERRORS(X)
#undef X
    }
    return "the target gave an unknown error";
}

JdwpError jdwp_standard_error(JdwpError error) {
    if (error == JDWP_ERROR_NOT_CAPTURED) {
        return JDWP_ERROR_INVALID_OBJECT;
    }
    return error > JDWP_ERROR_NOT_CAPTURED ? JDWP_ERROR_NOT_IMPLEMENTED : error;
}

int jdwp_tag_size(unsigned tag) {
    switch (tag) {
#define X(name, letter, size) \
    case letter:              \
        return size;
        JDWP_TAGS(X)
#undef X
    default:
        return -1;
    }
}

bool jdwp_tag_is_object(unsigned tag) {
    return tag && strchr("L[stglc", (int)tag);
}
