#include "vm/heap/sizing.h"

#include <stdio.h>

#include "vm/host/machine.h"
#include "vm/host/memory.h"
#include "vm/host/mutex.h"
#include "vm/options/log.h"
#include "vm/options/options.h"

/* A page: capacities are multiples of it. */
#define GRANULE (4 * KIB)
/* Enough for a few allocation buffers. */
#define SMALLEST_YOUNG (64 * KIB)
/* Enough for the mirrors of the classes that start-up loads. */
#define SMALLEST_OLD (256 * KIB)
/* One huge page, and HotSpot's least -Xmx. */
#define SMALLEST_HEAP (2 * MIB)
/* With these two, all the spaces' addresses fit between 2 and 32 GiB. */
#define LARGEST_HEAP (26 * GIB)
#define ADDRESS_BUDGET (29 * GIB)
/* Without -Xms the heap starts no larger than this. Eden is most of what a short job keeps
   resident, and it stays in the last-level cache for as long as little survives. */
#define LARGEST_START (48 * MIB)
#define SMALL_HEAP (2 * LARGEST_START)
/* HotSpot's InitialRAMPercentage, and the default -Xmx that it gives a machine of 252 to 504 MiB.
 */
#define USUAL_START_PERCENTAGE (100.0 / 64)
#define SMALL_MACHINE_HEAP (126 * MIB)

enum {
    /* Copying a byte costs about as much as allocating twenty. */
    COPY_COST = 20,
    /* Fresh memory costs more than copying, so the heap doubles only when this many edens have been
       copied, which would have paid for it. */
    EDENS_BEFORE_DOUBLING = 4,
    /* Scanning a frame costs about as much as allocating 500 bytes. With this much eden for each,
       stacks add a quarter to the cost of allocation. */
    EDEN_PER_FRAME = 2048,
    /* A replay must not run out where its recording did not. Yet it keeps dead slots and referents
       longer, and a debugger's birth number can make a small object half as large again. */
    REPLAY_FACTOR = 2,
};

Sizing sizing;

static size_t expected_promotion;
static bool nearly_all_survived; /* the last minor collection */
static size_t copied_since_doubling;
static size_t size_for_stacks; /* the heap whose eden repays the scanning of the threads' stacks */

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
    /* With its two survivor spaces, young can need 5/3 of its size in addresses. */
    sizing.largest_young =
        SMALLER(sizing.maximum - SMALLEST_OLD, (ADDRESS_BUDGET - sizing.maximum) / 5 * 3);
    sizing.largest_young = young_share(sizing.maximum);
}

static size_t percentage(size_t size, double percent) {
    return (size_t)((double)size * percent / 100);
}

static bool refuse(const char *reason) {
    fprintf(stderr, "Error: %s\n", reason);
    return false;
}

static size_t available_memory(void) {
    return options.maximum_memory ? options.maximum_memory : machine_memory();
}

size_t sizing_wanted_maximum(void) {
    if (options.maximum_heap) {
        return options.maximum_heap;
    }
    /* As HotSpot: a share of the memory, or up to half on a very small machine. */
    size_t available = available_memory();
    size_t maximum = LARGER(percentage(available, options.maximum_heap_percentage),
                            SMALLER(available / 2, SMALL_MACHINE_HEAP));
    maximum = LARGER(maximum, REPLAY_FACTOR * options.recorded_heap);
    return LARGER(SMALLER(maximum, LARGEST_HEAP), options.initial_heap);
}

