/* Usage: hardened no-gain|no-shared COMMAND...
   no-gain    Memory is never both writable and executable, and never becomes executable, as under
              systemd's MemoryDenyWriteExecute
   no-shared  Also no shared mapping is executable, which leaves a compiler no way */
#include <errno.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <stddef.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#define LOAD(member) BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, member))
#define ALLOW BPF_STMT(BPF_RET, SECCOMP_RET_ALLOW)
#define ALLOW_UNLESS(test, value) BPF_JUMP(BPF_JMP | (test), value, 1, 0), ALLOW

/* Refuses the call when it asks for executable memory and the argument has one of the bits. */
static int refuse(unsigned call, unsigned argument, unsigned bits) {
    struct sock_filter program[] = {
        LOAD(nr),
        ALLOW_UNLESS(BPF_JEQ, call),
        LOAD(args[2]),
        ALLOW_UNLESS(BPF_JSET, PROT_EXEC),
        LOAD(args[argument]),
        ALLOW_UNLESS(BPF_JSET, bits),
        BPF_STMT(BPF_RET, SECCOMP_RET_ERRNO | EPERM),
    };
    struct sock_fprog filter = {sizeof program / sizeof *program, program};
    return prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &filter);
}

int main(int count, char **arguments) {
    if (count > 2 && !prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) && !refuse(SYS_mmap, 2, PROT_WRITE) &&
        !refuse(SYS_mprotect, 2, PROT_EXEC) &&
        (strcmp(arguments[1], "no-shared") != 0 || !refuse(SYS_mmap, 3, MAP_SHARED))) {
        execvp(arguments[2], arguments + 2);
    }
    perror("hardened");
    return 1;
}
