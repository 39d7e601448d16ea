#include "vm/jni/script_effects.h"

#include <sys/stat.h>
#include <unistd.h>

#include "vm/jni/child_output.h"
#include "vm/jni/script.h"
#include "vm/jni/script_output.h"
#include "vm/library/fields.h"
#include "vm/link/loader.h"
#include "vm/outside/raw_memory.h"
#include "vm/runtime/strings.h"

/* ---- Standard output and error ---- */

/* A descriptor that was opened by a standard stream's name -> the stream. */
static Table reopened;

static void note_opened(const char *path, int64_t descriptor) {
    bool is_output = same_text(path, "/dev/stdout") || same_text(path, "/dev/fd/1");
    bool is_error = same_text(path, "/dev/stderr") || same_text(path, "/dev/fd/2");
    if (descriptor > 0 && (is_output || is_error)) {
        table_put(&reopened, descriptor,
                  (void *)(uintptr_t)(is_output ? STANDARD_OUTPUT : STANDARD_ERROR));
    }
}

/* FileOutputStream.open0(name, append) */
static void note_stream_opened(Thread *thread, const Value *arguments, UNUSED Value result) {
    if (!thread->exception) {
        AUTO_FREE char *path = string_text(*arguments[1].handle);
        note_opened(path, file_descriptor_number(output_stream_descriptor(*arguments[0].handle)));
    }
}

/* UnixNativeDispatcher.open0(address of the name, flags, mode) */
static void note_channel_opened(Thread *thread, const Value *arguments, Value result) {
    if (!thread->exception) {
        note_opened(raw_pointer(arguments[1].j), result.i);
    }
}

/* Its number may have been closed and used again. */
static bool is_still_open(int descriptor, OutputStream stream) {
    struct stat one;
    struct stat other;
    return fstat(descriptor, &one) == 0 && fstat((int)stream, &other) == 0 &&
           one.st_dev == other.st_dev && one.st_ino == other.st_ino;
}

/* 0 for any other file. */
static OutputStream stream_of(const Object *descriptor) {
    int32_t number = descriptor ? file_descriptor_number(descriptor) : -1;
    if (number == STANDARD_OUTPUT || number == STANDARD_ERROR) {
        return (OutputStream)number;
    }
    OutputStream stream = number > 0 ? (OutputStream)(uintptr_t)table_get(&reopened, number) : 0;
    return stream && is_still_open(number, stream) ? stream : 0;
}

static OutputStream stream_of_receiver(const Value *arguments) {
    OutputStream stream = stream_of(output_stream_descriptor(*arguments[0].handle));
    if (stream && is_recording()) {
        child_output_drain();
    }
    return stream;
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
    if (stream && !thread->exception) {
        script_output_add_parts(stream, raw_pointer(arguments[2].j), written.j);
    }
}

/* transferTo0(source, position, count, target...), which the kernel copies by itself. */
static void note_transfer(Thread *thread, const Value *arguments, Value written) {
    OutputStream stream = thread->exception ? 0 : stream_of(handle_get(arguments[4].handle));
    uint8_t bytes[16 * KIB];
    for (int64_t done = 0, count; stream && done < written.j; done += count) {
        count =
            pread(file_descriptor_number(*arguments[1].handle), bytes,
                  (size_t)SMALLER(written.j - done, (int64_t)sizeof bytes), arguments[2].j + done);
        if (count <= 0) {
            return;
        }
        script_output_add(stream, (Bytes){bytes, (uint32_t)count});
    }
}

/* ProcessImpl.forkAndExec has the child's three descriptors in an array. The native overwrites
   them, or else throws, so the program never sees these. */
static void relay_child(UNUSED Thread *thread, const Value *arguments) {
    enum { DESCRIPTORS = 9 };
    int32_t *descriptors = ELEMENTS(int32_t, *arguments[DESCRIPTORS].handle);
    for (int i = STDOUT_FILENO; i <= STDERR_FILENO; i++) {
        if (descriptors[i] == STANDARD_OUTPUT || descriptors[i] == STANDARD_ERROR) {
            descriptors[i] = child_output_descriptor((OutputStream)descriptors[i]);
        }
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
    {"sun/nio/ch/FileChannelImpl", "transferTo0", .after = note_transfer},
    {"sun/nio/ch/FileDispatcherImpl", "transferTo0", .after = note_transfer},
    {"java/io/FileOutputStream", "open0", .after = note_stream_opened},
    {"sun/nio/fs/UnixNativeDispatcher", "open0", .after = note_channel_opened},
    {"java/lang/ProcessImpl", "forkAndExec", relay_child},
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
