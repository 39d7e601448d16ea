#include "debugger/support/watchdog.h"

#include <fcntl.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

/* The watchdog acts if the pipe closes without a byte having come. */
Watchdog watchdog_start(void (*clean_up)(const void *context), const void *context) {
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0) {
        return (Watchdog){.lifeline = -1};
    }
    pid_t pid = fork();
    if (pid == 0) {
        setsid();
        dup2(ends[0], STDIN_FILENO);
        closefrom(STDOUT_FILENO);
        char dismissal;
        if (read(STDIN_FILENO, &dismissal, 1) == 0) {
            clean_up(context);
        }
        _exit(EXIT_SUCCESS);
    }
    close(ends[0]);
    return (Watchdog){pid, ends[1]};
}

void watchdog_dismiss(Watchdog watchdog) {
    if (watchdog.lifeline >= 0 && write(watchdog.lifeline, "", 1) == 1) {
        close(watchdog.lifeline);
        waitpid(watchdog.pid, NULL, 0);
    }
}
