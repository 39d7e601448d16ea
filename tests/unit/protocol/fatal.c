#include <stdio.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "protocol/support/base.h"
#include "tests/unit/unit.h"

/* The debug adapter replaces the stream, and nothing would read it after the abort. */
static void message_passes_a_replaced_stream(UNUSED void **state) {
    int ends[2];
    assert_int_equal(pipe(ends), 0);
    pid_t child = fork();
    if (child == 0) {
        setrlimit(RLIMIT_CORE, &(struct rlimit){0});
        dup2(ends[1], STDERR_FILENO);
        stderr = fmemopen(NULL, BUFSIZ, "w");
        fatal("%d is wrong", 1);
    }
    close(ends[1]);
    assert_int_equal(waitpid(child, NULL, 0), child);
    char message[BUFSIZ] = "";
    assert_true(read(ends[0], message, sizeof message - 1) > 0);
    close(ends[0]);
    assert_string_equal(message, "fatal: 1 is wrong\n");
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(message_passes_a_replaced_stream)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
