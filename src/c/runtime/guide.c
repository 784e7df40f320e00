/* Names the thread for each step of a run's exact phase, which `schedule/plan.rs` describes. */
#include "runtime.h"

bool is_exact;

/* Notes, by DEPEND or AFFECT, a use of state that no other event shows. */
void use(Thread *me, int op, Variable *state) {
    if (is_exact) record(me, op, state, 0, 0);
}

/* What the thread does next depends on something that the history cannot show. */
void blur(Thread *me) {
    static bool is_blurred;
    if (is_exact && !is_blurred) record(me, BLUR, NULL, 0, 0);
    is_blurred = true;
}

static void cut(Thread *me) {
    if (is_exact) record(me, CUT, NULL, 0, 0);
    is_exact = false;
}

void give_up(Thread *me) {
    blur(me);
    cut(me);
}

/* A sleep orders nothing, unless it is the instructor's, who means others to get on. */
static bool sleeps(const Thread *it) {
    return it->wait && it->wait->reason == BLOCK_SLEEP && it->wait->deadline != NEVER
        && !(sites[it->site].flags & SUPPLIED);
}

static int64_t wakes_at(const Thread *it) {
    return sleeps(it) && !can_run(it) ? it->wait->deadline : 0;
}

static bool can_move(const Thread *it, int64_t limit) {
    return it->is_alive && (wakes_at(it) ? wakes_at(it) < limit : can_run(it));
}

/* The thread to step next, or NULL if the phase is over. */
Thread *guided(Thread *me) {
    int64_t limit = NEVER;
    for (int i = 0; i < live; i++) {
        if (queue[i]->wait && !sleeps(queue[i])) limit = MIN(limit, queue[i]->wait->deadline);
    }
    if (now >= limit) return give_up(me), NULL;
    Thread *usual = NULL, *next = NULL;
    for (int i = 0; i < live; i++) {
        Thread *it = queue[i];
        if ((can_run(it) || it->wait->is_guard || sleeps(it)) != it->is_enabled) {
            it->is_enabled = !it->is_enabled;
            record(me, it->is_enabled ? ENABLE : DISABLE, NULL, it->index, 0);
        }
        if (can_move(it, limit) && (!usual || wakes_at(it) < wakes_at(usual))) usual = it;
    }
    if (can_move(me, limit) && !wakes_at(me)) usual = me;
    if (!usual) return limit == NEVER ? cut(me) : give_up(me), NULL;
    for (; !next && plan.prefix > 0; prefix++, plan.prefix--) {
        bool exists = *prefix < (uint32_t)thread_count;
        if (exists && can_move(threads[*prefix], limit)) next = threads[*prefix];
    }
    if (!next) next = usual;
    if (next != usual && !usual->is_passed_over) {
        usual->is_passed_over = true;
        note_delay(here(usual, SWITCH, next->index, 0));
    }
    if (wakes_at(next)) advance(me, wakes_at(next), next == usual ? EXPIRE : OUTLAST);
    if (next != me) to_back(me);
    next->is_passed_over = false;
    next->marks |= BEGINS;
    return next;
}

static bool is_a_look(const Thread *by, const Event *it) {
    return it->thread == by->index && (it->op == READ_PLAIN || it->op == READ_VOLATILE
        || it->op == READ_UNCHECKED || it->op == ACQUIRE || it->op == DEPEND);
}

static bool depend_on_lap(Thread *me, const uint32_t lap[2]) {
    bool is_stale = false;
    for (uint32_t at = lap[0]; at < lap[1]; at++) {
        if (!is_a_look(me, &events[at])) continue;
        is_stale |= numbered(events[at].variable)->changed_at > at;
        use(me, DEPEND, numbered(events[at].variable));
    }
    return is_stale;
}

/*
 * The thread has made a lap that left its local variables as they were. If it only looked, and all
 * that it saw still holds, the next lap would be the same. So it rests until any of that changes.
 */
void rest(Thread *me, uint32_t began) {
    Wait wait = {.deadline = NEVER, .lap = {began, event_count}};
    for (Event *it = &events[began]; it < &events[event_count]; it++) {
        bool is_noticed = it->flags & CHANGES || it->op == RELEASE || it->op == AFFECT
            || it->op == PRINT || it->op == CHANCE || it->op == CHOOSE;
        if (it->thread == me->index && is_noticed) return is_idle(me) ? give_up(me) : (void)0;
    }
    if (depend_on_lap(me, wait.lap)) return;
    me->wait = &wait;
    turn(me);
    me->wait = NULL;
    depend_on_lap(me, wait.lap);
}

void rouse(Thread *me, const Variable *changed) {
    for (int i = 0; i < live; i++) {
        Wait *wait = queue[i]->wait;
        for (uint32_t at = wait ? wait->lap[0] : 0; wait && at < wait->lap[1]; at++) {
            Event *it = &events[at];
            if (!is_a_look(queue[i], it) || it->variable != changed->number) continue;
            wait->is_woken = true;
            use(me, AFFECT, variable(me, &queue[i]->wait, 0));
            break;
        }
    }
}
