/*
 * Locks, conditions, semaphores, barriers and futexes. Each keeps its state in the program's own
 * object, so one that is copied, cleared or set up again behaves as it really would.
 */
#include "runtime.h"

/* The deadline of a call that only tries. */
#define AT_ONCE INT64_MIN

/* The state of the synchroniser at this address, after a step that calls on it. */
static Variable *called(Thread *me, const volatile void *object) {
    Variable *it = variable(me, object, 0);
    call(me, it);
    return it;
}

/* Waits for `busy` to be 0, and gives 0 or the error. */
static int await(Thread *me, int reason, Variable *on, const int *busy, int64_t deadline) {
    bool is_guard = is_exact && has_company && reason == BLOCK_MONITOR;
    if (!is_guard) use(me, DEPEND, on);
    if (deadline == AT_ONCE) return *busy ? EBUSY : 0;
    Wait wait = {reason, on, busy, deadline, .is_guard = is_guard,
                 .is_cancellable = reason == BLOCK_PERMIT};
    bool is_free = block(me, wait);
    if (wait.is_cancellable || (!is_free && deadline == NEVER)) test_cancel(me);
    /* It may have been freed meanwhile. */
    variable(me, (void *)on->address, 0);
    return is_free ? 0 : ETIMEDOUT;
}

static bool await_taker(Thread *me, Variable *on) {
    return block(me, (Wait){BLOCK_MONITOR, NULL, &on->offer, .deadline = NEVER});
}

/* Wakes up to `most` of the threads that wait on it, and says how many. */
int wake(Thread *me, Variable *on, int most) {
    Wait *waits[live];
    int count = 0;
    use(me, AFFECT, on);
    for (int i = 0; i < live; i++) {
        Wait *it = queue[i]->wait;
        if (it && it->on == on && !it->is_woken) waits[count++] = it;
    }
    if (most < count && is_exact && waits[0]->reason == BLOCK_SIGNAL) {
        /* The one that is woken is whichever takes a step first. */
        on->offer = me->index + 1;
        return await_taker(me, on);
    }
    if (most < count) blur(me);
    int first = most == 1 ? passes_over(me, count) : 0;
    for (int i = 0; i < MIN(most, count); i++) waits[first + i]->is_woken = true;
    return MIN(most, count);
}

static void hold(Thread *me, Variable *lock, int *owner, bool holds) {
    *owner = holds ? me->index + 1 : 0;
    me->locks += holds ? 1 : -1;
    record(me, holds ? LOCK : UNLOCK, lock, 0, 0);
}

/* In the exact phase, the guard of a wait with no time limit is what ends the step. */
static int take(Thread *me, const volatile void *object, int *owner, int64_t deadline) {
    settle(me, true);
    did(me, LOOKED);
    point(me, deadline != NEVER);
    Variable *lock = variable(me, object, 0);
    record(me, CALL, lock, 0, 0);
    int error = await(me, deadline == NEVER ? BLOCK_MONITOR : BLOCK_LOCK, lock, owner, deadline);
    if (!error) hold(me, lock, owner, true);
    return error;
}

static void check_holder(Thread *me, int owner) {
    if (owner == me->index + 1) return;
    crash(me, "an unlock of a lock that it does not hold",
          owner ? "another thread holds it" : "nobody holds it", 0);
}

static int kind_of(const pthread_mutex_t *it) { return it->__data.__kind & 3; }

static int lock_mutex(pthread_mutex_t *it, int64_t deadline) {
    ARRIVE;
    if (!me) return 0;
    if (it->__data.__owner == me->index + 1) {
        if (kind_of(it) == PTHREAD_MUTEX_RECURSIVE) return it->__data.__count++, 0;
        if (kind_of(it) == PTHREAD_MUTEX_ERRORCHECK) return deadline == AT_ONCE ? EBUSY : EDEADLK;
    }
    return take(me, it, &it->__data.__owner, deadline);
}

/* Two kinds of mutex refuse an unlock by another thread. For the rest it is undefined. */
static bool refuses(Thread *me, const pthread_mutex_t *it) {
    bool checks = kind_of(it) == PTHREAD_MUTEX_RECURSIVE || kind_of(it) == PTHREAD_MUTEX_ERRORCHECK;
    if (!checks) check_holder(me, it->__data.__owner);
    return it->__data.__owner != me->index + 1;
}

