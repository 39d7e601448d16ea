#include "protocol/support/wait_graph.h"

#include "tests/unit/unit.h"

enum { THREADS = 4, EDGES = THREADS * THREADS };

static bool has_edge(unsigned graph, size_t from, size_t to) {
    return graph >> (from * THREADS + to) & 1;
}

/* Whether the threads in `left` have a cycle: some remain when those that can move are taken out.
 */
static bool is_stuck(unsigned graph, unsigned left) {
    for (int turn = 0; turn < EDGES; turn++) {
        int thread = turn % THREADS;
        if (!(graph >> (thread * THREADS) & left)) {
            left &= ~(1U << thread);
        }
    }
    return left != 0;
}

static void check_graph(unsigned graph) {
    AUTO_RELEASE Arena arena = {0};
    ThreadIndexes blockers[THREADS] = {0};
    for (size_t edge = 0; edge < EDGES; edge++) {
        if (graph >> edge & 1) {
            VECTOR_PUSH_IN(&arena, &blockers[edge / THREADS], edge % THREADS);
        }
    }
    WaitCycles cycles = wait_graph_cycles(&arena, blockers, THREADS);
    unsigned left = (1U << THREADS) - 1;
    VECTOR_EACH (cycle, &cycles) {
        for (size_t i = 0; i < cycle->count; i++) {
            assert_true(has_edge(graph, cycle->items[i], cycle->items[(i + 1) % cycle->count]));
            assert_true(left >> cycle->items[i] & 1);
            left &= ~(1U << cycle->items[i]);
        }
    }
    assert_false(is_stuck(graph, left));
}

static void every_small_graph_has_all_its_cycles_broken(UNUSED void **state) {
    for (unsigned graph = 0; graph < 1U << EDGES; graph++) {
        check_graph(graph);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_small_graph_has_all_its_cycles_broken)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
