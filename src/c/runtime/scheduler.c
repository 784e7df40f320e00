/*
 * Runs one thread at a time, on a virtual clock. Left alone, threads take turns: each runs until it
 * blocks, gives way or has had a long slice. The plan departs from that by holding one up.
 */
#include "runtime.h"

enum { SLICE_STEPS = 1000, EXACT_STEPS = 15000, STEP_NANOS = 1000, STEPS_A_SWITCH = 25 };
/* How many goes idle threads get, once the program has stood still for PATIENCE. */
enum { QUIET_ROUNDS = 50, CHANCY_ROUNDS = 1000 };
#define PATIENCE (600 * SECOND)
/* How many of the program's longest sleeps a long pause lasts for. */
enum { SLEEPS_A_LONG_PAUSE = 16 };

/* All threads by number, and the live ones in the order in which they last stopped running. */
Thread *threads[MAX_THREADS], *queue[MAX_THREADS];
int thread_count, live;
int64_t now;
/* Counts of changes that could steer a thread, and of the times that idle ones got another go. */
uint64_t epoch = 1, rounds = 1, steps;
bool is_chancy;

static int64_t changed_at, longest_sleep;
static uint64_t changed_in_round, slice_end, switches;
static bool is_any_paused;

/* It leaves `errno` alone. */
long system_call(long number, long a, long b, long c, long d, long e, long f) {
    register long r10 __asm__("r10") = d, r8 __asm__("r8") = e, r9 __asm__("r9") = f;
    __asm__ volatile("syscall" : "+a"(number) : "D"(a), "S"(b), "d"(c), "r"(r10), "r"(r8), "r"(r9)
                     : "rcx", "r11", "memory");
    return number;
}

/* Slices and delays draw apart, so that a run's delays alone give the same run again. */
static uint32_t below(uint32_t bound, bool is_for_a_slice) {
    static uint64_t draws[2];
    uint64_t seed = (uint64_t)plan.seed[is_for_a_slice] << 32 | plan.seed[!is_for_a_slice];
    return mix(seed + ++draws[is_for_a_slice] * 0x9e3779b97f4a7c15) % bound;
}

void stirred(void) {
    changed_at = now;
    changed_in_round = rounds;
}

void changed(void) {
    epoch++, rounds++;
    is_chancy = false;
    stirred();
}

static bool is_over(const Wait *wait) {
    if (wait->reason == BLOCK_SIGNAL && wait->on->offer) return true;
    return wait->busy ? *wait->busy == 0 : wait->is_woken;
}

bool can_run(const Thread *it) {
    return !it->wait || is_over(it->wait) || it->wait->deadline <= now
        || (it->wait->is_cancellable && it->is_cancelled && !it->ignores_cancel)
        || (it->wait->lap[1] && !is_exact);
}

static bool is_ready(const Thread *it) {
    return it->is_alive && !it->pause.holds && it->resting_in != rounds && can_run(it);
}

/* Whether it will run again, but only to find that nothing has changed. */
static bool is_polling(const Thread *it) {
    return is_idle(it) && (!it->wait || it->wait->deadline != NEVER);
}

static int64_t timer(const Thread *it) {
    return it->wait && !is_polling(it) ? it->wait->deadline : NEVER;
}

/* Moves the clock, and records `op`, unless it is 0, of each thread whose time is then up. */
void advance(Thread *me, int64_t time, int op) {
    record(me, TIME, NULL, MIN(time / MILLISECOND, UINT32_MAX), 0);
    for (int i = 0; op && i < live; i++) {
        if (timer(queue[i]) == time) record(me, op, NULL, queue[i]->index, 0);
    }
    now = MAX(now, time);
    rounds++;
}

static int64_t next_timer(void) {
    int64_t due = NEVER;
    for (int i = 0; i < live; i++) {
        if (timer(queue[i]) > now) due = MIN(due, timer(queue[i]));
    }
    return due;
}

/* For when no thread can run and none is paused. Ends the run if none ever will. */
static void pass_time(Thread *me) {
    bool polls = false, asks = false;
    for (int i = 0; i < live; i++) {
        polls |= is_polling(queue[i]);
        asks |= queue[i]->wait && queue[i]->wait->reason == BLOCK_INPUT;
    }
    int64_t due = next_timer(), still = now - changed_at;
    bool has_spun = rounds - changed_in_round > (is_chancy ? CHANCY_ROUNDS : QUIET_ROUNDS);
    if (polls ? still > PATIENCE && has_spun : due - changed_at > PATIENCE) {
        finish(asks ? "asking" : "still");
    }
    /* The interval grows, so that a long wait takes few rounds; slowly, if the time matters. */
    int64_t glance = now + MIN(MAX(MILLISECOND, is_chancy ? still / 64 : still), 60 * SECOND);
    advance(me, polls ? MIN(due, glance) : due, EXPIRE);
}

