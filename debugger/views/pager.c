#include "debugger/views/pager.h"

#include <stdio.h>
#include <sys/ioctl.h>
#include <termios.h>
#include <unistd.h>

#include "debugger/views/text.h"

enum { USUAL_COLUMNS = 80, CONTROL_C = 'C' & 0x1f, CONTROL_D = 'D' & 0x1f };

static struct winsize terminal_size(void) {
    struct winsize size = {0};
    ioctl(STDOUT_FILENO, TIOCGWINSZ, &size);
    return size;
}

size_t terminal_columns(void) {
    return terminal_size().ws_col ? terminal_size().ws_col : USUAL_COLUMNS;
}

static int ask_for_key(void) {
    struct termios before;
    tcgetattr(STDIN_FILENO, &before);
    struct termios raw = before;
    raw.c_lflag &= ~(ICANON | ECHO | ISIG);
    raw.c_cc[VMIN] = 1;
    tcsetattr(STDIN_FILENO, TCSANOW, &raw);
    fputs("--More-- Space: next page, Enter: next line, c: all, q: stop", stdout);
    fflush(stdout);
    char key;
    ssize_t count = read(STDIN_FILENO, &key, 1);
    tcsetattr(STDIN_FILENO, TCSANOW, &before);
    fputs("\r\033[K", stdout);
    return count != 1 || key == CONTROL_C || key == CONTROL_D ? 'q' : key;
}

void pager_print(const char *text) {
    long page = terminal_size().ws_row - 1;
    size_t columns = terminal_columns();
    for (long room = page; *text && page > 1;) {
        if (room <= 0) {
            int key = ask_for_key();
            if (key == 'q') {
                return;
            }
            if (key == 'c') {
                break;
            }
            room = key == '\n' ? 1 : page;
        }
        size_t length = strcspn(text, "\n");
        room -= (long)(LARGER(width_of(without_tabs(scratch_copy(text, length))), 1) - 1) /
                    (long)columns +
                1;
        length += text[length] == '\n';
        fwrite(text, 1, length, stdout);
        text += length;
    }
    fputs(text, stdout);
}
