#include "debugger/mirror/thread.h"

#include "debugger/mirror/debuggee.h"
#include "protocol/support/unicode.h"

bool debuggee_has_virtual_threads(const Debuggee *debuggee) {
    enum { FIRST_RELEASE = 19 };
    return debuggee->release >= FIRST_RELEASE;
}

bool thread_is_virtual(Debuggee *debuggee, ObjectHandle thread) {
    if (!debuggee_has_virtual_threads(debuggee)) {
        return false;
    }
    JdwpReader reply = request_about(debuggee, JDWP_ThreadReference_IsVirtual, thread);
    return jdwp_read_byte(&reply);
}

bool thread_is_alive(Debuggee *debuggee, ObjectHandle thread) {
    int32_t status;
    return TRY(status = thread_status(debuggee, thread)) && status > JDWP_THREAD_ZOMBIE;
}

const char *thread_name(Debuggee *debuggee, ObjectHandle thread) {
    JdwpReader reply = request_about(debuggee, JDWP_ThreadReference_Name, thread);
    const char *name = read_thread_name(&reply);
    int64_t serial;
    return !*name && thread_is_virtual(debuggee, thread) &&
                   TRY(serial = object_read_named(debuggee, thread, "tid").integer)
               ? scratch_format(UNNAMED_VIRTUAL_THREAD, (long long)serial)
               : name;
}

const char *read_thread_name(JdwpReader *reply) {
    JdwpBytes name = jdwp_read_bytes(reply);
    Buffer *text = scratch_buffer();
    utf8_convert(text, name.bytes, name.length, UTF8_MODIFIED); /* it may hold NUL */
    return buffer_text(text);
}

int32_t thread_status(Debuggee *debuggee, ObjectHandle thread) {
    JdwpReader reply = request_about(debuggee, JDWP_ThreadReference_Status, thread);
    return jdwp_read_int(&reply);
}

const FieldMirror *thread_field(Debuggee *debuggee, const char *name) {
    ClassMirror *class = class_find(debuggee, "Ljava/lang/Thread;", NULL);
    return class ? class_find_field(class, name) : NULL;
}

void thread_tell(Debuggee *debuggee, JdwpCommand command, ObjectHandle thread) {
    jdwp_put_id(request_begin(debuggee, command), thread);
    request_tell(debuggee);
}

void threads_ask_ahead(Debuggee *debuggee, ThreadList threads, JdwpCommand command) {
    VECTOR_EACH (thread, &threads) {
        request_about_ahead(debuggee, command, *thread);
    }
}

void threads_dispose(Debuggee *debuggee, ThreadList threads) {
    enum { AT_ONCE = 50000 }; /* well within the limit of a packet */
    for (size_t first = 0; first < threads.count; first += AT_ONCE) {
        size_t count = SMALLER(threads.count - first, AT_ONCE);
        Buffer *body = request_begin(debuggee, JDWP_VirtualMachine_DisposeObjects);
        jdwp_put_int(body, (int32_t)count);
        for (size_t i = first; i < first + count; i++) {
            jdwp_put_id(body, threads.items[i]);
            jdwp_put_int(body, 1);
        }
        request_tell(debuggee);
    }
}
