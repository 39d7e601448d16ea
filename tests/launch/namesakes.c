/* A JNI library with functions of its own that bear the names of those of the VM's libraries. */
#include <jni.h>

#define NAMESAKES(X) X(cJSON_CreateObject) X(libdeflate_crc32) X(ffi_call) X(ZydisDecoderInit)

#define X(name)      \
    int name(void) { \
        return 1;    \
    }
NAMESAKES(X)
#undef X

/* The dynamic linker chooses each address, and gives the first that it finds in the process. */
JNIEXPORT jint Java_Namesakes_countOwn(JNIEnv *env, jclass class) {
    (void)env;
    (void)class;
    jint count = 0;
#define X(name) count += ((int (*volatile)(void)){name})() == 1;
    NAMESAKES(X)
#undef X
    return count;
}
