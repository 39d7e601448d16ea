#include "debugger/mirror/thread.h"

#include "debugger/mirror/debuggee.h"
#include "protocol/support/unicode.h"

const char *thread_name(Debuggee *debuggee, ObjectHandle thread) {
    JdwpReader reply = request_about(debuggee, JDWP_ThreadReference_Name, thread);
    return read_thread_name(&reply);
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
