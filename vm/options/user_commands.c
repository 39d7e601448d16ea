#include "vm/options/user_commands.h"

#include <errno.h>
#include <spawn.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

#include "vm/options/options.h"

void user_commands_add(UserCommands *commands, const char *value) {
    char *rest = options_expand_pid(value);
    for (char *command; (command = strsep(&rest, ";"));) {
        command += strspn(command, " ");
        if (*command) {
            VECTOR_PUSH(commands, command);
        }
    }
}

/* Not system(), which would ignore the SIGQUIT by which a command asks to attach. */
static void run(char *command, int output) {
    pid_t shell;
    errno =
        posix_spawn(&shell, "/bin/sh", NULL, NULL, (char *[]){"sh", "-c", command, NULL}, environ);
    if (errno) {
        dprintf(output, "#   It could not be started: %m\n");
        return;
    }
    TEMP_FAILURE_RETRY(waitpid(shell, NULL, 0));
}

void user_commands_run(const UserCommands *commands, int output) {
    VECTOR_EACH (command, commands) {
        dprintf(output, "#   Executing /bin/sh -c \"%s\"...\n", *command);
        run(*command, output);
    }
}
