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

static VmFlag convert(JNIEnv *env, const Flag *flag) {
    VmFlag out = {.name = (*env)->NewStringUTF(env, flag->name),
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
        out.value.l = out.name ? (*env)->NewStringUTF(env, flag->text) : NULL;
        break;
    default:
        out.value.j = flag->number;
    }
    return out;
}

static const Flag *find(JNIEnv *env, Flags flags, jstring name) {
    ENTER_VM(env);
    AUTO_FREE char *text = string_text(jni_object(name));
    return text ? flags_find(flags, text) : NULL;
}

jobjectArray management_flag_names(JNIEnv *env) {
    AUTO_RELEASE Arena arena = {0};
    Flags flags = flags_list(&arena);
    jobjectArray names = jni_new_strings(env, flags.count);
    for (size_t i = 0; i < flags.count && jni_put_string(env, names, i, flags.items[i].name); i++) {
    }
    return names;
}

/* Without names, all of them. Returns how many it found. */
jint management_flags(JNIEnv *env, jobjectArray names, VmFlag *out, jint count) {
    AUTO_RELEASE Arena arena = {0};
    Flags flags = flags_list(&arena);
    jint found = 0;
    for (jint place = 0; place < count && !(*env)->ExceptionCheck(env); place++) {
        const Flag *flag = names
                               ? find(env, flags, (*env)->GetObjectArrayElement(env, names, place))
                           : (size_t)place < flags.count ? &flags.items[place]
                                                         : NULL;
        out[place] = flag ? convert(env, flag) : (VmFlag){0};
        found += flag != NULL;
    }
    return found;
}

/* The library has checked that the value has the flag's type. */
void management_set_flag(JNIEnv *env, jstring name, jvalue value) {
    AUTO_RELEASE Arena arena = {0};
    const Flag *flag = find(env, flags_list(&arena), name);
    if (!flag || !flag->writable) {
        jni_throw(env, ILLEGAL_ARGUMENT, "This flag is not writeable.");
        return;
    }
    ENTER_VM(env);
    AUTO_BUFFER Buffer text = {0};
    if (flag->type == FLAG_BOOLEAN) {
        buffer_append_text(&text, value.z ? "true" : "false");
    } else if (value.l) {
        string_append(&text, jni_object(value.l), UTF8_STANDARD);
    }
    flags_set(flag->name, buffer_text(&text), ORIGIN_MANAGEMENT);
}
