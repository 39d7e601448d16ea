#include "protocol/server/command.h"

#include <stdlib.h>
#include <string.h>

#include "protocol/support/unicode.h"

enum { OLDEST_JDWP = 17, NARROW_MONITORS_JDWP = 23 };

int server_jdwp_version(const TargetInfo *info) {
    long release = strtol(info->java_version, NULL, 10);
    return release > OLDEST_JDWP && release <= INT16_MAX ? (int)release : OLDEST_JDWP;
}

bool command_has_narrow_monitors(Command *command) {
    TargetInfo info = {0};
    return !command->session->knows_vitro &&
           command->operations->info(&command->call, &info) == JDWP_OK &&
           server_jdwp_version(&info) >= NARROW_MONITORS_JDWP;
}

JdwpError command_class(Command *command, JdwpId *id, TargetClass *out) {
    *id = jdwp_read_id(&command->in);
    *out = (TargetClass){0};
    return *id ? command->operations->describe_class(&command->call, *id, out)
               : JDWP_ERROR_INVALID_CLASS;
}

JdwpError command_method(Command *command, TargetMethod *out) {
    JdwpId class_id;
    TargetClass type;
    JDWP_TRY(command_class(command, &class_id, &type));
    JdwpId method = jdwp_read_id(&command->in);
    *out = (TargetMethod){0};
    return method ? command->operations->describe_method(&command->call, method, out)
                  : JDWP_ERROR_INVALID_METHODID;
}

static JdwpError error_for_other_than(JdwpTag expected) {
    switch (expected) {
    case JDWP_TAG_ARRAY:
        return JDWP_ERROR_INVALID_ARRAY;
    case JDWP_TAG_STRING:
        return JDWP_ERROR_INVALID_STRING;
    case JDWP_TAG_THREAD:
        return JDWP_ERROR_INVALID_THREAD;
    case JDWP_TAG_THREAD_GROUP:
        return JDWP_ERROR_INVALID_THREAD_GROUP;
    case JDWP_TAG_CLASS_LOADER:
        return JDWP_ERROR_INVALID_CLASS_LOADER;
    default:
        return JDWP_OK;
    }
}

JdwpError command_object(Command *command, JdwpTag expected, JdwpId *id, TargetObject *out) {
    *id = jdwp_read_id(&command->in);
    *out = (TargetObject){0};
    if (!*id) {
        return expected == JDWP_TAG_THREAD ? JDWP_ERROR_INVALID_THREAD : JDWP_ERROR_INVALID_OBJECT;
    }
    ASK(describe_object, *id, out);
    return out->tag == expected ? JDWP_OK : error_for_other_than(expected);
}

JdwpError command_count(Command *command, size_t *count) {
    *count = jdwp_read_count(&command->in);
    if (*count > COMMAND_LIST_LIMIT) {
        buffer_format(&command->call.detail, "the list has more than %d entries",
                      COMMAND_LIST_LIMIT);
        return JDWP_ERROR_ILLEGAL_ARGUMENT;
    }
    return JDWP_OK;
}

void command_put_name(Command *command, const char *text) {
    /* The two forms differ only in NUL and in surrogates, which start with these bytes. */
    if (!text || !strpbrk(text, "\xc0\xed")) {
        jdwp_put_string(command->out, text);
        return;
    }
    AUTO_BUFFER Buffer standard = {0};
    utf8_convert(&standard, text, strlen(text), UTF8_STANDARD);
    jdwp_put_bytes(command->out, standard.bytes, standard.length);
}

void command_put_ids(Command *command, const TargetIds *ids) {
    jdwp_put_int(command->out, (int32_t)ids->count);
    VECTOR_EACH (id, ids) {
        jdwp_put_id(command->out, *id);
    }
}

void command_put_values(Command *command, const TargetValues *values) {
    jdwp_put_int(command->out, (int32_t)values->count);
    VECTOR_EACH (value, values) {
        jdwp_put_value(command->out, *value);
    }
}

void command_put_object(Command *command, JdwpValue object) {
    jdwp_put_value(command->out, object.bits ? object : (JdwpValue){.tag = JDWP_TAG_OBJECT});
}

JdwpError command_put_type(Command *command, JdwpId class_id) {
    TargetClass type = {0};
    ASK(describe_class, class_id, &type);
    jdwp_put_byte(command->out, type.tag);
    jdwp_put_id(command->out, class_id);
    return JDWP_OK;
}
