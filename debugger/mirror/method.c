#include "debugger/mirror/method.h"

#include "debugger/mirror/debuggee.h"
#include "debugger/mirror/details.h"
#include "debugger/mirror/names.h"

MethodMirror *method_new(Arena *arena, ClassMirror *owner, const char *name,
                         const char *descriptor) {
    MethodMirror *method = ARENA_NEW(arena, MethodMirror);
    *method = (MethodMirror){.owner = owner, .name = name, .generic = ""};
    method->descriptor = checked_method_descriptor(descriptor);
    method->details = ARENA_NEW(arena, MethodDetails);
    return method;
}

/* The VM frees the code once no frame runs it, so all of it is fetched at once. */
static void fetch_all(MethodMirror *method) {
    method_code(method);
    method_runs(method);
    method_variables(method);
    method_layout(method);
}

/* Vitro gives replaced code an id of its own. NULL if this is none. */
static MethodMirror *old_method_by_id(ClassMirror *owner, uint64_t id) {
    VECTOR_EACH (method, &owner->details->old_methods) {
        if ((*method)->id == id) {
            return *method;
        }
    }
    request_begin_method(&(MethodMirror){.owner = owner, .id = id}, JDWP_VitroCode_OldMethod);
    JdwpPacket reply = request_exchange(owner->debuggee);
    if (reply.error) {
        return NULL;
    }
    Arena *arena = &owner->debuggee->arena;
    const char *name = jdwp_read_string(&reply.body, arena);
    MethodMirror *method = method_new(arena, owner, name, jdwp_read_string(&reply.body, arena));
    method->id = id;
    method->generic = jdwp_read_string(&reply.body, arena);
    method->modifiers = (uint16_t)jdwp_read_int(&reply.body);
    ConstantPool *pool = ARENA_NEW(arena, ConstantPool);
    pool_read(arena, pool, &reply.body);
    method->details->old_pool = pool;
    method->details->is_obsolete = true;
    fetch_all(method);
    VECTOR_PUSH_IN(arena, &owner->details->old_methods, method);
    return method;
}

MethodMirror *method_by_id(ClassMirror *owner, uint64_t id) {
    MethodList methods = class_methods(owner);
    VECTOR_EACH (method, &methods) {
        if ((*method)->id == id) {
            return *method;
        }
    }
    MethodMirror *old = id && owner->debuggee->is_vitro ? old_method_by_id(owner, id) : NULL;
    if (old) {
        return old;
    }
    /* A frame may still run code that a hot swap has replaced, of which JDWP tells nothing. */
    MethodMirror *obsolete = method_new(&owner->debuggee->arena, owner, "<obsolete>", "()V");
    obsolete->id = id;
    obsolete->modifiers = ACC_STATIC;
    obsolete->details->known = ~0U;
    obsolete->details->is_obsolete = true;
    return obsolete;
}

bool method_is_obsolete(const MethodMirror *method) {
    return method->details->is_obsolete;
}

bool same_method(const MethodMirror *a, const MethodMirror *b) {
    return a == b || (a && b && a->owner == b->owner && same_text(a->name, b->name) &&
                      same_text(a->descriptor, b->descriptor));
}

static bool has_line(LineList lines, int32_t line) {
    VECTOR_EACH (entry, &lines) {
        if (entry->line == line) {
            return true;
        }
    }
    return false;
}

/* An agent that instruments a method keeps its lines. One that loads an edited class does not. */
bool method_matches_source(MethodMirror *method) {
    if (!method_is_obsolete(method)) {
        return true;
    }
    MethodMirror *successor =
        method->owner->details->was_edited
            ? NULL
            : class_find_method(method->owner, method->name, method->descriptor);
    LineList lines = method_lines(method);
    VECTOR_EACH (entry, &lines) {
        if (!successor || !has_line(method_lines(successor), entry->line)) {
            return false;
        }
    }
    return successor != NULL;
}

MethodMirror *method_keepsake(MethodMirror *method) {
    if (method_is_obsolete(method)) {
        return method;
    }
    fetch_all(method);
    Arena *arena = &method->owner->debuggee->arena;
    MethodMirror *kept = arena_copy(arena, method, sizeof *method);
    kept->details = arena_copy(arena, method->details, sizeof *method->details);
    kept->details->known = ~0U;
    kept->details->old_pool = arena_copy(arena, class_pool(method->owner), sizeof(ConstantPool));
    kept->details->is_obsolete = true;
    return kept;
}

const ConstantPool *method_pool(const MethodMirror *method) {
    return method->details->old_pool ? method->details->old_pool : class_pool(method->owner);
}

const char *method_title(const MethodMirror *method) {
    return scratch_format("%s.%s%s", method->owner->name, method->name,
                          parameters_text(method->descriptor));
}

unsigned method_argument_slots(const MethodMirror *method) {
    return descriptor_argument_slots(method->descriptor) + !method_is_static(method);
}