static int64_t pause_end(const Thread *it) {
    int64_t long_end = it->pause.since + SLEEPS_A_LONG_PAUSE * longest_sleep;
    return MAX(it->pause.plausible_until, it->pause.is_long ? long_end : 0);
}

/* For when only paused threads could run. Gives the one whose time is up first, if any is. */
static Thread *pass_time_or_resume(Thread *me, Thread *first) {
    int64_t due = next_timer();
    bool is_implausible = false, keeps_a_limit = false;
    for (int i = 0; i < live; i++) {
        Thread *it = queue[i];
        if (it->wait && it->wait->reason == BLOCK_SLEEP) {
            /* An instructor's driver sleeps to let the others get on. */
            if (sites[it->site].flags & SUPPLIED) return first;
            keeps_a_limit |= it->depth > 0 && it->did[TIMED] == it->laps;
        } else if (it->wait) {
            keeps_a_limit |= it->wait->deadline == due && it->wait->nanos >= SECOND;
        } else if (it->pause.holds) {
            if (pause_end(it) < due) return pause_end(first) < due ? first : it;
            is_implausible |= it->pause.plausible_until < due;
        }
    }
    if (is_implausible && keeps_a_limit) return first;
    advance(me, due, is_implausible ? OUTLAST : due - now > MILLISECOND ? STALL : 0);
    return NULL;
}

static Thread *first_to_resume(void) {
    Thread *first = NULL;
    for (int i = 0; i < live; i++) {
        Thread *it = queue[i];
        if (!it->pause.holds) continue;
        if (!first || it->pause.until_step < first->pause.until_step) first = it;
    }
    return first;
}

static Thread *begin_turn(Thread *next) {
    next->pause.holds = false;
    slice_end = steps + SLICE_STEPS + below(SLICE_STEPS, true);
    Thread *paused = first_to_resume();
    is_any_paused = paused;
    if (paused) slice_end = MIN(slice_end, paused->pause.until_step + 1);
    return next;
}

void to_back(Thread *thread) {
    for (int i = 0; i + 1 < live; i++) {
        if (queue[i] == thread) queue[i] = queue[i + 1], queue[i + 1] = thread;
    }
}

static Thread *next_in_turn(Thread *me) {
    for (Thread *next = NULL;;) {
        Thread *paused = first_to_resume();
        if (paused && paused->pause.until_step < steps) next = paused;
        for (int i = 0; i < live && !next; i++) next = is_ready(queue[i]) ? queue[i] : NULL;
        if (!next && paused) next = pass_time_or_resume(me, paused);
        if (next) return begin_turn(next);
        if (!paused) pass_time(me);
    }
}

Delay here(const Thread *it, int kind, uint32_t amount, uint32_t millis) {
    return (Delay){kind, it->index, it->site, it->visits[it->site], amount, millis};
}

/* Takes from the script a delay for this visit, of a kind between these two. */
static bool is_scripted(const Thread *it, uint32_t from, uint32_t to, Delay *delay) {
    for (Delay *at = script; at < script + plan.delays; at++) {
        if (at->site == (uint32_t)it->site && at->thread == (uint32_t)it->index
            && at->visit == it->visits[it->site] && at->kind >= from && at->kind <= to) {
            *delay = *at;
            memmove(script + 1, script, (at - script) * sizeof *at);
            script++, plan.delays--;
            return true;
        }
    }
    return false;
}

/* The steps of the pause that this visit draws, or 0. */
static uint32_t draw_pause(const Thread *it) {
    if (plan.pauses == 0) return 0;
    Chance *chance = &chances[it->site];
    if (chance->pauses == 0 || it->visits[it->site] > chance->visits) return 0;
    if (below(chance->one_in, false) != 0) return 0;
    chance->pauses--, plan.pauses--;
    return chance->steps[0] + below(chance->steps[1] - chance->steps[0], false);
}

static bool is_drawn(Thread *it, Delay *delay) {
    uint32_t drawn = plan.timing == BEFORE || it->index > 0 ? draw_pause(it) : 0;
    uint32_t amount = plan.timing == BEFORE ? drawn : it->owed_pause;
    bool must_wait = plan.timing == UNLOCKED && it->locks > 0;
    it->owed_pause = must_wait ? MAX(amount, drawn) : drawn;
    *delay = here(it, plan.pause_kind, amount, plan.pause_millis);
    return amount > 0 && !must_wait;
}

bool wakes_spuriously(Thread *me) {
    Delay delay = here(me, SPURIOUS_WAKE_UP, 0, 0);
    bool may = plan.wakes_spuriously && delay.visit < plan.shuffled_wakes;
    bool wakes = is_scripted(me, SPURIOUS_WAKE_UP, SPURIOUS_WAKE_UP, &delay)
        || (may && (delay.visit == 1 || below(2, false)));
    if (wakes) note_delay(delay);
    record(me, CHOOSE, NULL, wakes, 0);
    return wakes;
}

