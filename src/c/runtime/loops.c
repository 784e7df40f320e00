/*
 * Follows each thread round its loops, so that one with nothing to do gives way.
 *
 * The program is not optimised, so its local variables are all in its stack frame. If that is as it
 * was a lap ago, and nothing that could steer any thread has changed, the thread is idle.
 */
#include "runtime.h"

/* How many laps that consult chance or the clock go by before the thread counts as idle. */
enum { CHANCY_LAPS = 200 };
/* A thread that blocks this often without coming back to its loop has left it. */
enum { BLOCKS_A_LAP = 8 };
/* So many laps that touch only local variables cost as much as one step. */
enum { LOCAL_LAPS_A_STEP = 20 };
/* A larger frame is taken to have changed. */
enum { MAX_FRAME = 1 << 16, SAVED_REGISTERS = 5 };

bool is_idle(const Thread *it) {
    return it->idle_epoch == epoch && it->blocks_since_idle <= BLOCKS_A_LAP;
}

void did(Thread *me, int deed) {
    bool is_news = has_company && me->did[deed] != me->laps;
    if (is_news && (deed == CHANCED || deed == TIMED)) record(me, CHANCE, NULL, 0, 0);
    me->did[deed] = me->laps;
    me->blocks_since_idle += deed == WAITED || deed == SLEPT;
}

/* The thread has changed something at this address that only it can see. */
void moved(Thread *me, uintptr_t address) {
    for (int i = 0; i < me->depth; i++) me->loops[i].has_moved |= address >= me->loops[i].frame;
}

static void reach_head(Thread *me, Loop *it, uint64_t digest) {
    bool has[DEEDS], is_a_lap = it->laps++ > 0;
    for (int deed = 0; deed < DEEDS; deed++) has[deed] = me->did[deed] >= it->visit;
    bool computes = it->has_moved || has[COMPUTED] || (has[CHANCED] && !has[LOOKED] && !has[SLEPT]);
    bool repeats = is_a_lap && !computes && digest == it->digest;
    uint32_t began = it->event;
    if (me->idle_in == it->site) me->idle_epoch = 0;
    it->quiet_laps = repeats && it->epoch == epoch ? it->quiet_laps + 1 : 0;
    bool takes_chances = has[CHANCED] || has[TIMED];
    if (it->quiet_laps >= (takes_chances ? CHANCY_LAPS : 2)) {
        me->idle_in = it->site, me->idle_epoch = epoch, me->blocks_since_idle = 0;
        is_chancy |= takes_chances;
    }
    /* Laps that touch nothing but local variables are of no account, however many they are. */
    static uint32_t quiet_until, local_laps;
    bool is_local = !repeats && event_count == quiet_until;
    if (!is_local || (!is_a_lap && me->visits[it->site]++ == 0)) {
        record(me, repeats ? REPEAT : is_a_lap ? LAP : LOOP, NULL, digest + computes * me->laps, 0);
    }
    quiet_until = repeats ? 0 : event_count;
    it->digest = digest, it->epoch = epoch, it->event = event_count, it->has_moved = false;
    it->visit = ++me->laps;
    if (repeats && is_exact) {
        if (!has[WAITED]) rest(me, began);
    } else if (repeats && is_idle(me)) {
        me->resting_in = rounds, me->yields = true;
    } else if (!repeats) {
        if (!is_a_lap || (is_local && ++local_laps % LOCAL_LAPS_A_STEP != 0)) return;
        if (!is_idle(me)) stirred();
    }
    step(me, false);
}

void spin(Thread *me) {
    for (Loop it = {.site = me->site};;) reach_head(me, &it, 0);
}

/* The compiler calls this at the start of each basic block. */
void __sanitizer_cov_trace_pc(void) {
    /* A `register` variable is in no frame but this one, where its register is now saved. */
    __builtin_unwind_init();
    uint64_t **hook = __builtin_frame_address(0), *frame = hook[0];
    Thread *me = self;
    if (!me || me->is_inside) return;
    if (me->pending.variable) settle(me, true);
    int site = site_of(hook[1]);
    if (!site) return;
    me->is_inside = true;
    me->site = me->touched_at = site;
    if (sites[site].refusal) refuse("null", sites[site].refusal);
    Loop *it = NULL;
    for (; me->depth > 0; me->depth--, it = NULL) {
        it = &me->loops[me->depth - 1];
        bool is_within = site >= it->site && sites[site].address < sites[it->site].loop_end;
        if (it->frame > (uintptr_t)frame || (it->frame == (uintptr_t)frame && is_within)) break;
    }
    if (sites[site].loop_end) {
        if (!it || it->site != site || it->frame != (uintptr_t)frame) {
            me->depth -= me->depth == MAX_LOOPS;
            *(it = &me->loops[me->depth++]) = (Loop){.site = site, .frame = (uintptr_t)frame};
        }
        uint64_t digest = me->balance, *word = (uint64_t *)hook - SAVED_REGISTERS;
        it->has_moved |= (frame - word) * sizeof *word > MAX_FRAME;
        if (it->has_moved) word = frame;
        for (; word < frame; word++) digest = (digest ^ digest >> 32 ^ *word) * 0x9e3779b97f4a7c15;
        reach_head(me, it, mix(digest));
    }
    if (sites[site].flags & CHANCY) did(me, CHANCED);
    if (sites[site].flags & OPAQUE) did(me, COMPUTED);
    if (sites[site].flags & OPAQUE && live > 1) blur(me);
    me->is_inside = false;
}