int pthread_mutex_unlock(pthread_mutex_t *it) {
    ARRIVE;
    if (!me) return 0;
    Variable *lock = called(me, it);
    if (refuses(me, it)) return EPERM;
    if (it->__data.__count > 0) return it->__data.__count--, 0;
    hold(me, lock, &it->__data.__owner, false);
    return 0;
}

/* Defines the calls that wait for ever, until a time, and until a time on a named clock. */
#define WAITS(forever, timed, clocked, T, body) \
    int forever(T *it) { \
        int64_t deadline = NEVER; \
        return body; \
    } \
    int timed(T *it, const struct timespec *until) { \
        int64_t deadline = deadline_of(until); \
        return body; \
    } \
    int clocked(T *it, clockid_t clock, const struct timespec *until) { \
        return (void)clock, timed(it, until); \
    }
WAITS(pthread_mutex_lock, pthread_mutex_timedlock, pthread_mutex_clocklock, pthread_mutex_t,
      lock_mutex(it, deadline))
int pthread_mutex_trylock(pthread_mutex_t *it) { return lock_mutex(it, AT_ONCE); }

static int lock_spin(pthread_spinlock_t *it, int64_t deadline) {
    ARRIVE;
    return me ? take(me, it, (int *)it, deadline) : 0;
}

int pthread_spin_init(pthread_spinlock_t *it, int shared) { return (void)shared, *it = 0; }
int pthread_spin_lock(pthread_spinlock_t *it) { return lock_spin(it, NEVER); }
int pthread_spin_trylock(pthread_spinlock_t *it) { return lock_spin(it, AT_ONCE); }

int pthread_spin_unlock(pthread_spinlock_t *it) {
    ARRIVE;
    if (!me) return 0;
    Variable *lock = called(me, it);
    check_holder(me, *it);
    hold(me, lock, (int *)it, false);
    return 0;
}

/* Takes a signal that is on offer. It was passed over if another thread has waited longer. */
static void take_offer(Thread *me, Variable *on, uint32_t waited_since) {
    uint32_t earlier = 0;
    for (int i = 0; i < live; i++) {
        Wait *it = queue[i]->wait;
        earlier += it && it->on == on && !it->is_woken && it->lap[0] < waited_since;
    }
    Thread *by = threads[on->offer - 1];
    if (earlier) note_delay(here(by, PASS_OVER, earlier, 0));
    on->offer = 0;
    use(me, AFFECT, on);
}

static int await_signal(pthread_cond_t *it, pthread_mutex_t *mutex, int64_t deadline) {
    ARRIVE;
    if (!me) return 0;
    Variable *on = called(me, it);
    test_cancel(me);
    if (refuses(me, mutex)) return EPERM;
    unsigned depth = mutex->__data.__count;
    mutex->__data.__count = 0;
    hold(me, variable(me, mutex, 0), &mutex->__data.__owner, false);
    use(me, AFFECT, on);
    Wait wait = {BLOCK_SIGNAL, on, .deadline = deadline, .is_cancellable = true,
                 .lap = {event_count, 0}};
    bool is_woken = wakes_spuriously(me) || block(me, wait);
    if (on->offer) take_offer(me, on, wait.lap[0]);
    take(me, mutex, &mutex->__data.__owner, NEVER);
    mutex->__data.__count = depth;
    if (!is_woken) test_cancel(me);
    return is_woken ? 0 : ETIMEDOUT;
}

int pthread_cond_wait(pthread_cond_t *it, pthread_mutex_t *mutex) {
    return await_signal(it, mutex, NEVER);
}

int pthread_cond_timedwait(pthread_cond_t *it, pthread_mutex_t *mutex, const struct timespec *end) {
    if (end->tv_nsec < 0 || end->tv_nsec >= SECOND) return EINVAL;
    return await_signal(it, mutex, deadline_of(end));
}

int pthread_cond_clockwait(pthread_cond_t *it, pthread_mutex_t *mutex, clockid_t clock,
                           const struct timespec *until) {
    return (void)clock, pthread_cond_timedwait(it, mutex, until);
}