/* How many of the threads that have waited longest a wake-up passes over. */
uint32_t passes_over(Thread *me, uint32_t waiters) {
    Delay delay = here(me, PASS_OVER, 0, 0);
    if (waiters < 2) return 0;
    if (!is_scripted(me, PASS_OVER, PASS_OVER, &delay) && delay.visit < plan.shuffled_wakes) {
        delay.amount = below(waiters, false);
    }
    if (delay.amount == 0 || delay.amount >= waiters) return 0;
    note_delay(delay);
    return delay.amount;
}

static Thread *by_rule(Thread *me) {
    Thread *next = me;
    if (!me->is_alive || me->wait || me->yields || steps >= slice_end) {
        to_back(me);
        next = next_in_turn(me);
    }
    me->yields = false;
    for (Delay it; next->is_at_point;) {
        next->is_at_point = false;
        /* An idle thread that holds no lock is in nobody's way, so a pause would show nothing. */
        if (live < 2 || (next->locks == 0 && is_idle(next))) break;
        if (!is_scripted(next, PAUSE, SWITCH, &it) && !is_drawn(next, &it)) break;
        if (it.kind == SWITCH && (it.amount >= (uint32_t)thread_count || threads[it.amount] == next
                                  || !is_ready(threads[it.amount]))) break;
        note_delay(it);
        to_back(next);
        next->is_at_point = it.kind == SWITCH;
        if (it.kind != SWITCH) {
            next->pause = (__typeof__(next->pause)){true, it.kind == LONG_PAUSE, steps + it.amount,
                                                    now, now + it.millis * MILLISECOND};
        }
        next = it.kind == SWITCH ? begin_turn(threads[it.amount]) : next_in_turn(me);
    }
    return next;
}

void await_turn(Thread *me) {
    while (!__atomic_exchange_n(&me->turn, 0, __ATOMIC_ACQUIRE)) {
        system_call(SYS_futex, (long)&me->turn, FUTEX_WAIT_PRIVATE, 0, 0, 0, 0);
    }
}

/* Settles who takes the next step, and returns when that is this thread or it has ended. */
void turn(Thread *me) {
    Thread *next = is_exact ? guided(me) : NULL;
    if (!next) next = by_rule(me);
    if (next == me) return;
    if (++switches > plan.max_steps / STEPS_A_SWITCH) finish("spent");
    __atomic_store_n(&next->turn, 1, __ATOMIC_RELEASE);
    system_call(SYS_futex, (long)&next->turn, FUTEX_WAKE_PRIVATE, 1, 0, 0, 0);
    if (me->is_alive) await_turn(me);
}

/* While a thread is paused, steps take no time, so that no pause is longer than it says. */
void step(Thread *me, bool is_exact_too) {
    now += is_any_paused ? 0 : STEP_NANOS;
    if (++steps > plan.max_steps) finish("spent");
    if (is_exact && steps > EXACT_STEPS) give_up(me);
    if (is_exact_too || !is_exact) turn(me);
    if (!me->defers_cancel) test_cancel(me);
}

/* A step before which the plan may hold the thread up. */
void point(Thread *me, bool is_exact_too) {
    me->visits[me->site]++;
    me->is_at_point = true;
    step(me, is_exact_too);
    me->is_at_point = false;
    me->marks |= VISITS;
}

/* A thread may get in ahead of those that wait, as it really would, but may not starve them. */
static bool must_queue(const Thread *me, const Variable *on) {
    for (int i = 0; !is_exact && i < live; i++) {
        Wait *it = queue[i]->wait;
        if (!it || it->on != on || !is_over(it)) continue;
        if (is_idle(me) || steps - it->since_step > SLICE_STEPS) return true;
    }
    return false;
}

/* Blocks until the wait is over for any reason, and says whether what it waited for has come. */
bool block(Thread *me, Wait wait) {
    if (wait.busy && !*wait.busy && !wait.is_guard && !must_queue(me, wait.on)) return true;
    wait.since_step = steps;
    wait.nanos = wait.deadline == NEVER ? NEVER : MAX(wait.deadline - now, 0);
    bool sleeps = wait.reason == BLOCK_SLEEP;
    if (wait.nanos <= (sleeps ? 30 : 1) * SECOND) longest_sleep = MAX(longest_sleep, wait.nanos);
    if (wait.reason != BLOCK_MONITOR) did(me, sleeps ? SLEPT : WAITED);
    uint32_t millis = MIN(wait.nanos / MILLISECOND, UINT32_MAX);
    record(me, wait.reason, wait.on, millis, wait.is_guard ? GUARDS : 0);
    me->wait = &wait;
    turn(me);
    me->wait = NULL;
    record(me, RESUME, NULL, 0, 0);
    return is_over(&wait);
}
