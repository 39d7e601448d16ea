#include "vm/heap/sizing.h"

#include <stdio.h>

#include "vm/heap/memory.h"
#include "vm/runtime/machine.h"
#include "vm/runtime/options.h"

#define GRANULE (4 * KIB)
#define SMALLEST_YOUNG (64 * KIB)
#define SMALLEST_HEAP (2 * MIB)
/* With these two, all the spaces' addresses fit between 2 and 32 GiB. */
#define LARGEST_HEAP (26 * GIB)
#define ADDRESS_BUDGET (29 * GIB)
/* Without -Xms the heap starts no larger than this. Eden is most of what a short job keeps
   resident, and it stays in the last-level cache for as long as little survives. */
#define LARGEST_START (48 * MIB)
#define SMALL_HEAP (2 * LARGEST_START)
#define USUAL_START_PERCENTAGE (100.0 / 64)

Sizing sizing;

static size_t expected_promotion;
static size_t burden; /* bytes copied since the heap last doubled */

static size_t round_down(size_t size) {
    return size & ~(GRANULE - 1);
}

/* The young generation's part of a heap of this size. */
static size_t young_share(size_t total) {
    size_t share = options.young_size ? options.young_size : total / (options.new_ratio + 1);
    return round_down(LARGER(SMALLEST_YOUNG, SMALLER(share, sizing.largest_young)));
}

static void set_maximum(size_t maximum) {
    sizing.maximum = align_up(LARGER(maximum, SMALLEST_HEAP), HUGE_PAGE_SIZE);
    sizing.initial = SMALLER(sizing.initial, sizing.maximum);
    sizing.comfortable = SMALLER(sizing.comfortable, sizing.maximum);
    sizing.largest_young =
        SMALLER(sizing.maximum - SMALLEST_HEAP / 8, (ADDRESS_BUDGET - sizing.maximum) / 5 * 3);
    sizing.largest_young = young_share(sizing.maximum);
}

static size_t percentage(size_t size, double percent) {
    return (size_t)((double)size * percent / 100);
}

static bool refuse(const char *reason) {
    fprintf(stderr, "Error: %s\n", reason);
    return false;
}

bool sizing_initialize(void) {
    size_t available = options.maximum_memory ? options.maximum_memory : machine_memory();
    size_t maximum = options.maximum_heap;
    if (!maximum) {
        /* As HotSpot: a share of the memory, or up to half on a very small machine. */
        maximum = LARGER(percentage(available, options.maximum_heap_percentage),
                         SMALLER(available / 2, 126 * MIB));
        maximum = LARGER(SMALLER(maximum, LARGEST_HEAP), options.initial_heap);
    }
    if (options.initial_heap > maximum) {
        return refuse("the initial heap size (-Xms) is larger than the maximum (-Xmx)");
    }
    if (maximum > LARGEST_HEAP) {
        return refuse("the heap size is too large: with 32-bit references the most is 26g");
    }
    size_t usual_start = percentage(available, options.initial_heap_percentage);
    bool start_is_chosen = options.initial_heap_percentage != USUAL_START_PERCENTAGE;
    size_t initial = options.initial_heap ? options.initial_heap
                     : start_is_chosen    ? usual_start
                                          : SMALLER(usual_start, LARGEST_START);
    size_t around_young = options.young_size * (options.initial_heap ? 1 : options.new_ratio + 1);
    sizing.initial = align_up(LARGER(LARGER(initial, 1), around_young), HUGE_PAGE_SIZE);
    sizing.comfortable = round_down(LARGER(usual_start, sizing.initial));
    set_maximum(maximum);
    return true;
}

bool sizing_settle_for_less(void) {
    size_t half = sizing.maximum / 2;
    if (options.maximum_heap || half < LARGER(options.initial_heap, SMALLEST_HEAP)) {
        return false;
    }
    set_maximum(half);
    return true;
}

size_t sizing_survivor(size_t young) {
    return round_down(young / (options.survivor_ratio + 2));
}

static Capacities divide(size_t young, size_t old) {
    size_t survivor = sizing_survivor(young);
    return (Capacities){young - 2 * survivor, survivor, old};
}

static Capacities divide_total(size_t total) {
    size_t young = young_share(total);
    return divide(young, total - SMALLER(total, young));
}

size_t sizing_maximum_of(Space space) {
    Capacities most = divide_total(sizing.maximum);
    return space == SPACE_OLD ? most.old : space == SPACE_EDEN ? most.eden : most.survivor;
}

void sizing_apply(Capacities capacities) {
    region_resize(EDEN, capacities.eden);
    region_resize(&heap.regions[SPACE_SURVIVOR0], capacities.survivor);
    region_resize(&heap.regions[SPACE_SURVIVOR1], capacities.survivor);
    region_resize(OLD, capacities.old);
}

void sizing_start(void) {
    sizing.first = divide_total(sizing.initial);
    sizing.first.old = LARGER(sizing.first.old, SMALLEST_HEAP / 8);
    sizing_apply(sizing.first);
}

