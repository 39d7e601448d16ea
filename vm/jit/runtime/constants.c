#include "vm/jit/runtime/constants.h"

#include "vm/heap/roots.h"
#include "vm/jit/passes/list.h"
#include "vm/jit/runtime/dependencies.h"

static void root(KnownObject *known, CodeRoots *roots) {
    if (known->rooted) {
        return;
    }
    Hierarchy *hierarchy = hierarchy_of(known->owner);
    Handle cell = hierarchy->spare_roots.count ? VECTOR_POP(&hierarchy->spare_roots)
                                               : roots_new_for_code(known->owner);
    heap_set_root(cell, *known->handle);
    known->handle = cell;
    known->rooted = true;
    VECTOR_PUSH(roots, (CodeRoot){cell, known->owner});
}

void constants_root(Graph *graph, CodeRoots *roots) {
    VECTOR_EACH (constant, &graph->objects) {
        if ((*constant)->uses || !pass_is_enabled(PASS_dead_code)) {
            root((*constant)->object, roots);
        }
    }
    VECTOR_EACH (assumption, &graph->assumptions) {
        if (assumption->kind == ASSUME_CALL_SITE) {
            root(((CallSiteBinding *)assumption->subject)->call_site, roots);
        }
    }
}

void constants_release(CodeRoots *roots) {
    VECTOR_EACH (each, roots) {
        heap_set_root(each->cell, NULL);
        VECTOR_PUSH(&each->owner->hierarchy->spare_roots, each->cell);
    }
    VECTOR_FREE(roots);
}

void constants_forget_dead(CodeRoots *roots) {
    for (size_t i = roots->count; i-- > 0;) {
        if (!roots->items[i].owner->marked) {
            VECTOR_SWAP_REMOVE(roots, i);
        }
    }
}
