/* A program with a life of its own around the VM. Its argument says what it does:
   before  installs handlers before the VM starts, and then relies on them
   after   the same, but installs them after, which needs libjsig
   break   moves its break to 1850 MiB before the VM starts */
#include <jni.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { PAGE = 4096 };

static char *page;
static volatile sig_atomic_t broken_pipes;

/* As a collector's write barrier does. */
static void open_page(int number, siginfo_t *details, void *context) {
    (void)number;
    (void)context;
    if (details->si_addr != page || mprotect(page, PAGE, PROT_READ | PROT_WRITE) != 0) {
        _exit(EXIT_FAILURE);
    }
}

static void count_pipe(int number) {
    (void)number;
    broken_pipes++;
}

static void install_handlers(void) {
    page = mmap(NULL, PAGE, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    sigaction(SIGSEGV, &(struct sigaction){.sa_sigaction = open_page, .sa_flags = SA_SIGINFO},
              NULL);
    sigaction(SIGPIPE, &(struct sigaction){.sa_handler = count_pipe}, NULL);
}

int main(int count, char **arguments) {
    const char *mode = arguments[count - 1];
    if (strcmp(mode, "before") == 0) {
        install_handlers();
    }
    if (strcmp(mode, "break") == 0 && brk((void *)((uintptr_t)1850 << 20)) != 0) {
        return EXIT_FAILURE;
    }
    JavaVM *vm;
    JNIEnv *env;
    if (JNI_CreateJavaVM(&vm, (void **)&env, &(JavaVMInitArgs){JNI_VERSION_10}) != JNI_OK) {
        return EXIT_FAILURE;
    }
    if (strcmp(mode, "after") == 0) {
        install_handlers();
    }
    if (page) {
        *(volatile char *)page = 1;
        raise(SIGPIPE);
    }
    jclass system = (*env)->FindClass(env, "java/lang/System");
    (*env)->CallStaticVoidMethod(env, system, (*env)->GetStaticMethodID(env, system, "gc", "()V"));
    printf("page %d, pipes %d\n", page ? *page : 0, broken_pipes);
    return EXIT_SUCCESS;
}
