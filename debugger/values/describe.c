/* A value as JSON. Its `value` is exact and whole, however much of it `text` shows. */
#include <string.h>

#include "debugger/mirror/names.h"
#include "debugger/values/printer.h"
#include "protocol/expression/lookup.h"

static void describe_object(cJSON *into, Debuggee *debuggee, ObjectHandle object,
                            ValueStyle style) {
    const ClassMirror *class = object_class(debuggee, object);
    cJSON_ReplaceItemInObjectCaseSensitive(into, "type", cJSON_CreateString(class->name));
    if (same_text(class->descriptor, STRING_DESCRIPTOR)) {
        size_t length;
        JavaText text = string_read(debuggee, object,
                                    style.skips_long_strings ? LONG_STRING : SIZE_MAX, &length);
        if (text.count == length) {
            cJSON_AddItemToObjectCS(into, "value", json_units(text.units, text.count));
        }
    }
}

static const char *static_type_name(const Result *result) {
    if (result->value.type != TYPE_REFERENCE) {
        return type_info[result->value.type].name;
    }
    return type_name(result->is_text    ? STRING_DESCRIPTOR
                     : result->declared ? result->declared
                                        : NULL_DESCRIPTOR);
}

static void describe_content(cJSON *into, Debuggee *debuggee, const Result *result,
                             ValueStyle style) {
    Datum value = result->value;
    if (result->is_text) {
        cJSON_AddNullToObject(into, "id");
        cJSON_AddItemToObjectCS(into, "value", json_units(result->text.units, result->text.count));
    } else if (value.type == TYPE_REFERENCE && value.object) {
        cJSON_AddNumberToObject(into, "id", (double)value.object);
        if (!TRY(describe_object(into, debuggee, value.object, style))) {
            cJSON_AddStringToObject(into, "unreadable", last_failure()->message);
        }
    } else if (value.type == TYPE_REFERENCE) {
        cJSON_AddNullToObject(into, "value");
    } else if (value.type != TYPE_VOID) {
        cJSON_AddItemToObjectCS(into, "value",
                                json_primitive(value.type, value_from_datum(value).bits));
    }
}

void describe_identity(cJSON *into, Debuggee *debuggee, const Result *result, ValueStyle style) {
    cJSON_AddStringToObject(into, "type", static_type_name(result));
    describe_content(into, debuggee, result, style);
}

void result_describe(cJSON *into, Debuggee *debuggee, const Result *result, ValueStyle style) {
    ScratchScope scope = scratch_open();
    describe_identity(into, debuggee, result, style);
    cJSON *parent = style.lists_children ? into : NULL;
    cJSON_AddStringToObject(into, "text", printer_run(debuggee, result, style, parent));
    scratch_close(scope);
}

void value_describe(cJSON *into, Debuggee *debuggee, Datum value, const char *declared,
                    ValueStyle style) {
    result_describe(into, debuggee, &(Result){value, .declared = declared}, style);
}
