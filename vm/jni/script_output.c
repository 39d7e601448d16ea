#include "vm/jni/script_output.h"

#include <dlfcn.h>
#include <libdeflate.h>
#include <stdio.h>
#include <unistd.h>

#include "vm/host/mutex.h"
#include "vm/jni/child_output.h"
#include "vm/jni/script.h"
#include "vm/link/hooks.h"
#include "vm/outside/events.h"
#include "vm/threads/frame.h"

static OutputStream read_stream(int64_t number) {
    if (number != STANDARD_OUTPUT && number != STANDARD_ERROR) {
        replay_diverge("the recording writes to a stream that is no standard one");
    }
    return (OutputStream)number;
}

/* ---- Java's arrays. A checksum keeps a replay from printing what the program did not. ---- */

static Bytes part_of(jbyteArray reference, int64_t start, int64_t count) {
    const Object *array = jni_object(reference);
    bool fits = array && start >= 0 && count > 0 && count <= array_length(array) - start;
    return fits ? (Bytes){ELEMENTS(uint8_t, array) + start, (uint32_t)count} : (Bytes){0};
}

static int64_t checksum(Bytes bytes) {
    return (uint16_t)libdeflate_crc32(0, bytes.data, bytes.length);
}

void script_output_array(Thread *thread, OutputStream stream, jbyteArray array, int32_t start,
                         int32_t count) {
    Bytes bytes = part_of(array, start, count);
    if (bytes.data && is_in_replay()) {
        output_write(stream, bytes);
    } else if (bytes.data) {
        SCRIPT(thread, print_array, (int64_t)stream, array, (int64_t)start, (int64_t)count,
               checksum(bytes));
    }
}

PERFORM(print_array) {
    Bytes bytes = part_of(ARGUMENT(1), arguments[2].j, arguments[3].j);
    if (!bytes.data || checksum(bytes) != arguments[4].j) {
        replay_diverge("the program prints something else than it did");
    }
    output_write(read_stream(arguments[0].j), bytes);
    return (Value){0};
}

/* ---- Bytes from outside. Their writer has no turn, so they wait here for one who has. ---- */

typedef struct Write {
    OutputStream stream;
    Buffer bytes;
} Write;

static VECTOR(Write) waiting;
static _Atomic bool is_any_waiting;
static Mutex waiting_lock = MUTEX(NATIVE_OUTPUT);

void script_output_add(OutputStream stream, Bytes bytes) {
    mutex_lock(&waiting_lock);
    if (!waiting.count || VECTOR_LAST(&waiting).stream != stream) {
        VECTOR_PUSH(&waiting, (Write){stream});
    }
    buffer_append(&VECTOR_LAST(&waiting).bytes, bytes.data, bytes.length);
    is_any_waiting = true;
    mutex_unlock(&waiting_lock);
}

static void record_waiting(void) {
    mutex_lock(&waiting_lock);
    __typeof__(waiting) writes = waiting;
    waiting = (__typeof__(waiting)){0};
    is_any_waiting = false;
    mutex_unlock(&waiting_lock);
    VECTOR_EACH (write, &writes) {
        record_begin(EVENT_OUTPUT);
        record_number(write->stream);
        record_bytes(write->bytes.bytes, write->bytes.length);
        record_end();
        buffer_free(&write->bytes);
    }
    VECTOR_FREE(&writes);
}

/* The event is over before a listener hears of it, as the listener may stop or fork. */
static void replay_write(void) {
    AUTO_BUFFER Buffer copy = {0};
    replay_begin(EVENT_OUTPUT);
    OutputStream stream = read_stream((int64_t)replay_number());
    size_t size;
    const void *bytes = replay_bytes(&size);
    buffer_append(&copy, bytes, size);
    replay_end();
    output_write(stream, (Bytes){(const uint8_t *)copy.bytes, (uint32_t)size});
}

void script_output_catch_up(void) {
    if (is_any_waiting && is_recording()) {
        record_waiting();
    }
    while (is_replaying() && replay_next_is(EVENT_OUTPUT)) {
        replay_write();
    }
}

