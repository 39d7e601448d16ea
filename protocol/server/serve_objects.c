/* The commands on objects, strings and arrays. */
#include "protocol/heap/queries.h"
#include "protocol/server/command.h"

/* Starts a handler whose request begins with an object of that tag; OBJECT accepts any. */
#define READ_OBJECT(tag, id, object) \
    JdwpId id;                       \
    TargetObject object;             \
    JDWP_TRY(command_object(command, JDWP_TAG_##tag, &id, &object))

JdwpError command_get_fields(Command *command, JdwpId object) {
    size_t count = jdwp_read_count(&command->in);
    jdwp_put_int(command->out, (int32_t)count);
    for (size_t i = 0; i < count; i++) {
        TargetMember field = {0};
        ASK(describe_field, jdwp_read_id(&command->in), &field);
        bool is_static = field.modifiers & ACC_STATIC;
        if (!object && !is_static) {
            return JDWP_ERROR_INVALID_FIELDID;
        }
        JdwpValue value = {0};
        ASK(read_field, is_static ? 0 : object, field.id, &value);
        jdwp_put_value(command->out, value);
    }
    return JDWP_OK;
}

JdwpError command_set_fields(Command *command, JdwpId object) {
    for (size_t left = jdwp_read_count(&command->in); left; left--) {
        TargetMember field = {0};
        ASK(describe_field, jdwp_read_id(&command->in), &field);
        bool is_static = field.modifiers & ACC_STATIC;
        JdwpValue value = jdwp_read_untagged(&command->in, field.descriptor[0]);
        if (command->in.failed) {
            break;
        }
        if (!object && !is_static) {
            return JDWP_ERROR_INVALID_FIELDID;
        }
        TELL(write_field, is_static ? 0 : object, field.id, value);
    }
    return command->in.failed ? JDWP_ERROR_ILLEGAL_ARGUMENT : JDWP_OK;
}

/* A released slot poses as a string, since clients give up on a frame's other variables when they
   cannot show one. It answers just what they need to show it. */
static bool names_released_object(const Command *command) {
    JdwpReader ahead = command->in;
    return jdwp_read_id(&ahead) == JDWP_RELEASED_OBJECT;
}

static JdwpError put_string_type(Command *command) {
    TargetIds classes = {0};
    ASK(classes, 0, "Ljava/lang/String;", &classes);
    return classes.count ? command_put_type(command, classes.items[0]) : JDWP_ERROR_INVALID_OBJECT;
}

JdwpError serve_ObjectReference_ReferenceType(Command *command) {
    if (names_released_object(command)) {
        return put_string_type(command);
    }
    READ_OBJECT(OBJECT, id, object);
    return command_put_type(command, object.class_id);
}

JdwpError serve_ObjectReference_GetValues(Command *command) {
    READ_OBJECT(OBJECT, id, object);
    return command_get_fields(command, id);
}

JdwpError serve_ObjectReference_SetValues(Command *command) {
    READ_OBJECT(OBJECT, id, object);
    return command_set_fields(command, id);
}

static bool is_virtual(Command *command, JdwpId id) {
    TargetThread thread = {0};
    return id && command->operations->describe_thread(&command->call, id, &thread) == JDWP_OK &&
           thread.is_virtual;
}

static TargetMonitor without_virtual_threads(Command *command, const TargetMonitor *monitor) {
    TargetMonitor narrow = {0};
    if (!is_virtual(command, monitor->owner)) {
        narrow.owner = monitor->owner;
        narrow.entry_count = monitor->entry_count;
    }
    VECTOR_EACH (waiter, &monitor->waiters) {
        if (!is_virtual(command, *waiter)) {
            VECTOR_PUSH_IN(command->call.arena, &narrow.waiters, *waiter);
        }
    }
    return narrow;
}

JdwpError serve_ObjectReference_MonitorInfo(Command *command) {
    READ_OBJECT(OBJECT, id, object);
    TargetMonitor monitor = {0};
    ASK(object_monitor, id, &monitor);
    if (command_has_narrow_monitors(command)) {
        monitor = without_virtual_threads(command, &monitor);
    }
    jdwp_put_id(command->out, monitor.owner);
    jdwp_put_int(command->out, monitor.entry_count);
    command_put_ids(command, &monitor.waiters);
    return JDWP_OK;
}

static JdwpError set_pinned(Command *command, bool pinned) {
    JdwpId object = jdwp_read_id(&command->in);
    return command->control ? command->control->pin(&command->call, object, pinned) : JDWP_OK;
}

JdwpError serve_ObjectReference_DisableCollection(Command *command) {
    return set_pinned(command, true);
}

JdwpError serve_ObjectReference_EnableCollection(Command *command) {
    return set_pinned(command, false);
}

JdwpError serve_ObjectReference_IsCollected(Command *command) {
    JdwpId object = jdwp_read_id(&command->in);
    bool is_collected = object == JDWP_RELEASED_OBJECT;
    if (command->control && !is_collected) {
        TELL(is_collected, object, &is_collected);
    }
    jdwp_put_byte(command->out, is_collected);
    return JDWP_OK;
}

JdwpError serve_ObjectReference_ReferringObjects(Command *command) {
    READ_OBJECT(OBJECT, id, object);
    int32_t limit = jdwp_read_int(&command->in);
    if (limit < 0) {
        return JDWP_ERROR_ILLEGAL_ARGUMENT;
    }
    size_t most = limit ? (size_t)limit : INT32_MAX;
    HeapReferrers referrers = {0};
    JDWP_TRY(query_referrers(&command->call, id, most, true, &referrers));
    TargetValues distinct = {0};
    VECTOR_EACH (link, &referrers.objects) {
        VECTOR_PUSH_IN(command->call.arena, &distinct, link->object);
    }
    command_put_values(command, &distinct);
    return JDWP_OK;
}

JdwpError serve_StringReference_Value(Command *command) {
    if (names_released_object(command)) {
        jdwp_put_string(command->out, "<released: memory was short>");
        return JDWP_OK;
    }
    READ_OBJECT(STRING, id, object);
    JdwpBytes text = {0};
    ASK(read_string, id, &text);
    jdwp_put_bytes(command->out, text.bytes, text.length);
    return JDWP_OK;
}

JdwpError serve_ArrayReference_Length(Command *command) {
    READ_OBJECT(ARRAY, id, array);
    jdwp_put_int(command->out, array.length);
    return JDWP_OK;
}

typedef struct Region {
    JdwpId array;
    JdwpTag tag; /* of the element type */
    int32_t first;
    int32_t count;
} Region;

/* As on HotSpot, a length of -1 means the rest of the array, but only when reading. */
static JdwpError read_region(Command *command, bool is_read, Region *region) {
    READ_OBJECT(ARRAY, id, array);
    TargetClass type = {0};
    ASK(describe_class, array.class_id, &type);
    int32_t first = jdwp_read_int(&command->in);
    int32_t count = jdwp_read_int(&command->in);
    if (first < 0 || first >= LARGER(array.length, 1)) {
        return JDWP_ERROR_INVALID_INDEX;
    }
    count = is_read && count == -1 ? array.length - first : count;
    *region = (Region){id, type.signature[1], first, count};
    return region->count < 0 || region->count > array.length - first ? JDWP_ERROR_INVALID_LENGTH
                                                                     : JDWP_OK;
}

/* Elements pass through a small window, since a JdwpValue is up to 16 times their size. */
enum { WINDOW = 512 };

JdwpError serve_ArrayReference_GetValues(Command *command) {
    Region region;
    JDWP_TRY(read_region(command, true, &region));
    bool tagged = jdwp_tag_is_object(region.tag);
    if ((int64_t)region.count * (jdwp_tag_size(region.tag) + tagged) > INT32_MAX - WINDOW) {
        return JDWP_ERROR_OUT_OF_MEMORY; /* no packet can be that long */
    }
    jdwp_put_byte(command->out, region.tag);
    jdwp_put_int(command->out, region.count);
    for (int64_t done = 0; done < region.count; done += WINDOW) {
        JdwpValue values[WINDOW];
        int32_t count = (int32_t)SMALLER(region.count - done, WINDOW);
        ASK(read_elements, region.array, region.first + (int32_t)done, count, values);
        for (int32_t i = 0; i < count; i++) {
            (tagged ? jdwp_put_value : jdwp_put_untagged)(command->out, values[i]);
        }
    }
    return JDWP_OK;
}

JdwpError serve_ArrayReference_SetValues(Command *command) {
    Region region;
    JDWP_TRY(read_region(command, false, &region));
    if ((size_t)region.count * (size_t)jdwp_tag_size(region.tag) > jdwp_remaining(&command->in)) {
        return JDWP_ERROR_ILLEGAL_ARGUMENT;
    }
    for (int64_t done = 0; done < region.count; done += WINDOW) {
        JdwpValue values[WINDOW];
        int32_t count = (int32_t)SMALLER(region.count - done, WINDOW);
        for (int32_t i = 0; i < count; i++) {
            values[i] = jdwp_read_untagged(&command->in, region.tag);
        }
        TELL(write_elements, region.array, region.first + (int32_t)done, count, values);
    }
    return JDWP_OK;
}