static int send_signal(pthread_cond_t *it, int most) {
    ARRIVE;
    if (!me) return 0;
    Variable *on = called(me, it);
    if (on->offer) use(me, DEPEND, on), await_taker(me, on);
    wake(me, on, most);
    return 0;
}

int pthread_cond_signal(pthread_cond_t *it) { return send_signal(it, 1); }
int pthread_cond_broadcast(pthread_cond_t *it) { return send_signal(it, INT_MAX); }

/* Readers release to `users`, which only a writer acquires, so they do not order each other. */
typedef struct { int writer, users; } SharedLock;

static int lock_shared(pthread_rwlock_t *object, bool writes, int64_t deadline) {
    ARRIVE;
    SharedLock *it = (SharedLock *)object;
    if (!me) return 0;
    Variable *lock = called(me, it), *readers = variable(me, &it->users, 0);
    if (it->writer == me->index + 1) return deadline == AT_ONCE ? EBUSY : EDEADLK;
    int error = await(me, BLOCK_LOCK, lock, writes ? &it->users : &it->writer, deadline);
    if (error) return error;
    it->users++;
    use(me, AFFECT, lock);
    record(me, ACQUIRE, writes ? readers : lock, 0, 0);
    if (writes) hold(me, lock, &it->writer, true);
    return 0;
}

WAITS(pthread_rwlock_rdlock, pthread_rwlock_timedrdlock, pthread_rwlock_clockrdlock,
      pthread_rwlock_t, lock_shared(it, false, deadline))
WAITS(pthread_rwlock_wrlock, pthread_rwlock_timedwrlock, pthread_rwlock_clockwrlock,
      pthread_rwlock_t, lock_shared(it, true, deadline))
int pthread_rwlock_tryrdlock(pthread_rwlock_t *it) { return lock_shared(it, false, AT_ONCE); }
int pthread_rwlock_trywrlock(pthread_rwlock_t *it) { return lock_shared(it, true, AT_ONCE); }

int pthread_rwlock_unlock(pthread_rwlock_t *object) {
    ARRIVE;
    SharedLock *it = (SharedLock *)object;
    if (!me) return 0;
    Variable *lock = called(me, it);
    if (it->writer || !it->users) check_holder(me, it->writer);
    it->users--;
    use(me, AFFECT, lock);
    if (it->writer) return hold(me, lock, &it->writer, false), 0;
    record(me, RELEASE, variable(me, &it->users, 0), 0, 0);
    return 0;
}

typedef struct { int permits, is_empty; } Semaphore;

/*
 * A lap that takes a permit and gives it back has changed nothing, unless a thread was watching
 * the count. So what a thread gives and takes is counted among its local variables.
 */
static void add_permits(Thread *me, Semaphore *it, int change) {
    Variable *on = variable(me, it, 0);
    it->is_empty = (it->permits += change) == 0;
    me->balance += change * mix((uintptr_t)it);
    record(me, change < 0 ? ACQUIRE : RELEASE, on, 0, 0);
    use(me, AFFECT, on);
    if (on->is_watched) record(me, WRITE_UNCHECKED, on, it->permits, CHANGES), changed();
    on->is_watched = false;
}

int sem_init(sem_t *object, int shared, unsigned permits) {
    (void)shared;
    ARRIVE;
    if (me && has_company) use(me, AFFECT, called(me, object));
    *(Semaphore *)object = (Semaphore){permits, permits == 0};
    return 0;
}

static int take_permit(sem_t *object, int64_t deadline) {
    ARRIVE;
    Semaphore *it = (Semaphore *)object;
    if (!me) return 0;
    Variable *on = called(me, it);
    it->is_empty = it->permits == 0;
    int error = await(me, BLOCK_PERMIT, on, &it->is_empty, deadline);
    on->is_watched |= error != 0;
    if (error) return errno = error == EBUSY ? EAGAIN : error, -1;
    add_permits(me, it, -1);
    return 0;
}

WAITS(sem_wait, sem_timedwait, sem_clockwait, sem_t, take_permit(it, deadline))
int sem_trywait(sem_t *it) { return take_permit(it, AT_ONCE); }

int sem_post(sem_t *it) {
    ARRIVE;
    if (me) called(me, it), add_permits(me, (Semaphore *)it, 1);
    return 0;
}