void script_output_add_parts(OutputStream stream, const struct iovec *parts, int64_t total) {
    for (int64_t left = total; left > 0; parts++) {
        uint32_t count = (uint32_t)SMALLER((int64_t)parts->iov_len, left);
        script_output_add(stream, (Bytes){parts->iov_base, count});
        left -= count;
    }
}

/* ---- What the program's own libraries call in place of the C library's functions ---- */

static ssize_t note_written(int descriptor, const struct iovec *parts, ssize_t written) {
    if (descriptor == STANDARD_OUTPUT || descriptor == STANDARD_ERROR) {
        script_output_add_parts((OutputStream)descriptor, parts, written);
    }
    return written;
}

static ssize_t recorded_write(int descriptor, void *bytes, size_t size) {
    return note_written(descriptor, &(struct iovec){bytes, size}, write(descriptor, bytes, size));
}

static ssize_t recorded_writev(int descriptor, const struct iovec *parts, int count) {
    return note_written(descriptor, parts, writev(descriptor, parts, count));
}

/* Libraries such as JNA and JNR find every function this way. The last call must stay a jump, since
   dlsym searches by who calls it. */
static void *recorded_dlsym(void *library, const char *name) {
    void *replacement = script_output_replacement(name);
    if (replacement && library != RTLD_NEXT && dlsym(library, name)) {
        return replacement;
    }
    return dlsym(library, name);
}

void *script_output_replacement(const char *name) {
    return same_text(name, "write")    ? (void *)recorded_write
           : same_text(name, "writev") ? (void *)recorded_writev
           : same_text(name, "dlsym")  ? (void *)recorded_dlsym
                                       : NULL;
}

/* ---- C's streams ---- */

static _Atomic bool is_finishing;

/* What the VM itself prints is not the program's: a replay prints its own. */
static bool is_in_native_code(const Thread *thread) {
    const Frame *top = thread ? thread->frame : NULL;
    return !thread || thread->place == THREAD_NATIVE || thread->critical_depth ||
           (top && top->kind == FRAME_NATIVE && top->method->builtin == foreign_downcall);
}

static ssize_t write_stream(void *cookie, const char *text, size_t size) {
    OutputStream stream = (OutputStream)(uintptr_t)cookie;
    Bytes bytes = {(const uint8_t *)text, (uint32_t)SMALLER(size, GIB)};
    output_print(stream, bytes);
    if (is_in_native_code(current_thread) || is_finishing) {
        script_output_add(stream, bytes);
    }
    return bytes.length;
}

/* glibc lets a program assign to stdout and stderr. Libraries ask them for their descriptors. */
static void replace(FILE **file, OutputStream stream, int buffering) {
    FILE *tee = fopencookie((void *)stream, "w", (cookie_io_functions_t){.write = write_stream});
    if (tee) {
        fflush(*file);
        setvbuf(tee, NULL, buffering, BUFSIZ);
        tee->_fileno = (int)stream;
        *file = tee;
    }
}

/* Native code often says why before it calls exit. So may a child that it has forked. */
static void finish_at_exit(UNUSED int status, void *recorder) {
    Thread *thread = current_thread;
    if (getpid() == (intptr_t)recorder && thread && thread->place == THREAD_NATIVE &&
        script_is_open(thread)) {
        gate_open(thread);
        script_output_finish();
        gate_close(&thread);
    }
}

void script_output_capture(void) {
    if (is_recording()) {
        on_exit(finish_at_exit, (void *)(intptr_t)getpid());
        replace(&stdout, STANDARD_OUTPUT, isatty(STDOUT_FILENO) ? _IOLBF : _IOFBF);
        replace(&stderr, STANDARD_ERROR, _IONBF);
    }
}

void script_output_finish(void) {
    if (is_recording()) {
        child_output_finish();
        is_finishing = true;
        fflush(stdout);
        is_finishing = false;
    }
    script_output_catch_up();
}
