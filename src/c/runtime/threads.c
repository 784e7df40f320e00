/* The lives of threads, by POSIX and by C11. */
#include "runtime.h"

/* No stack is used twice, so that the local variables of two threads are never taken for one. */
#define STACKS ((uintptr_t)0x300000000000)
enum { STACK_SLOT = 1 << 28, USUAL_STACK = 8 << 20, SIGNAL_STACK = 1 << 16 };

static pthread_key_t ending;

static Thread *admit(void) {
    Thread *it = allot(sizeof *it);
    it->index = thread_count;
    it->is_alive = it->defers_cancel = true;
    it->laps = 1;
    it->visits = allot(site_count * sizeof *it->visits);
    it->life = variable(it, it, 0);
    return threads[thread_count++] = queue[live++] = it;
}

static void begin(Thread *me) {
    self = me;
    me->is_inside = true;
    pthread_setspecific(ending, (void *)1);
    sigaltstack(&(stack_t){allot(SIGNAL_STACK), 0, SIGNAL_STACK}, NULL);
    if (me->index > 0) record(me, ACQUIRE, me->life, 0, 0);
    point(me, me->index == 0);
    record(me, STEP, NULL, 0, 0);
    me->is_inside = false;
}

/* It puts itself off until the program's own destructors of thread-local data have run. */
static void end(void *round) {
    if ((uintptr_t)round < PTHREAD_DESTRUCTOR_ITERATIONS) {
        return (void)pthread_setspecific(ending, (char *)round + 1);
    }
    Thread *me = self;
    if (live == 1) REAL(exit)(0);
    me->is_inside = true;
    me->site = 0;
    settle(me, true);
    record(me, RELEASE, me->life, 0, 0);
    record(me, END, me->life, 0, CHANGES);
    to_back(me);
    live--;
    me->is_alive = false;
    changed();
    turn(me);
}

void begin_main(void) {
    Thread *me = admit();
    me->id = pthread_self();
    me->stack[1] = (uintptr_t)__builtin_frame_address(0);
    me->stack[0] = me->stack[1] - STACK_SLOT;
    me->is_enabled = true;
    is_exact = plan.is_exact;
    pthread_key_create(&ending, end);
    begin(me);
}

/* Notes a use of memory that may be on another thread's stack. */
void borrow(uintptr_t address, size_t size) {
    uintptr_t slot = (address - STACKS) / STACK_SLOT;
    Thread *owner = threads[slot < (uintptr_t)thread_count ? slot : 0];
    if (address < owner->stack[0] || address >= owner->stack[1]) return;
    owner->lent[0] = MIN(owner->lent[1] ? owner->lent[0] : address, address);
    owner->lent[1] = MAX(owner->lent[1], address + size);
}

static void *live_out(void *thread) {
    Thread *me = thread;
    await_turn(me);
    begin(me);
    return me->result = me->routine(me->argument);
}

/* A step that calls on a thread or a synchroniser. */
void call(Thread *me, Variable *on) {
    settle(me, true);
    did(me, LOOKED);
    point(me, true);
    record(me, CALL, on ? variable(me, (void *)on->address, 0) : NULL, 0, 0);
}

/* No real thread is joined or detached, so an id is never used twice. */
int pthread_create(pthread_t *id, const pthread_attr_t *wanted, void *(*routine)(void *),
                   void *argument) {
    ARRIVE;
    if (!me) return EAGAIN;
    call(me, NULL);
    if (thread_count == MAX_THREADS || live >= (int)plan.max_threads) {
        refuse("\"it starts too many threads\"", me->site);
    }
    size_t size = 0;
    int state = PTHREAD_CREATE_JOINABLE;
    if (wanted) pthread_attr_getstacksize(wanted, &size);
    if (wanted) pthread_attr_getdetachstate(wanted, &state);
    size = MIN(MAX(size, USUAL_STACK), STACK_SLOT / 2);
    Thread *it = admit();
    it->routine = routine, it->argument = argument, it->origin = me->site;
    it->is_detached = state == PTHREAD_CREATE_DETACHED;
    it->stack[0] = (uintptr_t)reserve(STACKS + (uintptr_t)it->index * STACK_SLOT, size);
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstack(&attributes, (void *)it->stack[0], size);
    it->stack[1] = it->stack[0] + size;
    if (REAL(pthread_create)(&it->id, &attributes, live_out, it)) {
        refuse("\"this machine would not start its thread\"", me->site);
    }
    touch(me, id, sizeof *id, true, false);
    *id = it->id;
    settle(me, true);
    has_company = true;
    use(me, AFFECT, variable(me, &thread_count, 0));
    record(me, RELEASE, it->life, 0, CHANGES);
    changed();
    return 0;
}

static Thread *find(pthread_t id) {
    for (int i = 0; i < thread_count; i++) {
        if (threads[i]->id == id) return threads[i];
    }
    return NULL;
}

int pthread_join(pthread_t id, void **result) {
    ARRIVE;
    Thread *it = find(id);
    if (!me || !it) return ESRCH;
    if (it == me || it->is_detached) return it == me ? EDEADLK : EINVAL;
    settle(me, true);
    point(me, false);
    record(me, CALL, NULL, 0, 0);
    block(me, (Wait){BLOCK_JOIN, it->life, &it->is_alive, NEVER, .is_guard = is_exact,
                     .is_cancellable = true});
    test_cancel(me);
    record(me, ACQUIRE, it->life, 0, 0);
    if (result) *result = it->result;
    return 0;
}

