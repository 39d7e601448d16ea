/* Most races need one thread to stop at one place, and to stay there while another does its part.
   Switching often and evenly does the first but not the second. So a preemption here also starves
   its thread, as in rr's chaos mode and in Burckhardt et al.'s PCT.

   That place is most likely an access to shared memory that has seldom run, in the program's own
   code. So each such *site* counts its visits, and preempts with a chance that falls with them: a
   hot loop or the loading of a class takes few more preemptions than a line that runs once.

   No one temper suits every bug, so each seed draws its own. */
#include "vm/threads/chaos.h"

#include "protocol/bytecode/opcodes.h"
#include "vm/core/loader.h"
#include "vm/outside/clock.h"
#include "vm/threads/walker.h"

/* Exponents of two, for draws whose every magnitude is as likely as any other. */
enum {
    MOST_RARITY_BITS = 6,      /* a site preempts at every first visit, down to one in 64 */
    LEAST_STARVATION_BITS = 4, /* ticks */
    MOST_STARVATION_BITS = 22,
    LEAST_IDLE_BITS = 20, /* nanoseconds: 1 to 270 ms, which outlasts a test's usual sleep */
    MOST_IDLE_BITS = 28,
};
/* A walk is slow. After this many without blocking, a thread's come ever more seldom. */
enum { FREE_WALKS = 4096 };
/* Frames searched for the program's own. Library code any deeper is mostly loading or linking. */
enum { SITE_DEPTH = 8 };
/* How much more seldom the library's sites preempt, as they are so many. */
enum { LIBRARY_SITE_RARITY = 4, DEEP_SITE_RARITY = 64 };
enum { SITE_BITS = 16 };

/* What counts as a site within the library. */
typedef enum LibrarySites {
    LIBRARY_SPARED,   /* hardly anything, so that a thread starved in the program stays so */
    LIBRARY_BY_CALL,  /* all that runs within one call from the program */
    LIBRARY_BY_PLACE, /* each access, for races within the library's unsynchronised classes */
    LIBRARY_SITES_COUNT
} LibrarySites;

/* The next preemption of another thread often ends a starvation. So one in this many at the
   program's own accesses is *quiet*: it is of the longest, and nothing else is disturbed while it
   lasts. */
enum { QUIET_RARITY = 3 };
/* A thread that wakes another is walked afresh, but at most once in so many ticks. */
enum { COOLING_TICKS = 1 << 20 };

static const Turn *quiet_victim;
static uint64_t state;
static uint32_t visits[1 << SITE_BITS]; /* sites that collide share a count */

static struct {
    uint64_t rarity;
    uint64_t passing_rarity;
    LibrarySites library_sites;
    bool starves_alike; /* then a starved thread runs again when the others are starved too */
    bool idles;
} temper;

/* SplitMix64. */
static uint64_t mix(uint64_t bits) {
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
    return bits ^ bits >> 31;
}

uint64_t chaos_choose(uint64_t count) {
    state += 0x9e3779b97f4a7c15;
    return mix(state) % count;
}

static bool one_in(uint64_t count) {
    return !chaos_choose(count);
}

static bool is_quiet(void) {
    return quiet_victim && quiet_victim->starvation.until_tick > clock_now();
}

/* From 2^least to just under 2^most. */
static uint64_t any_magnitude(unsigned least, unsigned most) {
    uint64_t magnitude = 1ULL << (least + chaos_choose(most - least));
    return magnitude + chaos_choose(magnitude);
}

void turn_seed_chaos(uint64_t seed) {
    state = mix(seed);
    temper.rarity = any_magnitude(0, MOST_RARITY_BITS);
    temper.passing_rarity = any_magnitude(1, MOST_RARITY_BITS);
    temper.library_sites = (LibrarySites)chaos_choose(LIBRARY_SITES_COUNT);
    temper.starves_alike = one_in(2);
    temper.idles = one_in(2);
}

/* ---- Where to preempt ---- */

uint64_t chaos_next_walk(Turn *turn) {
    uint64_t heat = turn->walks++ / FREE_WALKS;
    return 1 + chaos_choose(1 + 8 * heat * heat);
}

