/* A depth-first search, in which an edge to a thread on the present path closes a cycle. The path
   is kept in a vector, since a chain of waits can be as long as there are threads. */
#include "protocol/support/wait_graph.h"

typedef enum Visit { UNSEEN, ON_PATH, DONE } Visit;

typedef struct Search {
    Arena *arena;
    Visit *visits;
    size_t *edges_followed;
    ThreadIndexes path;
    WaitCycles cycles;
} Search;

/* Takes the cycle off the path, so that its threads close no other. */
static void close_cycle(Search *search, size_t first) {
    size_t start = search->path.count - 1;
    while (search->path.items[start] != first) {
        start--;
    }
    ThreadIndexes cycle = {0};
    for (size_t i = start; i < search->path.count; i++) {
        VECTOR_PUSH_IN(search->arena, &cycle, search->path.items[i]);
        search->visits[search->path.items[i]] = DONE;
    }
    search->path.count = start;
    VECTOR_PUSH_IN(search->arena, &search->cycles, cycle);
}

static void visit(Search *search, size_t thread) {
    if (search->visits[thread] == UNSEEN) {
        search->visits[thread] = ON_PATH;
        VECTOR_PUSH_IN(search->arena, &search->path, thread);
    } else if (search->visits[thread] == ON_PATH) {
        close_cycle(search, thread);
    }
}

WaitCycles wait_graph_cycles(Arena *arena, const ThreadIndexes *blockers, size_t thread_count) {
    Search search = {.arena = arena,
                     .visits = ARENA_ARRAY(arena, Visit, thread_count + 1),
                     .edges_followed = ARENA_ARRAY(arena, size_t, thread_count + 1)};
    for (size_t root = 0; root < thread_count; root++) {
        visit(&search, root);
        while (search.path.count > 0) {
            size_t thread = VECTOR_LAST(&search.path);
            if (search.edges_followed[thread] < blockers[thread].count) {
                visit(&search, blockers[thread].items[search.edges_followed[thread]++]);
            } else {
                search.visits[VECTOR_POP(&search.path)] = DONE;
            }
        }
    }
    return search.cycles;
}
