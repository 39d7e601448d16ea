/* The native half of Natives.java. */
#include <jni.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>

#define JNI(function, ...) (*env)->function(env __VA_OPT__(, ) __VA_ARGS__)
#define NATIVE(type, name, ...) \
    JNIEXPORT type Java_Natives_##name(UNUSED JNIEnv *env, UNUSED jclass class, ##__VA_ARGS__)
#define UNUSED __attribute__((unused))
#define STRING "Ljava/lang/String;"

static JavaVM *vm;
static jclass natives;
static jclass sample_class;

__attribute__((format(printf, 2, 3))) static jstring text_of(JNIEnv *env, const char *format, ...) {
    char text[256];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    return JNI(NewStringUTF, text);
}

static jint square(UNUSED JNIEnv *env, UNUSED jclass class, jint value) {
    return value * value;
}

JNIEXPORT jint JNI_OnLoad(JavaVM *loading_vm, UNUSED void *reserved) {
    JNIEnv *env;
    vm = loading_vm;
    (*vm)->GetEnv(vm, (void **)&env, JNI_VERSION_1_8);
    natives = JNI(NewGlobalRef, JNI(FindClass, "Natives"));
    sample_class = JNI(NewGlobalRef, JNI(FindClass, "Natives$Sample"));
    JNI(RegisterNatives, natives, &(JNINativeMethod){"registered", "(I)I", square}, 1);
    /* The table has four reserved entries, and then no gap. */
    for (size_t i = 4; i < sizeof **env / sizeof(void *); i++) {
        if (!((void *const *)*env)[i]) {
            return JNI_ERR;
        }
    }
    return JNI(GetVersion);
}

NATIVE(jstring, mixed, jboolean z, jbyte b, jchar c, jshort s, jint i, jlong j, jfloat f, jdouble d,
       jstring text, jdouble d2, jfloat f2, jlong j2, jint i2, jobject nothing) {
    return text_of(env, "%d %d %d %d %d %ld %g %g %d %g %g %ld %d %d", z, b, c, s, i, j, f, d,
                   JNI(GetStringLength, text), d2, f2, j2, i2, nothing == NULL);
}

NATIVE(jlong, words, jbyte a, jshort b, jchar c, jint d, jlong e, jboolean f, jint g, jlong h,
       jbyte i) {
    return a + 2 * b + 3 * c + 5 * d + 7 * e + 11 * f + 13 * g + 17 * h + 19 * i;
}

NATIVE(jbyte, narrow, jint value) {
    return (jbyte)value;
}

NATIVE(jboolean, truth, jint value) {
    return (jboolean)value;
}

NATIVE(jfloat, overloaded__F, jfloat value) {
    return -value;
}

NATIVE(jint, overloaded___3ILjava_lang_String_2, jintArray values, jstring text) {
    return JNI(GetArrayLength, values) * JNI(GetStringLength, text);
}

NATIVE(jint, _000e9_1_00024, jint value) {
    return value + 1;
}

NATIVE(jboolean, holdsOwnLock) {
    jclass thread = JNI(FindClass, "java/lang/Thread");
    jmethodID holds = JNI(GetStaticMethodID, thread, "holdsLock", "(Ljava/lang/Object;)Z");
    return JNI(CallStaticBooleanMethod, thread, holds, class);
}

