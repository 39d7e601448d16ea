/* Commands about one object: where it is, and why it is alive. */
#include "debugger/commands/describe.h"
#include "debugger/commands/heap.h"

enum { REFERRERS_IN_TEXT = 100 };

void read_root(cJSON *into, Session *session, JdwpReader *reply) {
    static const char *const kinds[] = {"none",      "slot",       "operand", "monitor", "static",
                                        "jni-local", "jni-global", "thread",  "class",   "vm"};
    put_string(into, "kind", kinds[jdwp_read_byte(reply) % COUNT_OF(kinds)]);
    put_string(into, "text", read_text(reply));
    ObjectHandle thread = jdwp_read_id(reply);
    int32_t frame = jdwp_read_int(reply);
    int32_t slot = jdwp_read_int(reply);
    if (thread) {
        describe_thread(put_object(into, "thread"), session, thread);
        put_optional(into, "frame", frame);
        put_optional(into, "slot", slot);
    }
}

void read_link(cJSON *into, Debuggee *debuggee, JdwpReader *reply) {
    ObjectHandle object = jdwp_read_value(reply).bits;
    const ClassMirror *class = class_by_id(debuggee, CLASS_KIND_CLASS, jdwp_read_id(reply));
    put_string(into, "via", read_text(reply));
    put_string(into, "type", class->name);
    put_integer(into, "id", (int64_t)object);
}

static size_t list_links(cJSON *list, Debuggee *debuggee, JdwpReader *reply) {
    size_t count = jdwp_read_count(reply);
    for (size_t i = 0; i < count; i++) {
        read_link(append_object(list), debuggee, reply);
    }
    return count;
}

void do_heap_referrers(Shell *shell, const char *arguments, cJSON *result) {
    Debuggee *debuggee = heap_debuggee(shell);
    int64_t limit = shell->view.json ? 0 : REFERRERS_IN_TEXT;
    if (starts_with(arguments, "limit ") && take_keyword(&arguments, "limit")) {
        limit = take_number(&arguments, "how many referrers to show", 1, INT32_MAX);
    }
    ObjectHandle object = take_object(&shell->session, arguments);
    Buffer *body = request_begin(debuggee, JDWP_VitroHeap_Referrers);
    jdwp_put_id(body, object);
    jdwp_put_int(body, (int32_t)limit);
    JdwpReader reply = request_send(debuggee);
    cJSON *roots = put_list(result, "roots");
    for (size_t count = jdwp_read_count(&reply); count > 0; count--) {
        read_root(append_object(roots), &shell->session, &reply);
    }
    size_t count = list_links(put_list(result, "referrers"), debuggee, &reply);
    put_flag(result, "cut", limit > 0 && (int64_t)count >= limit);
}

void do_heap_path(Shell *shell, const char *arguments, cJSON *result) {
    Debuggee *debuggee = heap_debuggee(shell);
    ObjectHandle object = take_object(&shell->session, arguments);
    JdwpReader reply = request_about(debuggee, JDWP_VitroHeap_Path, object);
    read_root(put_object(result, "root"), &shell->session, &reply);
    list_links(put_list(result, "path"), debuggee, &reply);
}

static void describe_lock(cJSON *into, Session *session, JdwpReader *reply) {
    put_flag(into, "inflated", jdwp_read_byte(reply));
    ObjectHandle owner = jdwp_read_id(reply);
    if (owner) {
        describe_thread(put_object(into, "owner"), session, owner);
    }
    put_integer(into, "entries", jdwp_read_int(reply));
    put_integer(into, "waiters", jdwp_read_int(reply));
}

static void list_fields(cJSON *list, const Shell *shell, ObjectHandle object) {
    Debuggee *debuggee = shell->session.debuggee;
    FieldList fields = class_instance_fields(object_class(debuggee, object));
    const Datum *values = object_read_all(debuggee, object, fields);
    for (size_t i = 0; i < fields.count; i++) {
        cJSON *entry = append_object(list);
        put_string(entry, "name", fields.items[i]->name);
        value_describe(entry, debuggee, values[i], fields.items[i]->descriptor, BRIEF);
    }
}

void do_info_object(Shell *shell, const char *arguments, cJSON *result) {
    Debuggee *debuggee = heap_debuggee(shell);
    ObjectHandle object = take_object(&shell->session, arguments);
    JdwpReader reply = request_about(debuggee, JDWP_VitroHeap_ObjectInfo, object);
    value_describe(result, debuggee, datum_object(object), NULL, full_style(shell));
    jdwp_read_id(&reply);
    unsigned space = jdwp_read_byte(&reply);
    ObjectPlace place = place_from_wire(space, jdwp_read_byte(&reply));
    put_string(result, "space", place.space_name);
    put_integer(result, "age", place.age);
    put_integer(result, "size", jdwp_read_long(&reply));
    put_string(result, "address", scratch_format("0x%llx", (long long)jdwp_read_long(&reply)));
    put_string(result, "header", scratch_format("0x%016llx", (long long)jdwp_read_long(&reply)));
    int32_t hash = jdwp_read_int(&reply);
    put_optional(result, "hash", hash ? hash : -1);
    describe_lock(put_object(result, "lock"), &shell->session, &reply);
    if (object_class(debuggee, object)->kind == CLASS_KIND_ARRAY) {
        put_integer(result, "length", array_length(debuggee, object));
    } else {
        list_fields(put_list(result, "fields"), shell, object);
    }
}
