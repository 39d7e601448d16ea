/* What a node has learnt about the classes that it met, so that a hot condition looks each name up
   once. An entry is written by the one thread that claimed it, and is read only once its class has
   been published. */
#pragma once

#include <stdatomic.h>

#include "protocol/expression/expression.h"

enum { LOOKUP_CACHE_SIZE = 4 };

typedef struct Lookup {
    HostMember field;
    bool matches; /* for a cast or instanceof */
} Lookup;

struct LookupCache {
    _Atomic(HostClass *) classes[LOOKUP_CACHE_SIZE];
    Lookup lookups[LOOKUP_CACHE_SIZE];
    atomic_uint claimed;
};

static inline const Lookup *cache_find(LookupCache *cache, HostClass *class) {
    for (int i = 0; cache && class && i < LOOKUP_CACHE_SIZE; i++) {
        if (atomic_load_explicit(&cache->classes[i], memory_order_acquire) == class) {
            return &cache->lookups[i];
        }
    }
    return NULL;
}

static inline void cache_remember(LookupCache *cache, HostClass *class, Lookup lookup) {
    if (!cache || !class || atomic_load(&cache->claimed) >= LOOKUP_CACHE_SIZE) {
        return;
    }
    unsigned index = atomic_fetch_add(&cache->claimed, 1);
    if (index < LOOKUP_CACHE_SIZE) {
        cache->lookups[index] = lookup;
        atomic_store_explicit(&cache->classes[index], class, memory_order_release);
    }
}
