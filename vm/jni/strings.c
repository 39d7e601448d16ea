/* JNI's functions on strings. Native code always gets a copy. */
#include <string.h>

#include "vm/jni/script.h"
#include "vm/runtime/exception.h"
#include "vm/runtime/strings.h"

static jstring from_units(JNIEnv *env, const jchar *units, jsize count) {
    ENTER_JNI(env);
    SCRIPT(thread, string_from_units, units, LARGER(count, 0) * sizeof *units);
    return LOCAL(string_from_units(thread, units, count));
}

static jstring from_utf8(JNIEnv *env, const char *text) {
    ENTER_JNI(env);
    SCRIPT(thread, string_from_utf8, text);
    return LOCAL(string_new(thread, text));
}

static jsize count_units(JNIEnv *env, jstring string) {
    ENTER_VM(env);
    return string_length(jni_object(string));
}

static const jchar *copy_units(JNIEnv *env, jstring reference, jboolean *is_copy) {
    ENTER_VM(env);
    const Object *string = jni_object(reference);
    int32_t length = string_length(string);
    jchar *units = malloc(((size_t)length + 1) * sizeof *units);
    if (units) {
        string_copy_units(string, 0, length, units);
        units[length] = 0;
    }
    if (is_copy) {
        *is_copy = true;
    }
    return units;
}

static const char *copy_utf8(JNIEnv *env, jstring string, jboolean *is_copy) {
    ENTER_VM(env);
    if (is_copy) {
        *is_copy = true;
    }
    return string_text(jni_object(string));
}

jlong jni_string_utf8_length(JNIEnv *env, jstring string) {
    AUTO_FREE const char *text = copy_utf8(env, string, NULL);
    return (jlong)strlen(text);
}

static jsize count_utf8(JNIEnv *env, jstring string) {
    jlong length = jni_string_utf8_length(env, string);
    return (jsize)SMALLER(length, INT32_MAX);
}

static void release_units(UNUSED JNIEnv *env, UNUSED jstring string, const jchar *units) {
    free((void *)units);
}

static void release_utf8(UNUSED JNIEnv *env, UNUSED jstring string, const char *text) {
    free((void *)text);
}

static void throw_outside_string(Thread *thread) {
    SCRIPT(thread, miss_string_region);
    throw_new(thread, "java/lang/StringIndexOutOfBoundsException", NULL);
}

static bool check_region(Thread *thread, jstring string, jsize start, jsize count) {
    if (start < 0 || count < 0 || start > string_length(jni_object(string)) - count) {
        throw_outside_string(thread);
        return false;
    }
    return true;
}

static void read_units(JNIEnv *env, jstring string, jsize start, jsize count, jchar *out) {
    ENTER_JNI(env);
    if (check_region(thread, string, start, count)) {
        string_copy_units(jni_object(string), start, count, out);
    }
}

static void read_utf8(JNIEnv *env, jstring string, jsize start, jsize count, char *out) {
    ENTER_JNI(env);
    if (!check_region(thread, string, start, count) || !out) {
        return;
    }
    AUTO_FREE jchar *units = reallocate(NULL, ((size_t)count + 1) * sizeof *units);
    string_copy_units(jni_object(string), start, count, units);
    AUTO_BUFFER Buffer text = {0};
    utf8_encode(&text, units, count, UTF8_MODIFIED);
    memcpy(out, buffer_text(&text), text.length + 1);
}

/* ---- In a replay ---- */

PERFORM(string_from_units) {
    return RESULT_OF(from_units(env, ARGUMENT(0), (jsize)(arguments[1].j / sizeof(jchar))));
}

PERFORM(string_from_utf8) {
    return RESULT_OF(from_utf8(env, ARGUMENT(0)));
}

PERFORM(miss_string_region) {
    throw_outside_string(jni_env_thread(env));
    return (Value){0};
}

/* ---- The table ---- */

void jni_add_strings(JniTable *table) {
    table->NewString = from_units;
    table->NewStringUTF = from_utf8;
    table->GetStringLength = count_units;
    table->GetStringUTFLength = count_utf8;
    table->GetStringChars = table->GetStringCritical = copy_units;
    table->ReleaseStringChars = table->ReleaseStringCritical = release_units;
    table->GetStringUTFChars = copy_utf8;
    table->ReleaseStringUTFChars = release_utf8;
    table->GetStringRegion = read_units;
    table->GetStringUTFRegion = read_utf8;
}
