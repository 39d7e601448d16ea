/* Most races need one thread to stop at one place, and to stay there while another does its part.
   Switching often and evenly does the first but not the second. So a preemption here also starves
   its thread, as in rr's chaos mode and in Burckhardt et al.'s PCT.

   The place is most likely one that has seldom run, in the program's own code. A look therefore
   counts the visits to its site, and preempts with a chance that falls with them: a hot loop or
   the loading of a class takes little more of the preemptions than a line that runs once.

   No one temper suits every bug, so each seed draws its own. */
#include "vm/threads/chaos.h"

#include "vm/core/loader.h"
#include "vm/outside/clock.h"
#include "vm/threads/park.h"
#include "vm/threads/walker.h"

/* Exponents of two, for draws whose every magnitude is as likely as any other. */
enum {
    MOST_GAP_BITS = 3,         /* ticks between looks, while a thread is fresh */
    MOST_RARITY_BITS = 6,      /* a new site is preempted at every look, down to one in 64 */
    LEAST_STARVATION_BITS = 4, /* ticks */
    MOST_STARVATION_BITS = 22,
    LEAST_IDLE_BITS = 16, /* nanoseconds: 65 us to 130 ms, which outlasts a test's usual sleep */
    MOST_IDLE_BITS = 27,
    MOST_INSTRUCTION_BITS = 6, /* few stretches between two ticks are longer */
};
/* A look costs a deoptimisation. After this many without blocking they come ever more seldom. */
enum { FREE_LOOKS = 4096 };
/* Frames searched for the program's own. Library code any deeper is mostly loading or linking. */
enum { SITE_DEPTH = 8, DEEP_SITE_RARITY = 64 };
enum { SITE_BITS = 16 };

static uint64_t state;
static uint32_t visits[1 << SITE_BITS]; /* sites that collide share a count */

static struct {
    uint64_t gap;
    uint64_t rarity;
    uint64_t passing_rarity;
    bool tells_library_sites_apart; /* else all within one call from the program are one site */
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

/* From 2^least to just under 2^most. */
static uint64_t any_magnitude(unsigned least, unsigned most) {
    uint64_t magnitude = 1ULL << (least + chaos_choose(most - least));
    return magnitude + chaos_choose(magnitude);
}

void turn_seed_chaos(uint64_t seed) {
    state = mix(seed);
    temper.gap = any_magnitude(0, MOST_GAP_BITS);
    temper.rarity = any_magnitude(0, MOST_RARITY_BITS);
    temper.passing_rarity = 2 * any_magnitude(0, MOST_RARITY_BITS);
    temper.tells_library_sites_apart = one_in(2);
    temper.idles = one_in(2);
}

/* ---- Where to preempt ---- */

uint64_t chaos_next_look(Turn *turn) {
    uint64_t heat = turn->looks++ / FREE_LOOKS;
    return 1 + chaos_choose(temper.gap * (1 + heat * heat));
}

void chaos_note_block(Turn *turn) {
    turn->looks -= turn->looks / 64;
}

/* By names, since addresses differ from run to run. */
static uint64_t add_place(uint64_t site, const FrameCursor *frame) {
    return mix(site + frame->method->name->hash) + mix(frame->method->holder->name->hash) +
           (uint64_t)frame->bci;
}

bool chaos_preempts_here(Thread *thread) {
    uint64_t site = 0;
    uint64_t rarity = temper.rarity * DEEP_SITE_RARITY;
    unsigned depth = 0;
    EACH_FRAME (frame, thread) {
        bool is_own = frame.method->holder->loader != &boot_loader;
        if (is_own || (!depth && temper.tells_library_sites_apart)) {
            site = add_place(site, &frame);
        }
        if (is_own) {
            rarity = temper.rarity * (depth && temper.tells_library_sites_apart ? 4 : 1);
        }
        if (is_own || ++depth == SITE_DEPTH) {
            break;
        }
    }
    uint32_t *count = &visits[mix(site) >> (64 - SITE_BITS)];
    *count += *count < UINT32_MAX;
    return one_in(rarity * *count);
}

unsigned chaos_instructions_to_switch(void) {
    return (unsigned)chaos_choose(any_magnitude(2, MOST_INSTRUCTION_BITS));
}

/* ---- Starvation ---- */

void chaos_starve(Turn *turn) {
    uint64_t idle = temper.idles && one_in(2) ? any_magnitude(LEAST_IDLE_BITS, MOST_IDLE_BITS) : 0;
    turn->starvation = (struct Starvation){
        .until_tick = clock_now() + any_magnitude(LEAST_STARVATION_BITS, MOST_STARVATION_BITS),
        .idle_nanoseconds = idle};
}

bool chaos_passes_over(void) {
    return one_in(temper.passing_rarity);
}
