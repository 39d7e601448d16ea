#include "debugger/mirror/debuggee.h"

enum { MOST_OBJECT_CLASSES_KEPT = 100000 };

Debuggee *debuggee_open(int socket, InputWaiter *await_input, void *context) {
    Debuggee *debuggee = allocate_zeroed(sizeof *debuggee);
    debuggee->client = jdwp_client_open(socket);
    debuggee->await_input = await_input;
    debuggee->wait_context = context;
    debuggee->note = "";
    jdwp_client_trace(debuggee->client, getenv("VDB_TRACE") ? stderr : NULL);
    return debuggee;
}

/* HotSpot 17 indexes a table by a vendor's command set as a negative number, and can crash. */
static bool names_vitro(JdwpReader version) {
    read_text(&version);      /* the description */
    jdwp_read_long(&version); /* the two numbers of the protocol's version */
    read_text(&version);      /* the Java version */
    return starts_with(read_text(&version), "Vitro");
}

/* Since Java 9, the protocol's major version is the JDK's release. */
static int release_of(JdwpReader version) {
    enum { HIGHEST_BELIEVED = 99 };
    read_text(&version);
    int release = jdwp_read_int(&version);
    return SMALLER(release, HIGHEST_BELIEVED);
}

void debuggee_greet(Debuggee *debuggee) {
    request_begin(debuggee, JDWP_VirtualMachine_Version);
    uint32_t version = request_post(debuggee);
    JdwpReader sizes = request_plain(debuggee, JDWP_VirtualMachine_IDSizes);
    do {
        if (jdwp_read_int(&sizes) != JDWP_ID_SIZE) {
            fail("This VM's ids are not %d bytes long, as vdb needs.", JDWP_ID_SIZE);
        }
    } while (jdwp_remaining(&sizes) > 0);
    JdwpReader about = reply_body(request_await(debuggee, version));
    debuggee->release = release_of(about);
    if (!names_vitro(about)) {
        return;
    }
    request_begin(debuggee, JDWP_Vitro_Hello);
    JdwpPacket hello = request_exchange(debuggee);
    debuggee->is_vitro = !hello.error && jdwp_read_int(&hello.body) == JDWP_VITRO_REVISION;
    if (debuggee->is_vitro) {
        debuggee->pid = jdwp_read_int(&hello.body);
        debuggee->is_dump = jdwp_read_byte(&hello.body);
        jdwp_read_byte(&hello.body); /* whether it has the whole heap */
        debuggee->throwing_thread = jdwp_read_id(&hello.body);
        debuggee->thrown = jdwp_read_value(&hello.body).bits;
        debuggee->note = jdwp_read_string(&hello.body, &debuggee->arena);
    }
}

void debuggee_close(Debuggee *debuggee) {
    debuggee_forget_stop(debuggee);
    jdwp_client_close(debuggee->client);
    buffer_free(&debuggee->body);
    table_free(&debuggee->classes);
    table_free(&debuggee->found_classes);
    table_free(&debuggee->object_classes);
    table_free(&debuggee->old_frames);
    VECTOR_FREE(&debuggee->kept);
    VECTOR_FREE(&debuggee->abandoned_calls);
    VECTOR_FREE(&debuggee->stack.frames);
    VECTOR_FREE(&debuggee->stack.cells);
    buffer_free(&debuggee->stack.cell_bytes);
    arena_release(&debuggee->arena);
    free(debuggee);
}

bool debuggee_is_dump(const Debuggee *debuggee) {
    return debuggee->is_dump;
}

void debuggee_require_vitro(const Debuggee *debuggee, const char *what) {
    if (!debuggee->is_vitro) {
        fail("%s needs Vitro; this VM speaks only standard JDWP.", what);
    }
}

void debuggee_forget_stop(Debuggee *debuggee) {
    debuggee->stack.thread = 0;
    VECTOR_FREE(&debuggee->loaded);
    requests_forget_answers(debuggee);
    if (debuggee->has_history) {
        table_free(&debuggee->found_classes); /* they may be yet to be loaded now */
    }
}

void debuggee_release_objects(Debuggee *debuggee) {
    while (debuggee->kept.count > 0) {
        jdwp_put_id(request_begin(debuggee, JDWP_ObjectReference_EnableCollection),
                    VECTOR_POP(&debuggee->kept));
        request_tell(debuggee);
    }
    if (debuggee->object_classes.count > MOST_OBJECT_CLASSES_KEPT) {
        table_free(&debuggee->object_classes);
    }
}

const char *read_text(JdwpReader *reply) {
    return jdwp_read_string(reply, scratch());
}

Datum read_datum(JdwpReader *reply) {
    return datum_from_wire(jdwp_read_value(reply));
}

ClassMirror *read_class(Debuggee *debuggee, JdwpReader *reply) {
    ClassKind kind = jdwp_read_byte(reply);
    return class_by_id(debuggee, kind, jdwp_read_id(reply));
}

/* A float lies in the low half of a Datum's union, as it does in a JdwpValue's bits. */
Datum datum_from_wire(JdwpValue value) {
    if (jdwp_tag_is_object(value.tag) || value.tag == JDWP_TAG_UNINITIALIZED) {
        return datum_object(value.bits);
    }
    Type type = value.tag == JDWP_TAG_RETURN_ADDRESS ? TYPE_INT : type_of_letter((char)value.tag);
    return datum_integer(type ? type : TYPE_VOID, (int64_t)value.bits);
}

JdwpValue datum_to_wire(Datum value) {
    JdwpTag tag = value.type == TYPE_REFERENCE ? JDWP_TAG_OBJECT : type_info[value.type].letter;
    return (JdwpValue){tag, value.type == TYPE_FLOAT ? (uint32_t)value.object : value.object};
}

CodeLocation location_from_wire(Debuggee *debuggee, JdwpLocation location) {
    if (!location.class_id) {
        return (CodeLocation){0};
    }
    ClassMirror *class = class_by_id(debuggee, (ClassKind)location.type_tag, location.class_id);
    bool is_in_code = location.offset >= 0 && location.offset < UINT16_MAX;
    return (CodeLocation){method_by_id(class, location.method), is_in_code ? location.offset : -1};
}

JdwpLocation location_to_wire(CodeLocation location) {
    const ClassMirror *class = location.method->owner;
    return (JdwpLocation){(JdwpTypeTag) class->kind, class->id, location.method->id, location.bci};
}