int pthread_detach(pthread_t id) {
    Thread *it = find(id);
    if (it) it->is_detached = true;
    return it ? 0 : ESRCH;
}

void pthread_exit(void *result) {
    self->result = result;
    self->is_inside = false;
    REAL(pthread_exit)(result);
    __builtin_unreachable();
}

/* A thread can be cancelled at so many places that the search does not try them. */
int pthread_cancel(pthread_t id) {
    ARRIVE;
    Thread *it = find(id);
    if (!me || !it) return ESRCH;
    call(me, NULL);
    give_up(me);
    it->is_cancelled = true;
    if (it->wait && !it->defers_cancel) it->wait->is_cancellable = true;
    changed();
    return 0;
}

void test_cancel(Thread *me) {
    if (!me->is_cancelled || me->ignores_cancel) return;
    me->ignores_cancel = true;
    pthread_exit(PTHREAD_CANCELED);
}

void pthread_testcancel(void) {
    ARRIVE;
    if (me) call(me, NULL), test_cancel(me);
}

int pthread_setcancelstate(int state, int *old) {
    if (old) *old = self->ignores_cancel ? PTHREAD_CANCEL_DISABLE : PTHREAD_CANCEL_ENABLE;
    self->ignores_cancel = state == PTHREAD_CANCEL_DISABLE;
    return 0;
}

int pthread_setcanceltype(int type, int *old) {
    if (old) *old = self->defers_cancel ? PTHREAD_CANCEL_DEFERRED : PTHREAD_CANCEL_ASYNCHRONOUS;
    self->defers_cancel = type == PTHREAD_CANCEL_DEFERRED;
    return 0;
}

int sched_yield(void) {
    ARRIVE;
    if (me) settle(me, true), me->yields = !is_exact, step(me, false);
    return 0;
}

/* Its first byte says that it is done, as C++ requires, and its second that it is under way. */
static bool begin_once(char *once) {
    ARRIVE;
    if (!me) return !once[0];
    Variable *done = variable(me, once, 1);
    if (has_company) call(me, NULL);
    use(me, DEPEND, done);
    while (once[1]) block(me, (Wait){BLOCK_LATCH, done, .deadline = NEVER});
    record(me, ACQUIRE, done, 0, 0);
    if (once[0]) return false;
    use(me, AFFECT, done);
    once[1] = true;
    return true;
}

/* It is also called if the routine throws, and another thread may then try. */
static void end_once(char **once) {
    ARRIVE;
    (*once)[1] = false;
    if (!me) return;
    record(me, RELEASE, variable(me, *once, 1), 0, 0);
    wake(me, variable(me, *once, 1), INT_MAX);
}

int pthread_once(pthread_once_t *control, void (*routine)(void)) {
    if (!begin_once((char *)control)) return 0;
    char *once __attribute__((cleanup(end_once))) = (char *)control;
    routine();
    once[0] = true;
    return 0;
}

int __cxa_guard_acquire(char *guard) { return begin_once(guard); }
void __cxa_guard_abort(char *guard) { end_once(&guard); }
void __cxa_guard_release(char *guard) { guard[0] = true, end_once(&guard); }

static int in_c11(int error) {
    return !error ? thrd_success : error == EBUSY ? thrd_busy
        : error == ETIMEDOUT ? thrd_timedout : thrd_error;
}

int thrd_create(thrd_t *id, thrd_start_t routine, void *argument) {
    return in_c11(pthread_create(id, NULL, (void *(*)(void *))(void (*)(void))routine, argument));
}

int thrd_join(thrd_t id, int *result) {
    void *whole = NULL;
    int error = pthread_join(id, &whole);
    if (result) *result = (intptr_t)whole;
    return in_c11(error);
}

int thrd_detach(thrd_t id) { return in_c11(pthread_detach(id)); }
void thrd_exit(int result) { pthread_exit((void *)(intptr_t)result); }
void thrd_yield(void) { sched_yield(); }
int thrd_sleep(const struct timespec *time, struct timespec *left) { return nanosleep(time, left); }
void call_once(once_flag *flag, void (*routine)(void)) { pthread_once((void *)flag, routine); }
int mtx_lock(mtx_t *it) { return in_c11(pthread_mutex_lock((void *)it)); }
int mtx_trylock(mtx_t *it) { return in_c11(pthread_mutex_trylock((void *)it)); }
int mtx_unlock(mtx_t *it) { return in_c11(pthread_mutex_unlock((void *)it)); }
int cnd_wait(cnd_t *it, mtx_t *lock) { return in_c11(pthread_cond_wait((void *)it, (void *)lock)); }
int cnd_signal(cnd_t *it) { return in_c11(pthread_cond_signal((void *)it)); }
int cnd_broadcast(cnd_t *it) { return in_c11(pthread_cond_broadcast((void *)it)); }

int mtx_timedlock(mtx_t *it, const struct timespec *until) {
    return in_c11(pthread_mutex_timedlock((void *)it, until));
}

int cnd_timedwait(cnd_t *it, mtx_t *lock, const struct timespec *until) {
    return in_c11(pthread_cond_timedwait((void *)it, (void *)lock, until));
}