bool chaos_starts_afresh(Turn *turn, bool has_started_thread) {
    if (!has_started_thread && clock_now() < turn->fresh_at + COOLING_TICKS) {
        return false;
    }
    turn->walks = 0;
    turn->fresh_at = clock_now();
    return true;
}

bool chaos_gives_way(bool to_new_thread) {
    return !is_quiet() && one_in(to_new_thread ? 3 : temper.passing_rarity);
}

void chaos_note_block(Turn *turn) {
    turn->walks -= turn->walks / 64;
}

static bool is_call(Opcode opcode) {
    return opcode >= OP_INVOKEVIRTUAL && opcode <= OP_NEW; /* which may run an initialiser */
}

/* No other thread could tell a switch before any other instruction from one after it. */
static bool may_touch_shared_state(Opcode opcode) {
    return (opcode >= OP_IALOAD && opcode <= OP_SALOAD) ||
           (opcode >= OP_IASTORE && opcode <= OP_SASTORE) ||
           (opcode >= OP_GETSTATIC && opcode <= OP_PUTFIELD) || is_call(opcode) ||
           opcode == OP_MONITORENTER || opcode == OP_MONITOREXIT;
}

/* By names, since addresses differ from run to run. */
static uint64_t add_place(uint64_t site, const FrameCursor *frame) {
    return mix(site + frame->method->name->hash) + mix(frame->method->holder->name->hash) +
           (uint64_t)frame->bci;
}

typedef struct ChaosSite {
    uint64_t hash;
    uint64_t rarity;
} ChaosSite;

static bool is_programs_own(const FrameCursor *frame) {
    return frame->method->holder->loader != &boot_loader;
}

/* Library code is known by the program's call that has led to it. */
static ChaosSite find_site(FrameCursor frame) {
    if (is_programs_own(&frame)) {
        return (ChaosSite){add_place(0, &frame), 1};
    }
    ChaosSite site = {0, 1};
    if (temper.library_sites == LIBRARY_SPARED) {
        return (ChaosSite){0, DEEP_SITE_RARITY};
    }
    if (temper.library_sites == LIBRARY_BY_PLACE) {
        site = (ChaosSite){add_place(0, &frame), LIBRARY_SITE_RARITY};
    }
    for (unsigned depth = 1; depth < SITE_DEPTH && frame_next(&frame); depth++) {
        if (is_programs_own(&frame)) {
            return (ChaosSite){add_place(site.hash, &frame), site.rarity};
        }
    }
    return (ChaosSite){site.hash, DEEP_SITE_RARITY};
}

bool chaos_preempts_here(Thread *thread) {
    FrameCursor top;
    if (is_quiet() || !frame_first(&top, thread) ||
        !may_touch_shared_state(top.body->code[top.bci])) {
        return false;
    }
    ChaosSite site = find_site(top);
    uint32_t *count = &visits[mix(site.hash) >> (64 - SITE_BITS)];
    *count += *count < UINT32_MAX;
    bool preempts = one_in(temper.rarity * site.rarity * *count);
    if (preempts && is_programs_own(&top) && !is_call(top.body->code[top.bci]) &&
        one_in(QUIET_RARITY)) {
        quiet_victim = thread->platform->turn;
    }
    return preempts;
}

/* ---- Starvation ---- */

void chaos_starve(Turn *turn) {
    uint64_t idle = temper.idles && one_in(2) ? any_magnitude(LEAST_IDLE_BITS, MOST_IDLE_BITS) : 0;
    uint64_t ticks = temper.starves_alike || turn == quiet_victim
                         ? 1 << MOST_STARVATION_BITS
                         : any_magnitude(LEAST_STARVATION_BITS, MOST_STARVATION_BITS);
    turn->starvation = (struct Starvation){clock_now() + ticks, idle};
}

void chaos_end_starvation(Turn *turn) {
    turn->starvation = (struct Starvation){0};
    if (turn == quiet_victim) {
        quiet_victim = NULL;
    }
}

bool chaos_passes_over(void) {
    return !is_quiet() && one_in(temper.passing_rarity);
}
