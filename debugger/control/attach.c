/* Every VM listens on an abstract socket, which is all it takes within one network namespace. From
   outside that, the only way in is jcmd's: a socket in the VM's own /tmp, opened on demand. */
#include "debugger/control/attach.h"

#include <signal.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

#include "debugger/support/files.h"
#include "debugger/support/interrupt.h"
#include "protocol/jdwp/transport.h"

enum { PATIENCE_MILLISECONDS = 10000, RETRY_MILLISECONDS = 10 };

static const char *process_file(pid_t pid, const char *name) {
    const Buffer *content = file_read(scratch_format("/proc/%d/%s", (int)pid, name));
    return content ? buffer_text(content) : "";
}

/* The rest of a line of /proc/PID/status, or "". */
static const char *status_field(pid_t pid, const char *name) {
    const char *heading = scratch_format("\n%s:", name);
    const char *line = strstr(process_file(pid, "status"), heading);
    line = line ? line + strlen(heading) : "";
    return scratch_copy(line, strcspn(line, "\n"));
}

/* What getpid returns in that process. */
static pid_t inner_pid(pid_t pid) {
    pid_t inner = (pid_t)strtol(after_last(status_field(pid, "NSpid"), '\t'), NULL, 10);
    return inner > 0 ? inner : pid;
}

/* Anybody can take a name, so the listener has to be that very process. */
static int connect_to(pid_t pid, const char *address) {
    int socket = jdwp_connect(address, 0, scratch_buffer());
    if (socket >= 0 && socket_peer(socket).pid != pid) {
        close(socket);
        return -1;
    }
    return socket;
}

/* SIGQUIT would end any other program, and a VM that was started with -Xrs. */
static bool can_be_woken(pid_t pid) {
    uint64_t handled = strtoull(status_field(pid, "SigCgt"), NULL, 16);
    return handled >> (SIGQUIT - 1) & 1 && strstr(process_file(pid, "maps"), "/vitro/libjvm.so");
}

/* A trigger file makes the VM take SIGQUIT as a request to listen. */
static int connect_as_tool(pid_t pid) {
    const char *folder = scratch_format("/proc/%d/root/tmp", (int)pid);
    const char *address = scratch_format("unix:%s/.java_pid%d", folder, (int)inner_pid(pid));
    const char *trigger = scratch_format("%s/.attach_pid%d", folder, (int)inner_pid(pid));
    int socket = connect_to(pid, address);
    if (socket >= 0 || mknod(trigger, S_IFREG | S_IRUSR, 0) != 0) {
        return socket;
    }
    kill(pid, SIGQUIT);
    for (int waited = 0; socket < 0 && waited < PATIENCE_MILLISECONDS && !interrupt_pending();
         waited += RETRY_MILLISECONDS) {
        usleep(RETRY_MILLISECONDS * 1000);
        socket = connect_to(pid, address);
    }
    unlink(trigger);
    return socket;
}

/* The request is the protocol's version, the operation and three empty arguments. */
static int attach_as_tool(pid_t pid) {
    static const char request[] = "1\0" JDWP_ATTACH_OPERATION "\0\0\0";
    int socket = connect_as_tool(pid);
    char status[2];
    if (socket >= 0 &&
        !(jdwp_send_all(socket, request, sizeof request) &&
          recv(socket, status, sizeof status, MSG_WAITALL) == sizeof status && status[0] == '0')) {
        close(socket);
        return -1;
    }
    return socket;
}

int attach_to_process(pid_t pid, Buffer *error) {
    /* A process that may not be inspected is taken to be in vdb's own namespaces. */
    pid_t model = process_namespace(pid, "pid") ? pid : 0;
    AUTO_FREE char *address = jdwp_attach_address(inner_pid(pid), process_namespace(model, "pid"));
    int socket = connect_to(pid, address);
    if (socket < 0 && process_namespace(model, "net") != process_namespace(0, "net") &&
        can_be_woken(pid)) {
        socket = attach_as_tool(pid);
    }
    if (socket < 0) {
        buffer_format(error, "process %d is not a Vitro VM that accepts a debugger", (int)pid);
    }
    return socket;
}
