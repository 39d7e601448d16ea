/* The VM's flags, for HotSpotDiagnosticMXBean. */
#include "vm/tools/flags.h"

#include "vm/runtime/exception.h"
#include "vm/runtime/strings.h"
#include "vm/tools/management/management.h"

struct VmFlag {
    jstring name;
    jvalue value;
    int type;
    int origin;
    unsigned writable : 1;
    unsigned external : 1; /* listed by getDiagnosticOptions */
    void *reserved[2];
};

/* libmanagement's numbers. */
static const int types[] = {
    [FLAG_BOOLEAN] = 1, [FLAG_TEXT] = 2, [FLAG_INTEGER] = 3, [FLAG_SIZE] = 3, [FLAG_REAL] = 4};
static const int origins[] = {
    [ORIGIN_DEFAULT] = 1,     [ORIGIN_COMMAND_LINE] = 2, [ORIGIN_MANAGEMENT] = 3,
    [ORIGIN_ENVIRONMENT] = 4, [ORIGIN_FILE] = 5,         [ORIGIN_ERGONOMIC] = 6,
    [ORIGIN_ATTACH] = 7,      [ORIGIN_IMAGE] = 99};

jlong flag_count(void) {
    AUTO_RELEASE Arena arena = {0};
    return (jlong)flags_list(&arena).count;
}

static VmFlag convert(Thread *thread, const Flag *flag) {
    VmFlag out = {.name = jni_local(thread, string_new(thread, flag->name)),
                  .type = types[flag->type],
                  .origin = origins[flag->origin],
                  .writable = flag->writable,
                  .external = flag->writable};
    switch (flag->type) {
    case FLAG_BOOLEAN:
        out.value.z = flag->number != 0;
        break;
    case FLAG_REAL:
        out.value.d = flag->real;
        break;
    case FLAG_TEXT:
        out.value.l = thread->exception ? NULL : jni_local(thread, string_new(thread, flag->text));
        break;
    default:
        out.value.j = flag->number;
    }
    return out;
}

static const Flag *find(Flags flags, const Object *name) {
    AUTO_FREE char *text = string_text(name);
    return text ? flags_find(flags, text) : NULL;
}

jobjectArray management_flag_names(JNIEnv *env) {
    ENTER_VM(env);
    AUTO_RELEASE Arena arena = {0};
    Flags flags = flags_list(&arena);
    Handle names = new_array(thread, known.String, flags.count);
    for (size_t index = 0; !thread->exception && index < flags.count; index++) {
        put_element(thread, names, index, string_new(thread, flags.items[index].name));
    }
    return (jobjectArray)names;
}

/* Without names, all of them. Returns how many it found. */
jint management_flags(JNIEnv *env, jobjectArray names, VmFlag *out, jint count) {
    ENTER_VM(env);
    AUTO_RELEASE Arena arena = {0};
    Flags flags = flags_list(&arena);
    jint found = 0;
    for (jint place = 0; place < count && !thread->exception; place++) {
        const Flag *flag = names ? find(flags, array_get(jni_object(names), place))
                           : (size_t)place < flags.count ? &flags.items[place]
                                                         : NULL;
        out[place] = flag ? convert(thread, flag) : (VmFlag){0};
        found += flag != NULL;
    }
    return found;
}

/* The library has checked that the value has the flag's type. */
void management_set_flag(JNIEnv *env, jstring name, jvalue value) {
    ENTER_VM(env);
    AUTO_RELEASE Arena arena = {0};
    const Flag *flag = find(flags_list(&arena), jni_object(name));
    if (!flag || !flag->writable) {
        throw_new(thread, ILLEGAL_ARGUMENT, "This flag is not writeable.");
        return;
    }
    AUTO_BUFFER Buffer text = {0};
    if (flag->type == FLAG_BOOLEAN) {
        buffer_append_text(&text, value.z ? "true" : "false");
    } else if (value.l) {
        string_append(&text, jni_object(value.l), UTF8_STANDARD);
    }
    flags_set(flag->name, buffer_text(&text), ORIGIN_MANAGEMENT);
}
