/* The VM's flags, by HotSpot's names: libraries ask for these to work out the sizes of objects. */
#include "vm/heap/sizing.h"
#include "vm/jdk/management/management.h"
#include "vm/runtime/exception.h"
#include "vm/runtime/options.h"
#include "vm/runtime/strings.h"

enum { FLAG_BOOLEAN = 1, FLAG_LONG = 3, ORIGIN_DEFAULT = 1, ORIGIN_COMMAND_LINE = 2 };

struct VmFlag {
    jstring name;
    jvalue value;
    int type;
    int origin;
    unsigned writable : 1;
    unsigned external : 1;
    void *reserved[2];
};

/* X(name, type, value, whether the user chose it) */
#define FLAGS(X)                                                     \
    X(UseCompressedOops, BOOLEAN, true, false)                       \
    X(UseCompressedClassPointers, BOOLEAN, true, false)              \
    X(CompactStrings, BOOLEAN, true, false)                          \
    X(UseSerialGC, BOOLEAN, true, false)                             \
    X(UseParallelGC, BOOLEAN, false, false)                          \
    X(UseG1GC, BOOLEAN, false, false)                                \
    X(ObjectAlignmentInBytes, LONG, OBJECT_ALIGNMENT, false)         \
    X(InitialHeapSize, LONG, sizing.initial, options.initial_heap)   \
    X(MaxHeapSize, LONG, sizing.maximum, options.maximum_heap)       \
    X(MaxNewSize, LONG, sizing.largest_young, options.young_size)    \
    X(NewRatio, LONG, options.new_ratio, false)                      \
    X(SurvivorRatio, LONG, options.survivor_ratio, false)            \
    X(MaxTenuringThreshold, LONG, options.tenuring_threshold, false) \
    X(ThreadStackSize, LONG, options.stack_size / KIB, false)

#define X(name, ...) #name,
static const char *const FLAG_NAMES[] = {FLAGS(X)};
#undef X

jlong flag_count(void) {
    return COUNT_OF(FLAG_NAMES);
}

static VmFlag flag_at(Thread *thread, size_t index) {
#define X(name, kind, number, chosen) \
    {.type = FLAG_##kind,             \
     .value.j = (jlong)(number),      \
     .origin = (chosen) ? ORIGIN_COMMAND_LINE : ORIGIN_DEFAULT},
    VmFlag flag = (VmFlag[]){FLAGS(X)}[index];
#undef X
    flag.name = jni_local(thread, string_new(thread, FLAG_NAMES[index]));
    return flag;
}

static size_t flag_index(const Object *name) {
    AUTO_FREE char *text = string_text(name);
    size_t index = 0;
    while (index < COUNT_OF(FLAG_NAMES) && !(text && same_text(text, FLAG_NAMES[index]))) {
        index++;
    }
    return index;
}

jobjectArray management_flag_names(JNIEnv *env) {
    ENTER_VM(env);
    Handle names = new_array(thread, known.String, COUNT_OF(FLAG_NAMES));
    for (size_t index = 0; !thread->exception && index < COUNT_OF(FLAG_NAMES); index++) {
        put_element(thread, names, index, string_new(thread, FLAG_NAMES[index]));
    }
    return (jobjectArray)names;
}

/* Without names, all of them. Returns how many it found. */
jint management_flags(JNIEnv *env, jobjectArray names, VmFlag *out, jint count) {
    ENTER_VM(env);
    jint found = 0;
    for (jint place = 0; place < count && !thread->exception; place++) {
        size_t index = names ? flag_index(array_get(jni_object(names), place)) : (size_t)place;
        out[place] = index < COUNT_OF(FLAG_NAMES) ? flag_at(thread, index) : (VmFlag){0};
        found += out[place].name != NULL;
    }
    return found;
}

void management_set_flag(JNIEnv *env, UNUSED jstring name, UNUSED jvalue value) {
    ENTER_VM(env);
    throw_new(thread, ILLEGAL_ARGUMENT, "This flag is not writeable.");
}
