/* One compilation, from bytecode to installed code. */
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "vm/jit/front/builder.h"
#include "vm/jit/passes/passes.h"
#include "vm/jit/queue.h"
#include "vm/jit/runtime/dependencies.h"
#include "vm/options/compiler_settings.h"
#include "vm/options/options.h"
#include "vm/threads/counters.h"

static const struct {
    const char *name;
    void (*run)(Graph *graph); /* NULL for an embedded one */
    bool required;
} passes[PASS_COUNT] = {
#define OPTIONAL(name) {#name, pass_##name},
#define REQUIRED(name) {#name, pass_##name, true},
#define EMBEDDED(name) {#name},
    PASSES(OPTIONAL, REQUIRED, EMBEDDED)};

#define LISTED(name) " " #name

const char *jit_disable_passes(const char *names) {
    AUTO_FREE char *copy = strdup(names);
    for (char *rest = copy; rest;) {
        const char *name = strsep(&rest, ",");
        Pass pass = 0;
        while (pass < PASS_COUNT && !same_text(passes[pass].name, name)) {
            pass++;
        }
        if (pass == PASS_COUNT || passes[pass].required) {
            return "the passes that can be left out are:" PASSES(LISTED, SKIP_PASS, LISTED);
        }
        jit_settings.disabled_passes |= 1U << pass;
    }
    return NULL;
}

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

typedef struct Compilation {
    const Request *request;
    Graph graph;
    MachineCode machine_code;
    CodeRoots roots; /* until the code takes them */
} Compilation;

/* Until dead code has gone the passes may look at objects; the rest run outside the VM. */
static bool generate(Thread *thread, Compilation *compilation) {
    Graph *graph = &compilation->graph;
    jmp_buf bail_out;
    graph->bail_out = &bail_out;
    if (setjmp(bail_out)) {
        return false;
    }
    graph_build(graph, thread, compilation->request->loop_monitors);
    inspect(graph, "building");
    for (Pass pass = 0; pass < PASS_COUNT; pass++) {
        if (passes[pass].run && pass_is_enabled(pass)) {
            passes[pass].run(graph);
            inspect(graph, passes[pass].name);
        }
        if (pass == PASS_dead_code) {
            constants_root(graph, &compilation->roots);
            thread_leave(thread, THREAD_BLOCKED);
        }
    }
    machine_emit(graph, &compilation->machine_code);
    return true;
}

static Code *install(Compilation *compilation) {
    Graph *graph = &compilation->graph;
    if ((graph->loop_bci < 0 && body_is_obsolete(graph->body)) || !dependencies_admit(graph)) {
        return NULL;
    }
    Code *code = code_new(graph, &compilation->machine_code);
    if (!code) {
        graph->bailed = BAIL_CODE_SPACE;
        return NULL;
    }
    code->loop_monitors = compilation->request->loop_monitors;
    code->roots = compilation->roots;
    compilation->roots = (CodeRoots){0};
    code_publish(code);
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
    Compilation compilation = {request, {.body = request->body, .loop_bci = request->loop_bci}};
    Graph *graph = &compilation.graph;
    bool generated = generate(thread, &compilation);
    thread_enter(thread);

    mutex_lock(&code_lock);
    Code *code = generated ? install(&compilation) : NULL;
    mutex_unlock(&code_lock);
    if (graph->bailed == BAIL_CODE_SPACE && has_withdrawn_code && dependencies_sweep(thread)) {
        graph->bailed = BAIL_NONE; /* it is asked for again if it stays hot */
    }
    mutex_lock(&code_lock);
    Compilations *history = graph->body->compilations;
    if (graph->loop_bci < 0) {
        history->bailed = graph->bailed;
        history->queued = false;
    } else {
        history->bailed_in_loop = graph->bailed;
        history->queued_loop = false;
    }
    mutex_unlock(&code_lock);
    constants_release(&compilation.roots);
    counters.compilations++;
    counters.compile_nanoseconds += monotonic_nanoseconds() - started;
    report(graph, code, started);
    arena_release(&graph->arena);
}