bool sizing_initialize(void) {
    size_t maximum = sizing_wanted_maximum();
    if (options.initial_heap > maximum) {
        return refuse("the initial heap size (-Xms) is larger than the maximum (-Xmx)");
    }
    if (maximum > LARGEST_HEAP) {
        print_notice(
            stderr, "Vitro limits the heap (-Xmx) to %zug, not %zum: its references have 32 bits\n",
            LARGEST_HEAP / GIB, maximum / MIB);
        maximum = LARGEST_HEAP;
        options.initial_heap = SMALLER(options.initial_heap, maximum);
    }
    size_t usual_start = percentage(available_memory(), options.initial_heap_percentage);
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

bool sizing_start(void) {
    sizing.first = divide_total(sizing.initial);
    sizing.first.old = LARGER(sizing.first.old, SMALLEST_OLD);
    if (!heap_commit(sizing.first)) {
        return refuse("the system refused the memory for the initial heap (-Xms)");
    }
    sizing_apply(sizing.first);
    return true;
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

static size_t comfortable_size(void) {
    return LARGER(sizing.comfortable, size_for_stacks);
}

/* Refuses to go past comfort, and when a space is already larger than it would become. */
static bool grow_to(size_t wanted) {
    size_t total = heap_total_bytes();
    Capacities grown = divide_total(SMALLER(align_up(wanted, HUGE_PAGE_SIZE), comfortable_size()));
    if (total >= comfortable_size() || grown.old < region_capacity(OLD) ||
        grown.old < region_used(OLD) || grown.eden < region_capacity(EDEN) ||
        grown.survivor < region_capacity(SURVIVOR) || !heap_commit(grown)) {
        return false;
    }
    sizing_apply(grown);
    return true;
}

/* While a program only builds, a larger eden saves no copying, and adds its size to the peak. If
   the objects merely live long, grow_for_copying or the next full collection enlarges it. */
static bool grow_old_alone(size_t old) {
    Capacities grown = {
        region_capacity(EDEN), region_capacity(SURVIVOR),
        SMALLER(align_up(old, HUGE_PAGE_SIZE), divide_total(comfortable_size()).old)};
    if (!nearly_all_survived || grown.eden < LARGEST_START ||
        grown.eden + 2 * grown.survivor + grown.old > sizing.maximum || !heap_commit(grown)) {
        return false;
    }
    sizing_apply(grown);
    return true;
}

bool sizing_grow_old(size_t size) {
    size_t needed = region_used(OLD) + size;
    if (needed > region_capacity(OLD) && needed <= divide_total(comfortable_size()).old) {
        /* An eighth more, so that slow promotion does not resize after every collection. */
        size_t wanted = needed + needed / 8;
        if (!grow_old_alone(wanted)) {
            grow_to(total_around(wanted));
        }
    }
    return region_has_room(OLD, size);
}

bool sizing_stretch_old(Demand demand) {
    static Mutex lock = MUTEX(HEAP_SIZE);
    size_t more = align_up(demand.size + demand.margin, GRANULE);
    mutex_lock(&lock);
    Capacities grown = {region_capacity(EDEN), region_capacity(SURVIVOR),
                        region_capacity(OLD) + more};
    if (!demand_fits(demand) && heap_total_bytes() + more <= sizing.maximum && heap_commit(grown)) {
        __atomic_store_n(&OLD->end, OLD->end + more, __ATOMIC_RELAXED);
    }
    mutex_unlock(&lock);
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

/* Copying that costs less than the filling of eden did is not worth more memory. But a small heap
   collects so often that all of it counts. */
static void grow_for_copying(size_t copied) {
    if (copied * COPY_COST > region_capacity(EDEN) || heap_total_bytes() < SMALL_HEAP) {
        copied_since_doubling += copied;
    }
    if (copied_since_doubling > EDENS_BEFORE_DOUBLING * region_capacity(EDEN) &&
        grow_to(2 * heap_total_bytes())) {
        copied_since_doubling = 0;
    }
}

/* Stacks cost the same however little survives, so only rarer collections make them cheaper. The
   heap at most doubles each time, so one deep recursion does not make it huge. */
static void grow_for_stacks(size_t frames) {
    size_t wanted = options.young_size ? 0 : frames * EDEN_PER_FRAME * (options.new_ratio + 1);
    size_for_stacks = round_down(SMALLER(LARGER(wanted, size_for_stacks / 2), sizing.maximum));
    size_t total = heap_total_bytes();
    if (wanted > total + total / 2) {
        grow_to(SMALLER(wanted, 2 * total));
    }
}

void sizing_after_minor(size_t survived, size_t promoted, size_t frames_scanned) {
    expected_promotion = (expected_promotion + promoted) / 2;
    char *fresh = (char *)align_up((uintptr_t)LARGER(OLD->top, OLD->clean), HUGE_PAGE_SIZE);
    if (promoted > HUGE_PAGE_SIZE && fresh < OLD->base + OLD->committed) {
        heap_try_huge_page(fresh);
    }
    nearly_all_survived = survived + promoted > region_capacity(EDEN) / 20 * 19;
    grow_for_copying(survived + promoted);
    grow_for_stacks(frames_scanned);
}

/* ---- Plans. `needed` is what old must hold, and `most` the limit on the whole heap. ---- */

/* Old gets as much again as is live, so the work of full collections stays in proportion to
   promotion. The heap shrinks only once it is twice too large. */
static size_t wanted_total(size_t needed) {
    size_t wanted = total_around(2 * needed);
    size_t current = heap_total_bytes();
    size_t kept = SMALLER(current, LARGER(2 * wanted, comfortable_size()));
    return LARGER(wanted, kept);
}

/* In the last sixteenth of the heap, eden takes nearly all that is free. Each collection there is a
   full one if much survives, and a program that is going to run out should get there in a few. */
static Capacities plan_nearly_full(size_t needed, size_t most) {
    size_t spare = most - needed;
    size_t eden = SMALLER(round_down(spare / 8 * 7), sizing_maximum_of(SPACE_EDEN));
    eden = spare - eden < ERROR_RESERVE ? 0 : eden;
    return (Capacities){eden, 0, most - eden};
}

static Capacities plan_around(size_t needed, size_t most) {
    if (needed > most / 16 * 15) {
        return plan_nearly_full(needed, most);
    }
    size_t total = SMALLER(wanted_total(needed), most);
    size_t spare = total - SMALLER(total, needed);
    /* As the heap fills, young yields, keeping three quarters of what is free. */
    size_t young = SMALLER(young_share(total), round_down(spare / 4 * 3));
    if (options.young_size && young_share(total) + SMALLEST_YOUNG <= spare) {
        young = young_share(total);
    }
    return divide(young, LARGER(total - young, needed));
}

static Capacities plan_within(size_t live, Demand demand, size_t most) {
    Capacities plan = plan_around(live, most);
    bool fits_eden = !demand.old && demand.size <= plan.eden;
    size_t needed = live + demand.size + demand.margin;
    return fits_eden || needed > most ? plan : plan_around(needed, most);
}

/* Each refusal halves the growth that is asked for. Old alone already has the memory for all that
   the heap holds, so there is always a last resort. */
Capacities sizing_plan(size_t live, Demand demand) {
    size_t assured = OLD->committed;
    for (size_t growth = sizing.maximum - assured;; growth = round_down(growth / 2)) {
        Capacities plan = plan_within(live, demand, assured + growth);
        if (heap_commit(plan)) {
            return plan;
        }
        if (!growth) {
            return (Capacities){.old = assured};
        }
    }
}
