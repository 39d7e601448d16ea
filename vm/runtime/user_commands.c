#include "vm/runtime/user_commands.h"

#include <stdio.h>

#include "vm/runtime/options.h"

void user_commands_add(UserCommands *commands, const char *value) {
    char *rest = options_expand_pid(value);
    for (char *command; (command = strsep(&rest, ";"));) {
        command += strspn(command, " ");
        if (*command) {
            VECTOR_PUSH(commands, command);
        }
    }
}

void user_commands_run(const UserCommands *commands, int output) {
    VECTOR_EACH (command, commands) {
        dprintf(output, "#   Executing /bin/sh -c \"%s\"...\n", *command);
        if (system(*command) < 0) {
            dprintf(output, "#   It could not be started: %m\n");
        }
    }
}
