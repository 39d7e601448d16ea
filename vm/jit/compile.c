/* One compilation, from bytecode to installed code. */
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "vm/jit/front/builder.h"
#include "vm/jit/passes/passes.h"
#include "vm/jit/queue.h"
#include "vm/jit/runtime/dependencies.h"
#include "vm/jit/settings.h"
#include "vm/runtime/counters.h"
#include "vm/runtime/options.h"

static const struct {
    const char *name;
    void (*run)(Graph *graph);
} passes[] = {
#define X(name) {#name, pass_##name},
    PASSES(X)
#undef X
};

static const char *name_of(Graph *graph) {
    const Method *method = graph->body->method;
    return arena_format(&graph->arena, "%s.%s", method->holder->name->text, method->name->text);
}

static void inspect(Graph *graph, const char *pass) {
    if (jit_settings.print_graphs && same_text(jit_settings.print_graphs, name_of(graph))) {
        AUTO_BUFFER Buffer text = {0};
        graph_print(graph, &text);
        fprintf(stderr, "%s after %s:\n%s\n", name_of(graph), pass, buffer_text(&text));
    }
    if (jit_settings.check_graphs || jit_settings.deoptimize_often) {
        graph_check(graph, pass);
    }
}

/* Until dead code has gone the passes may look at objects; the rest run outside the VM. */
static bool generate(Thread *thread, Graph *graph, const Request *request, MachineCode *out) {
    jmp_buf bail_out;
    graph->bail_out = &bail_out;
    if (setjmp(bail_out)) {
        return false;
    }
    graph_build(graph, thread, request->loop_monitors);
    inspect(graph, "building");
    for (size_t i = 0; i < COUNT_OF(passes); i++) {
        passes[i].run(graph);
        inspect(graph, passes[i].name);
        if (passes[i].run == pass_dead_code) {
            dependencies_root_objects(graph);
            thread_leave(thread, THREAD_BLOCKED);
        }
    }
    emit_graph(graph, out);
    return true;
}

static Code *install(Graph *graph, const Request *request, MachineCode *machine_code) {
    if ((graph->loop_bci < 0 && body_is_obsolete(graph->body)) || !dependencies_admit(graph)) {
        return NULL;
    }
    Code *code = code_new(graph, machine_code);
    if (code) {
        code->loop_monitors = request->loop_monitors;
        code_publish(code);
    } else {
        graph->bailed = BAIL_CODE_SPACE;
    }
    return code;
}

/* The file in which perf looks for the names of generated code. */
static void write_perf_map(Graph *graph, const Code *code) {
    static FILE *map;
    if (!map) {
        map = fopen(arena_format(&graph->arena, "/tmp/perf-%d.map", getpid()), "wxe");
    }
    if (map) {
        fprintf(map, "%lx %x %s\n", (unsigned long)code->start, code->size, name_of(graph));
        fflush(map);
    }
}

static void report(Graph *graph, const Code *code, uint64_t started) {
    const char *loop =
        graph->loop_bci < 0 ? "" : arena_format(&graph->arena, " at %d", graph->loop_bci);
    if (jit_settings.log_compilation && code) {
        fprintf(stderr, "[jit] compiled %s%s: %u nodes, %u bytes, %lu us\n", name_of(graph), loop,
                graph->node_count, code->size,
                (unsigned long)(monotonic_nanoseconds() - started) / 1000);
    } else if (jit_settings.log_compilation && graph->bailed) {
        fprintf(stderr, "[jit] not compiled %s%s: %s\n", name_of(graph), loop,
                bail_out_texts[graph->bailed]);
    }
    if (jit_settings.perf_map && code) {
        write_perf_map(graph, code);
    }
}

void compile(Thread *thread, const Request *request) {
    HANDLE_SCOPE(thread);
    uint64_t started = monotonic_nanoseconds();
    Graph graph = {.body = request->body, .loop_bci = request->loop_bci};
    MachineCode machine_code;
    bool generated = generate(thread, &graph, request, &machine_code);
    thread_enter(thread);

    pthread_mutex_lock(&code_lock);
    Code *code = generated ? install(&graph, request, &machine_code) : NULL;
    Compilations *compilations = graph.body->compilations;
    *(graph.loop_bci < 0 ? &compilations->bailed : &compilations->bailed_in_loop) = graph.bailed;
    *(graph.loop_bci < 0 ? &compilations->queued : &compilations->queued_loop) = false;
    pthread_mutex_unlock(&code_lock);
    counters.compile_nanoseconds += monotonic_nanoseconds() - started;
    report(&graph, code, started);
    arena_release(&graph.arena);
}
