#include "vm/jni/script_effects.h"

#include <sys/uio.h>

#include "vm/jni/script.h"
#include "vm/jni/script_output.h"
#include "vm/library/fields.h"
#include "vm/link/loader.h"
#include "vm/outside/raw_memory.h"

/* ---- Standard output and error ---- */

/* 0 for any other file. */
static OutputStream stream_of(const Object *descriptor) {
    int32_t number = descriptor ? file_descriptor_number(descriptor) : -1;
    return number == STANDARD_OUTPUT || number == STANDARD_ERROR ? (OutputStream)number : 0;
}

static OutputStream stream_of_receiver(const Value *arguments) {
    return stream_of(output_stream_descriptor(*arguments[0].handle));
}

/* FileOutputStream.write(int, append) */
static void note_byte(UNUSED Thread *thread, const Value *arguments) {
    OutputStream stream = stream_of_receiver(arguments);
    Bytes byte = {&(uint8_t){(uint8_t)arguments[1].i}, 1};
    if (stream) {
        (is_recording() ? script_output_add : output_write)(stream, byte);
    }
}

/* FileOutputStream.writeBytes(bytes, start, count, append) */
static void note_array(Thread *thread, const Value *arguments) {
    OutputStream stream = stream_of_receiver(arguments);
    if (stream) {
        script_output_array(thread, stream, (jbyteArray)arguments[1].handle, arguments[2].i,
                            arguments[3].i);
    }
}

/* A channel's write0(descriptor, address, count), which returns how much it wrote. */
static void note_buffer(UNUSED Thread *thread, const Value *arguments, Value written) {
    OutputStream stream = stream_of(handle_get(arguments[1].handle));
    if (stream && !thread->exception && written.i > 0) {
        script_output_add(stream, (Bytes){raw_pointer(arguments[2].j), (uint32_t)written.i});
    }
}

/* writev0(descriptor, address of the iovecs, their count) */
static void note_buffers(UNUSED Thread *thread, const Value *arguments, Value written) {
    OutputStream stream = stream_of(handle_get(arguments[1].handle));
    const struct iovec *part = raw_pointer(arguments[2].j);
    for (int64_t left = stream && !thread->exception ? written.j : 0; left > 0; part++) {
        uint32_t count = (uint32_t)SMALLER((int64_t)part->iov_len, left);
        script_output_add(stream, (Bytes){part->iov_base, count});
        left -= count;
    }
}

/* ---- Inflater and Deflater ---- */

static void trust_pinning(Thread *thread, UNUSED const Value *arguments) {
    script_trust_pinning(thread);
}

/* `output` is the array, its start and its room. The result has the count of bytes written in bits
   31 to 61; with an exception they may be any. */
static void note_output(Thread *thread, const Value *output, Value result) {
    size_t count = thread->exception ? (size_t)output[2].i : (size_t)(result.j >> 31 & INT32_MAX);
    if (count) {
        SCRIPT(thread, write_array, output[0].handle, (int64_t)output[1].i,
               ELEMENTS(uint8_t, *output[0].handle) + output[1].i, count);
    }
}

/* (stream, input array, start, count, output...) */
static void note_output_of_array(Thread *thread, const Value *arguments, Value result) {
    note_output(thread, &arguments[5], result);
}

/* (stream, input address, count, output...) */
static void note_output_of_buffer(Thread *thread, const Value *arguments, Value result) {
    note_output(thread, &arguments[4], result);
}

/* ---- The table ---- */

static void do_nothing(UNUSED Thread *thread, UNUSED const Value *arguments) {
}

#define INFLATER "java/util/zip/Inflater"
#define DEFLATER "java/util/zip/Deflater"

/* A NULL class is any of the library's. */
static const NativeEffects rows[] = {
    {"java/io/FileOutputStream", "write", note_byte, .instead = note_byte},
    {"java/io/FileOutputStream", "writeBytes", note_array, .instead = note_array},
    {"sun/nio/ch/FileDispatcherImpl", "write0", .after = note_buffer},
    {"sun/nio/ch/FileDispatcherImpl", "writev0", .after = note_buffers},
    {"sun/nio/ch/UnixFileDispatcherImpl", "write0", .after = note_buffer},
    {"sun/nio/ch/UnixFileDispatcherImpl", "writev0", .after = note_buffers},
    {INFLATER, "inflateBytesBytes", trust_pinning, note_output_of_array},
    {INFLATER, "inflateBufferBytes", trust_pinning, note_output_of_buffer},
    {INFLATER, "inflateBytesBuffer", trust_pinning},
    {DEFLATER, "deflateBytesBytes", trust_pinning, note_output_of_array},
    {DEFLATER, "deflateBufferBytes", trust_pinning, note_output_of_buffer},
    {DEFLATER, "deflateBytesBuffer", trust_pinning},
    /* So that a debugger's call may initialise a class. */
    {NULL, "registerNatives", .instead = do_nothing},
    {NULL, "initIDs", .instead = do_nothing},
    {NULL, "initNative", .instead = do_nothing},
};

const NativeEffects *script_effects_of(const Method *method) {
    static const NativeEffects none;
    for (size_t i = 0; method->holder->loader == &boot_loader && i < COUNT_OF(rows); i++) {
        if (same_text(rows[i].name, method->name->text) &&
            (!rows[i].class_name || same_text(rows[i].class_name, method->holder->name->text))) {
            return &rows[i];
        }
    }
    return &none;
}
