/* Starts a replay, which needs no JDK and so cannot use the JDK's launcher library. */
#pragma once

#include <stdbool.h>

/* Whether -XX:Replay is among the options that lead the command line. */
bool replay_is_wanted(int count, char **arguments);
/* `prefix` is the folder that has bin and lib. It returns only the reason for a failure. */
const char *replay_launch(const char *prefix, int count, char **arguments);