Region *demand_region(Demand demand) {
    return demand.old || demand.size > region_capacity(EDEN) ? OLD : EDEN;
}

bool demand_fits(Demand demand) {
    const Region *region = demand_region(demand);
    return region_has_room(region, demand.size + (region == OLD ? demand.margin : 0));
}

/* A heap whose old generation has at least this size. */
static size_t total_around(size_t old) {
    size_t young = options.young_size ? options.young_size : old / LARGER(options.new_ratio, 1);
    return align_up(old + young, HUGE_PAGE_SIZE);
}

/* Refuses to go past comfort, and when a space is already larger than it would become. */
static bool grow_to(size_t wanted) {
    size_t total = heap_total_bytes();
    Capacities grown = divide_total(SMALLER(align_up(wanted, HUGE_PAGE_SIZE), sizing.comfortable));
    if (total >= sizing.comfortable || grown.old < region_capacity(OLD) ||
        grown.old < region_used(OLD) || grown.eden < region_capacity(EDEN) ||
        grown.survivor < region_capacity(SURVIVOR)) {
        return false;
    }
    sizing_apply(grown);
    return true;
}

bool sizing_grow_old(size_t size) {
    size_t needed = region_used(OLD) + size;
    if (needed > region_capacity(OLD) && needed <= divide_total(sizing.comfortable).old) {
        grow_to(total_around(needed + needed / 8));
    }
    return region_has_room(OLD, size);
}

bool sizing_stretch_old(Demand demand) {
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    size_t more = align_up(demand.size + demand.margin, GRANULE);
    pthread_mutex_lock(&lock);
    if (!demand_fits(demand) && heap_total_bytes() + more <= sizing.maximum) {
        __atomic_store_n(&OLD->end, OLD->end + more, __ATOMIC_RELAXED);
    }
    pthread_mutex_unlock(&lock);
    return demand_fits(demand);
}

bool sizing_expects_overflow(void) {
    size_t young = region_used(EDEN) + region_used(SURVIVOR);
    size_t total = heap_total_bytes();
    size_t room = region_capacity(OLD) - region_used(OLD) + LARGER(sizing.maximum, total) - total;
    if (SMALLER(expected_promotion, young) <= room) {
        return false;
    }
    expected_promotion /= 2; /* or one burst would make every later collection a full one */
    return true;
}

void sizing_after_minor(size_t survived, size_t promoted) {
    expected_promotion = (expected_promotion + promoted) / 2;
    char *fresh = (char *)align_up((uintptr_t)LARGER(OLD->top, OLD->clean), HUGE_PAGE_SIZE);
    if (promoted > HUGE_PAGE_SIZE && fresh < heap.young_base) {
        heap_try_huge_page(fresh);
    }
    /* Copying a twentieth of eden costs about as much as filling it did. Fresh memory costs more
       than copying, so the heap doubles only when the copying so far would have paid for it. A
       small heap collects so often that all copying counts. */
    size_t copied = survived + promoted;
    burden += copied > region_capacity(EDEN) / 20 || heap_total_bytes() < SMALL_HEAP ? copied : 0;
    if (burden > 4 * region_capacity(EDEN) && grow_to(2 * heap_total_bytes())) {
        burden = 0;
    }
}

/* Old gets as much again as is live, so the work of full collections stays in proportion to
   promotion. The heap shrinks only once it is twice too large. */
static size_t wanted_total(size_t needed) {
    size_t wanted = total_around(2 * needed);
    size_t current = heap_total_bytes();
    size_t kept = SMALLER(current, LARGER(2 * wanted, sizing.comfortable));
    return SMALLER(LARGER(wanted, kept), sizing.maximum);
}

/* In the last sixteenth of the heap, eden takes nearly all that is free. Each collection there is a
   full one if much survives, and a program that is going to run out should get there in a few. */
static Capacities plan_nearly_full(size_t needed) {
    size_t spare = sizing.maximum - needed;
    size_t eden = SMALLER(round_down(spare / 8 * 7), sizing_maximum_of(SPACE_EDEN));
    eden = spare - eden < ERROR_RESERVE ? 0 : eden;
    return (Capacities){eden, 0, sizing.maximum - eden};
}

static Capacities plan_around(size_t needed) {
    if (needed > sizing.maximum / 16 * 15) {
        return plan_nearly_full(needed);
    }
    size_t total = wanted_total(needed);
    size_t spare = total - SMALLER(total, needed);
    /* As the heap fills, young yields, keeping three quarters of what is free. */
    size_t young = SMALLER(young_share(total), round_down(spare / 4 * 3));
    if (options.young_size && young_share(total) + SMALLEST_YOUNG <= spare) {
        young = young_share(total);
    }
    return divide(young, LARGER(total - young, needed));
}

Capacities sizing_plan(size_t live, Demand demand) {
    Capacities plan = plan_around(live);
    bool fits_eden = !demand.old && demand.size <= plan.eden;
    size_t needed = live + demand.size + demand.margin;
    return fits_eden || needed > sizing.maximum ? plan : plan_around(needed);
}