int sem_getvalue(sem_t *it, int *permits) {
    ARRIVE;
    if (me) called(me, it)->is_watched = true, record(me, ACQUIRE, variable(me, it, 0), 0, 0);
    *permits = ((Semaphore *)it)->permits;
    return 0;
}

typedef struct Named { sem_t semaphore; char *name; struct Named *next; } Named;

static Named **named(const char *name) {
    static Named *first;
    Named **it = &first;
    while (*it && REAL(strcmp)((*it)->name, name + (*name == '/'))) it = &(*it)->next;
    if (live > 1) blur(self);
    return it;
}

sem_t *sem_open(const char *name, int flags, ...) {
    Named **it = named(name);
    if (*it ? flags & O_CREAT && flags & O_EXCL : !(flags & O_CREAT)) {
        return errno = *it ? EEXIST : ENOENT, SEM_FAILED;
    }
    if (*it) return &(*it)->semaphore;
    va_list rest;
    va_start(rest, flags);
    va_arg(rest, mode_t);
    Named *new = *it = allot(sizeof *new);
    new->name = REAL(strdup)(name + (*name == '/'));
    sem_init(&new->semaphore, 0, va_arg(rest, unsigned));
    va_end(rest);
    return &new->semaphore;
}

int sem_close(sem_t *it) { return (void)it, 0; }

int sem_unlink(const char *name) {
    Named **it = named(name);
    if (!*it) return errno = ENOENT, -1;
    *it = (*it)->next;
    return 0;
}

/* Rounds take two variables in turn, so a thread that leaves late learns nothing of the next. */
typedef struct { unsigned parties, arrived, round; } Barrier;

int pthread_barrier_init(pthread_barrier_t *it, const pthread_barrierattr_t *how, unsigned count) {
    *(Barrier *)it = (Barrier){.parties = count};
    return (void)how, count ? 0 : EINVAL;
}

int pthread_barrier_destroy(pthread_barrier_t *it) { return (void)it, 0; }

int pthread_barrier_wait(pthread_barrier_t *object) {
    ARRIVE;
    Barrier *it = (Barrier *)object;
    if (!me) return 0;
    use(me, AFFECT, called(me, it));
    Variable *round = variable(me, (char *)it + 1 + it->round % 2, 0);
    record(me, RELEASE, round, 0, 0);
    me->balance++;
    bool is_last = ++it->arrived == it->parties;
    if (is_last) it->arrived = 0, it->round++, wake(me, round, INT_MAX);
    if (!is_last) block(me, (Wait){BLOCK_BARRIER, round, .deadline = NEVER});
    record(me, ACQUIRE, round, 0, 0);
    return is_last ? PTHREAD_BARRIER_SERIAL_THREAD : 0;
}

/* C++ builds its futures, latches and waits on atomics from this. */
static long futex(Thread *me, int *word, int op, int value, const struct timespec *time) {
    /* Its waiters are kept apart from the word, which may rightly be freed before a wake-up. */
    Variable *on = called(me, (void *)-(uintptr_t)word);
    op &= FUTEX_CMD_MASK;
    if (op == FUTEX_WAKE || op == FUTEX_WAKE_BITSET) return wake(me, on, value);
    if (op != FUTEX_WAIT && op != FUTEX_WAIT_BITSET) refuse("null", me->site);
    record(me, READ_UNCHECKED, variable(me, word, sizeof *word), 0, 0);
    if (*word != value) return -EAGAIN;
    use(me, AFFECT, on);
    int64_t deadline = !time ? NEVER : op == FUTEX_WAIT ? after(time) : deadline_of(time);
    return block(me, (Wait){BLOCK_NOTIFY, on, .deadline = deadline}) ? 0 : -ETIMEDOUT;
}

long syscall(long number, ...) {
    ARRIVE;
    long with[4];
    va_list rest;
    va_start(rest, number);
    for (int i = 0; i < 4; i++) with[i] = va_arg(rest, long);
    va_end(rest);
    if (number == SYS_gettid) return gettid();
    if (!me || number != SYS_futex) refuse("null", self ? self->site : 0);
    long result = futex(me, (int *)with[0], with[1], with[2], (void *)with[3]);
    return result < 0 ? errno = -result, -1 : result;
}