/* True if `part` is not known yet and the class file has it; `reply` is then the VM's answer. */
static bool fetch(MethodMirror *method, unsigned part, JdwpCommand command, JdwpReader *reply) {
    if ((method->details->known & part) || !method_has_code(method)) {
        return false;
    }
    Debuggee *debuggee = method->owner->debuggee;
    request_begin_method(method, command);
    JdwpPacket packet = request_exchange(debuggee);
    bool present = packet.error != JDWP_ERROR_ABSENT_INFORMATION;
    if (present) {
        *reply = reply_body(packet);
    }
    method->details->known |= part;
    return present;
}

static Arena *arena_of(const MethodMirror *method) {
    return &method->owner->debuggee->arena;
}

MethodCode method_code(MethodMirror *method) {
    JdwpReader reply;
    if (fetch(method, KNOWN_CODE, JDWP_Method_Bytecodes, &reply)) {
        JdwpBytes code = jdwp_read_bytes(&reply);
        method->details->code =
            (MethodCode){arena_copy(arena_of(method), code.bytes, code.length), code.length};
    }
    return method->details->code;
}

const MethodLayout *method_layout(MethodMirror *method) {
    const Debuggee *debuggee = method->owner->debuggee;
    JdwpReader reply;
    if (debuggee && debuggee->is_vitro &&
        fetch(method, KNOWN_LAYOUT, JDWP_VitroCode_MethodInfo, &reply)) {
        MethodLayout *layout = method->details->layout = ARENA_NEW(arena_of(method), MethodLayout);
        layout->max_stack = jdwp_read_int(&reply);
        layout->max_locals = jdwp_read_int(&reply);
        jdwp_read_byte(&reply); /* the tier, which changes */
        for (size_t count = jdwp_read_count(&reply); count > 0; count--) {
            ExceptionHandler handler = {.start = jdwp_read_int(&reply)};
            handler.end = jdwp_read_int(&reply);
            handler.target = jdwp_read_int(&reply);
            handler.class_index = jdwp_read_int(&reply);
            VECTOR_PUSH_IN(arena_of(method), &layout->handlers, handler);
        }
    }
    return method->details->layout;
}

/* Entries for one offset keep their order. Tables are nearly always sorted already. */
void lines_sort(LineList *lines) {
    for (size_t next = 1; next < lines->count; next++) {
        LineEntry entry = lines->items[next];
        size_t i = next;
        for (; i > 0 && lines->items[i - 1].bci > entry.bci; i--) {
            lines->items[i] = lines->items[i - 1];
        }
        lines->items[i] = entry;
    }
}

static void read_lines(MethodMirror *method, JdwpReader reply) {
    jdwp_read_long(&reply); /* the first and last offsets */
    jdwp_read_long(&reply);
    for (size_t count = jdwp_read_count(&reply); count > 0; count--) {
        LineEntry entry = {.bci = jdwp_read_long(&reply)};
        entry.line = jdwp_read_int(&reply);
        VECTOR_PUSH_IN(arena_of(method), &method->details->lines, entry);
    }
    lines_sort(&method->details->lines);
}

void methods_fetch_lines(MethodList methods) {
    uint32_t *tickets = SCRATCH_ARRAY(uint32_t, methods.count);
    for (size_t i = 0; i < methods.count; i++) {
        MethodMirror *method = methods.items[i];
        if (!(method->details->known & KNOWN_LINES) && method_has_code(method)) {
            request_begin_method(method, JDWP_Method_LineTable);
            tickets[i] = request_post(method->owner->debuggee);
        }
    }
    for (size_t i = 0; i < methods.count; i++) {
        MethodMirror *method = methods.items[i];
        if (tickets[i]) {
            JdwpPacket reply = request_await(method->owner->debuggee, tickets[i]);
            read_lines(method, reply.error ? (JdwpReader){0} : reply.body);
        }
        method->details->known |= KNOWN_LINES;
    }
}

LineList method_lines(MethodMirror *method) {
    if (!(method->details->known & KNOWN_LINES)) {
        methods_fetch_lines((MethodList){.items = &method, .count = 1});
    }
    return method->details->lines;
}

VariableList method_variables(MethodMirror *method) {
    JdwpReader reply;
    if (fetch(method, KNOWN_VARIABLES, JDWP_Method_VariableTableWithGeneric, &reply)) {
        Arena *arena = arena_of(method);
        jdwp_read_int(&reply); /* the number of argument slots */
        for (size_t count = jdwp_read_count(&reply); count > 0; count--) {
            LocalVariable variable = {.start = jdwp_read_long(&reply)};
            variable.name = jdwp_read_string(&reply, arena);
            variable.descriptor = checked_field_descriptor(jdwp_read_string(&reply, arena));
            variable.generic = jdwp_read_string(&reply, arena);
            variable.length = jdwp_read_int(&reply);
            variable.slot = jdwp_read_int(&reply);
            VECTOR_PUSH_IN(arena, &method->details->variables, variable);
        }
    }
    return method->details->variables;
}
