/* The shell commands of -XX:OnError and -XX:OnOutOfMemoryError. */
#pragma once

#include "protocol/support/vector.h"

typedef VECTOR(char *) UserCommands;

/* Takes an option's value: commands between semicolons, in which %p is the process id. */
void user_commands_add(UserCommands *commands, const char *value);
/* Announces each on `output`, and waits for it. Allocates nothing, for the sake of a crash. */
void user_commands_run(const UserCommands *commands, int output);