NATIVE(void, bumpFields, jobject sample) {
#define BUMP(Type, name, descriptor, change)                                                   \
    do {                                                                                       \
        jfieldID field = JNI(GetFieldID, sample_class, name, descriptor);                      \
        JNI(Set##Type##Field, sample, field, JNI(Get##Type##Field, sample, field) + (change)); \
    } while (0)
    BUMP(Boolean, "z", "Z", -1);
    BUMP(Byte, "b", "B", -1);
    BUMP(Char, "c", "C", 1);
    BUMP(Short, "s", "S", -1);
    BUMP(Int, "i", "I", 1);
    BUMP(Long, "j", "J", 1L << 50);
    BUMP(Float, "f", "F", 1);
    BUMP(Double, "d", "D", 1);
    jfieldID next = JNI(GetFieldID, sample_class, "next", "Ljava/lang/Object;");
    JNI(SetObjectField, sample, next, JNI(GetObjectClass, JNI(GetObjectField, sample, next)));
    jfieldID counter = JNI(GetStaticFieldID, sample_class, "counter", "J");
    JNI(SetStaticLongField, sample_class, counter,
        JNI(GetStaticLongField, sample_class, counter) + 1);
}

NATIVE(jobjectArray, call, jobject sample) {
    jclass base = JNI(GetSuperclass, sample_class);
    jmethodID describe = JNI(GetMethodID, base, "describe", "()" STRING);
    jmethodID constructor = JNI(GetMethodID, sample_class, "<init>", "(I" STRING ")V");
    jmethodID sum = JNI(GetStaticMethodID, sample_class, "sum", "(ZBCSIJFD)D");
    jvalue values[8];
    memset(values, 0x55, sizeof values);
    values[0].z = 1, values[1].b = -2, values[2].c = 65535, values[3].s = -4;
    values[4].i = 5, values[5].j = 6, values[6].f = 0.5F, values[7].d = 0.25;
    jobject results[] = {
        JNI(CallObjectMethod, sample, describe),
        JNI(CallNonvirtualObjectMethod, sample, base, describe),
        JNI(GetObjectClass, JNI(AllocObject, sample_class)),
        JNI(CallObjectMethod, JNI(NewObject, sample_class, constructor, 9, text_of(env, "made")),
            describe),
        text_of(env, "%.2f %.2f", JNI(CallStaticDoubleMethodA, sample_class, sum, values),
                JNI(CallStaticDoubleMethod, sample_class, sum, 1, -2, 65535, -4, 5, 6L, 0.5, 0.25)),
        text_of(env, "%d %d %d", JNI(IsInstanceOf, sample, base), JNI(IsInstanceOf, NULL, base),
                JNI(IsAssignableFrom, base, sample_class)),
    };
    jsize count = sizeof results / sizeof *results;
    jobjectArray array = JNI(NewObjectArray, count + 1, JNI(GetSuperclass, base), class);
    for (jsize i = 0; i < count; i++) {
        JNI(SetObjectArrayElement, array, i, results[i]);
    }
    return array;
}

NATIVE(jobjectArray, strings, jstring text) {
    jobjectArray array = JNI(NewObjectArray, 5, JNI(GetObjectClass, text), NULL);
    const char *bytes = JNI(GetStringUTFChars, text, NULL);
    JNI(SetObjectArrayElement, array, 0, JNI(NewStringUTF, bytes));
    JNI(SetObjectArrayElement, array, 1,
        text_of(env, "%zu %d", strlen(bytes), JNI(GetStringUTFLength, text)));
    JNI(ReleaseStringUTFChars, text, bytes);
    const jchar *units = JNI(GetStringChars, text, NULL);
    JNI(SetObjectArrayElement, array, 2, JNI(NewString, units + 1, 4));
    JNI(ReleaseStringChars, text, units);
    jchar region[2];
    JNI(GetStringRegion, text, 2, 2, region);
    JNI(SetObjectArrayElement, array, 3, JNI(NewString, region, 2));
    char encoded[16];
    JNI(GetStringUTFRegion, text, 1, 4, encoded);
    JNI(SetObjectArrayElement, array, 4, JNI(NewStringUTF, encoded));
    return array;
}

NATIVE(void, arrays, jintArray ints, jdoubleArray doubles, jbyteArray from, jbyteArray to) {
    jint *elements = JNI(GetIntArrayElements, ints, NULL);
    elements[0] = 10;
    JNI(ReleaseIntArrayElements, ints, elements, JNI_COMMIT);
    elements[1] = 20;
    JNI(ReleaseIntArrayElements, ints, elements, JNI_ABORT);
    jdouble pair[2];
    JNI(GetDoubleArrayRegion, doubles, 0, 2, pair);
    JNI(SetDoubleArrayRegion, doubles, 1, 2, pair);
    void *source = JNI(GetPrimitiveArrayCritical, from, NULL);
    void *target = JNI(GetPrimitiveArrayCritical, to, NULL);
    memcpy(target, source, 3);
    JNI(ReleasePrimitiveArrayCritical, to, target, 0);
    JNI(ReleasePrimitiveArrayCritical, from, source, JNI_ABORT);
}

static void rethrow(JNIEnv *env) {
    JNI(ThrowNew, JNI(FindClass, "java/lang/Error"), NULL);
    jthrowable caught = JNI(ExceptionOccurred);
    JNI(ExceptionDescribe);
    if (!JNI(ExceptionCheck)) {
        JNI(Throw, caught);
    }
}

NATIVE(void, fail, jint how) {
    jlong room[4];
    switch (how) {
    case 0:
        JNI(ThrowNew, JNI(FindClass, "java/io/IOException"), "from C");
        break;
    case 1:
        JNI(FindClass, "absent/Class");
        break;
    case 2:
        JNI(GetMethodID, sample_class, "absent", "()V");
        break;
    case 3:
        JNI(GetFieldID, sample_class, "counter", "J");
        break;
    case 4:
        JNI(GetStaticFieldID, sample_class, "absent", "J");
        break;
    case 5:
        JNI(GetLongArrayRegion, JNI(NewLongArray, 2), 1, 2, room);
        break;
    case 6:
        JNI(GetObjectArrayElement, JNI(NewObjectArray, 1, class, NULL), 1);
        break;
    case 7:
        JNI(SetObjectArrayElement, JNI(NewObjectArray, 1, class, NULL), 0, class);
        break;
    case 8:
        JNI(GetStringRegion, JNI(NewStringUTF, "ab"), 1, 2, (jchar *)room);
        break;
    case 9:
        JNI(AllocObject, JNI(FindClass, "java/lang/Number"));
        break;
    case 10:
        JNI(MonitorExit, class);
        break;
    case 11:
        JNI(RegisterNatives, class, &(JNINativeMethod){"callBack", "(I)I", square}, 1);
        break;
    case 12:
        JNI(RegisterNatives, class, &(JNINativeMethod){"absent", "(I)I", square}, 1);
        break;
    default:
        rethrow(env);
    }
}

static void collect(JNIEnv *env) {
    jclass system = JNI(FindClass, "java/lang/System");
    JNI(CallStaticVoidMethod, system, JNI(GetStaticMethodID, system, "gc", "()V"));
}

NATIVE(jstring, references, jobject object) {
    jobject global = JNI(NewGlobalRef, object);
    jweak kept = JNI(NewWeakGlobalRef, object);
    JNI(PushLocalFrame, 4);
    jweak lost = JNI(NewWeakGlobalRef, JNI(NewIntArray, 1));
    jobject survivor = JNI(PopLocalFrame, JNI(NewIntArray, 5));
    /* More references than any table of them could hold at once. */
    jobject current = JNI(NewLocalRef, object);
    for (int i = 0; i < 3000000; i++) {
        jobject next = JNI(NewLocalRef, current);
        JNI(DeleteLocalRef, current);
        current = next;
    }
    collect(env);
    jstring text = text_of(env, "%d %d %d %d, %d %d %d %d", JNI(GetObjectRefType, object),
                           JNI(GetObjectRefType, current), JNI(GetObjectRefType, global),
                           JNI(GetObjectRefType, kept), JNI(IsSameObject, kept, current),
                           JNI(IsSameObject, global, object), JNI(IsSameObject, lost, NULL),
                           JNI(GetArrayLength, survivor));
    JNI(DeleteGlobalRef, global);
    JNI(DeleteWeakGlobalRef, kept);
    JNI(DeleteWeakGlobalRef, lost);
    return text;
}

NATIVE(jobject, reflect, jobject method, jobject field) {
    jobjectArray array = JNI(NewObjectArray, 2, JNI(FindClass, "java/lang/Object"), NULL);
    JNI(SetObjectArrayElement, array, 0,
        JNI(ToReflectedMethod, sample_class, JNI(FromReflectedMethod, method), JNI_FALSE));
    JNI(SetObjectArrayElement, array, 1,
        JNI(ToReflectedField, sample_class, JNI(FromReflectedField, field), JNI_FALSE));
    return array;
}

NATIVE(jobject, buffers, jobject direct, jobject plain) {
    if (JNI(GetDirectBufferAddress, plain) || JNI(GetDirectBufferCapacity, plain) != -1) {
        return NULL;
    }
    return JNI(NewDirectByteBuffer, (char *)JNI(GetDirectBufferAddress, direct) + 2,
               JNI(GetDirectBufferCapacity, direct) - 2);
}

NATIVE(jint, recurse, jint depth) {
    return JNI(CallStaticIntMethod, class, JNI(GetStaticMethodID, class, "callBack", "(I)I"),
               depth);
}

typedef struct Visit {
    int number;
    jobject lock;
} Visit;

/* Leaves with the lock held. */
static void *visit_java(void *data) {
    const Visit *visit = data;
    JNIEnv *env;
    if ((*vm)->GetEnv(vm, (void **)&env, JNI_VERSION_1_8) != JNI_EDETACHED) {
        return NULL;
    }
    JavaVMAttachArgs arguments = {JNI_VERSION_1_8, "visitor", NULL};
    if (visit->number % 2) {
        (*vm)->AttachCurrentThreadAsDaemon(vm, (void **)&env, &arguments);
    } else {
        (*vm)->AttachCurrentThread(vm, (void **)&env, visit->number ? &arguments : NULL);
    }
    JNI(MonitorEnter, visit->lock);
    jclass class = JNI(FindClass, "Natives");
    jmethodID method = JNI(GetStaticMethodID, class, "onNativeThread", "(Ljava/lang/Object;)V");
    JNI(CallStaticVoidMethod, class, method, visit->lock);
    (*vm)->DetachCurrentThread(vm);
    return NULL;
}

/* The stacks go from small to large. */
NATIVE(void, fromThreads, jint count, jobject lock) {
    for (Visit visit = {0, JNI(NewGlobalRef, lock)}; visit.number < count; visit.number++) {
        pthread_attr_t attributes;
        pthread_attr_init(&attributes);
        pthread_attr_setstacksize(&attributes, (size_t)256 * 1024 << 2 * visit.number);
        pthread_t thread;
        pthread_create(&thread, &attributes, visit_java, &visit);
        pthread_join(thread, NULL);
        pthread_attr_destroy(&attributes);
    }
}
