/* Vitro tells these waits. On another VM, and in an older dump, they are inferred: a thread waits
   if it stands at an instruction that initialises a class, and another has begun to do just that.
 */
#include "debugger/mirror/class_waits.h"

#include "debugger/mirror/debuggee.h"
#include "debugger/mirror/flow.h"
#include "debugger/mirror/outline.h"
#include "debugger/mirror/pool.h"
#include "protocol/support/unicode.h"

typedef struct Initialization {
    ClassMirror *class;
    ObjectHandle thread;
} Initialization;

typedef VECTOR(Initialization) Initializations;

static void note(ThreadWait *wait, ClassMirror *class, ObjectHandle initializer) {
    wait->kind = WAIT_CLASS;
    wait->class = class;
    SCRATCH_PUSH(&wait->blockers, (Blocker){initializer, ROLE_RUNNER});
}

static void ask_vitro(Debuggee *debuggee, ThreadWait *wait) {
    JdwpReader reply = request_about(debuggee, JDWP_Vitro_AwaitedClass, wait->thread);
    JdwpId class = jdwp_read_id(&reply);
    if (class) {
        note(wait, class_by_id(debuggee, 0, class), jdwp_read_id(&reply));
    }
}

/* Zero unless the entry is a reference to a member. */
static uint32_t member_class_index(const ConstantPool *pool, uint32_t index) {
    ConstantTag tag = index < pool->count ? pool->entries[index].tag : 0;
    return tag == CONSTANT_FIELD || tag == CONSTANT_METHOD || tag == CONSTANT_INTERFACE_METHOD
               ? read_big_endian_16(pool->entries[index].bytes)
               : 0;
}

/* The class that the frame's next instruction names, if it is one that initialises; or NULL. */
static ClassMirror *class_of_instruction(const StackFrame *frame) {
    MethodMirror *method = frame->location.method;
    Bytecode next = instruction_at(method, frame->location.bci);
    bool is_member = next.opcode == OP_GETSTATIC || next.opcode == OP_PUTSTATIC ||
                     next.opcode == OP_INVOKESTATIC;
    if (!is_member && next.opcode != OP_NEW) {
        return NULL;
    }
    const ConstantPool *pool = method_pool(method);
    uint32_t index = is_member ? member_class_index(pool, next.index) : next.index;
    return class_find(frame->debuggee, pool_class_descriptor(pool, index), method->owner);
}

/* A native frame does not show its arguments, so they are read from the Java method that passes
   them on: Class.forName's name, or the class of Unsafe.ensureClassInitialized. */
static ClassMirror *class_of_native_call(const StackFrame *frame) {
    Debuggee *debuggee = frame->debuggee;
    const char *native = frame->location.method->name;
    bool is_by_name = same_text(native, "forName0");
    if (!is_by_name && !same_text(native, "ensureClassInitialized0")) {
        return NULL;
    }
    StackFrame caller = thread_frame(debuggee, frame->thread, 1);
    if (!is_by_name) {
        return class_reflected_by(debuggee, frame_read(&caller, 1, TYPE_REFERENCE).object);
    }
    JavaText name =
        string_read(debuggee, frame_read(&caller, 0, TYPE_REFERENCE).object, UINT16_MAX, NULL);
    Buffer *text = scratch_buffer();
    utf8_encode(text, name.units, name.count, UTF8_MODIFIED);
    ClassList classes = classes_by_descriptor(
        debuggee, scratch_format("L%s;", with_replaced(buffer_text(text), '.', '/')));
    return classes.count == 1 ? classes.items[0] : NULL;
}

/* The class that has to be initialised before the thread can go on; or NULL. */
static ClassMirror *class_needed_by(Debuggee *debuggee, ObjectHandle thread) {
    StackFrame top = thread_frame(debuggee, thread, 0);
    ClassMirror *class =
        top.location.bci < 0 ? class_of_native_call(&top) : class_of_instruction(&top);
    bool is_settled = !class || class_status(class) & (JDWP_CLASS_INITIALIZED | JDWP_CLASS_ERROR);
    return is_settled ? NULL : class;
}

static void add_initializations(Debuggee *debuggee, ObjectHandle thread, Initializations *found) {
    StackOutline stack = thread_outline(debuggee, thread, 0, thread_depth(debuggee, thread));
    VECTOR_EACH (site, &stack.sites) {
        if (same_text(site->method->name, "<clinit>")) {
            SCRATCH_PUSH(found, (Initialization){site->method->owner, thread});
        }
    }
}

/* The static initialiser of the class, or else of its nearest superclass, that is running. */
static const Initialization *nearest(Initializations running, ClassMirror *class) {
    for (; class; class = class_super(class)) {
        VECTOR_EACH (each, &running) {
            if (each->class == class) {
                return each;
            }
        }
    }
    return NULL;
}

/* A thread that has begun with a class has no frame to show for it while it waits for the
   superclass. If the superclass's own initialiser then needs that class, the two are stuck. */
static void infer(ThreadWait *waits, ClassMirror **needs, size_t count, size_t index,
                  Initializations running) {
    ThreadWait *wait = &waits[index];
    const Initialization *obstacle = nearest(running, needs[index]);
    if (obstacle && obstacle->thread != wait->thread) {
        note(wait, obstacle->class, obstacle->thread);
    }
    for (size_t i = 0; obstacle && obstacle->class != needs[index] && i < count; i++) {
        if (!wait->kind && i != index && needs[i] == needs[index]) {
            note(wait, needs[index], waits[i].thread);
        }
    }
    wait->is_inferred = wait->kind == WAIT_CLASS;
}

static void infer_all(Debuggee *debuggee, ThreadWait *waits, size_t count) {
    ClassMirror **needs = SCRATCH_ARRAY(ClassMirror *, count + 1);
    bool any = false;
    for (size_t i = 0; i < count; i++) {
        if (!waits[i].kind) {
            TRY(needs[i] = class_needed_by(debuggee, waits[i].thread));
        }
        any |= needs[i] != NULL;
    }
    Initializations running = {0};
    for (size_t i = 0; i < count && any; i++) {
        TRY(add_initializations(debuggee, waits[i].thread, &running));
    }
    for (size_t i = 0; i < count; i++) {
        if (needs[i]) {
            infer(waits, needs, count, i, running);
        }
    }
}

void class_waits_find(Debuggee *debuggee, ThreadWait *waits, size_t count) {
    for (size_t i = 0; i < count && debuggee->is_vitro; i++) {
        if (!waits[i].kind) {
            TRY(ask_vitro(debuggee, &waits[i]));
        }
    }
    if (!debuggee->is_vitro || debuggee->is_dump) {
        infer_all(debuggee, waits, count);
    }
}
