/* Small programs, one for each argument. A comment says what each faulty one must be told. */
#define _GNU_SOURCE
#include <assert.h>
#include <errno.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <threads.h>
#include <time.h>
#include <unistd.h>

/* Two threads run the body, as 0 and 1, and are joined. */
#define CASE(name) static void name(long me)

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t changed = PTHREAD_COND_INITIALIZER;
static pthread_rwlock_t shared = PTHREAD_RWLOCK_INITIALIZER;
static pthread_barrier_t barrier;
static pthread_spinlock_t spin;
static sem_t one, none;
static mtx_t recursive;
static atomic_int flag;
static volatile int polled;
static int total, cells[2];
static char text[32];
static struct box { int size; struct box *next; } *box;

CASE(locks) {
    pthread_spin_lock(&spin), cells[0]++, pthread_spin_unlock(&spin);
    mtx_lock(&recursive), mtx_lock(&recursive), mtx_unlock(&recursive);
    cells[1] += me, mtx_unlock(&recursive);
    while (pthread_mutex_trylock(&lock)) sched_yield();
    total++, pthread_mutex_unlock(&lock);
}

CASE(reads_and_writes) {
    pthread_rwlock_rdlock(&shared), cells[me] = total, pthread_rwlock_unlock(&shared);
    pthread_rwlock_wrlock(&shared), total++, pthread_rwlock_unlock(&shared);
}

CASE(writes_under_a_read_lock) { // data-race: `total`
    pthread_rwlock_rdlock(&shared), total += me, pthread_rwlock_unlock(&shared);
}

CASE(meets_at_a_barrier) {
    for (int round = 1; round < 3; round++) {
        cells[me] = round, pthread_barrier_wait(&barrier);
        assert(cells[!me] == round), pthread_barrier_wait(&barrier);
    }
}

CASE(lacks_a_second_barrier) { // data-race: `cells`
    for (int round = 1; round < 3; round++) {
        cells[me] = round, pthread_barrier_wait(&barrier);
        printf("%d\n", cells[!me]);
    }
}

static void set_up(void) { total = 7; }

CASE(sets_up_once) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, set_up), cells[me] = total;
}

static void unlock(void *it) { pthread_mutex_unlock(it); }

static void *wait_for_ever(void *unused) {
    pthread_mutex_lock(&lock);
    pthread_cleanup_push(unlock, &lock);
    for (;;) pthread_cond_wait(&changed, &lock);
    pthread_cleanup_pop(1);
    return unused;
}

CASE(cancels) {
    pthread_t waiter;
    void *result;
    pthread_create(&waiter, NULL, wait_for_ever, NULL), usleep(me);
    pthread_cancel(waiter), pthread_join(waiter, &result);
    assert(result == PTHREAD_CANCELED);
}

static void *use_the_stack(void *unused) {
    int local[4];
    memset(local, 1, sizeof local), sem_post(&none);
    return unused;
}

CASE(detaches) {
    for (pthread_t it; me-- >= 0; sem_wait(&none)) {
        pthread_create(&it, NULL, use_the_stack, NULL), pthread_detach(it);
    }
}

CASE(times_out) {
    struct timespec until;
    clock_gettime(CLOCK_REALTIME, &until), until.tv_sec += 1 + me;
    assert(sem_timedwait(&none, &until) == -1 && errno == ETIMEDOUT);
    assert(time(NULL) >= until.tv_sec);
}

CASE(polls_under_a_semaphore) {
    if (me) sleep(20), sem_wait(&one), total = 1, sem_post(&one);
    for (int seen = 0; !seen;) sem_wait(&one), seen = total, sem_post(&one);
}

CASE(publishes_by_fences) {
    if (me) {
        total = 7, atomic_thread_fence(memory_order_release);
        atomic_store_explicit(&flag, 1, memory_order_relaxed);
    }
    while (!atomic_load_explicit(&flag, memory_order_relaxed)) {}
    atomic_thread_fence(memory_order_acquire), assert(total == 7);
}

CASE(publishes_relaxed) { // data-race: `total`
    if (me) total = 7, atomic_store_explicit(&flag, 1, memory_order_relaxed);
    while (!atomic_load_explicit(&flag, memory_order_relaxed)) {}
    assert(total == 7);
}

CASE(spins_on_an_exchange) {
    for (int free = 0; !atomic_compare_exchange_weak(&flag, &free, 1);) free = 0;
    total += me, flag = 0;
}

CASE(loads_and_then_stores) { // data-race: one is lost
    flag = flag + 1 + me;
}

CASE(trusts_volatile) { // data-race: `polled`
    if (me) polled = 1;
    while (!polled) {}
}

CASE(races_on_a_member) { // data-race: `size`
    struct box *mine = box;
    mine->size += me;
}

CASE(races_in_libc) { // data-race: `text`
    if (me) strcpy(text, "hello");
    else cells[0] = text[3];
}

static void *read_it(void *number) { return (void *)(long)*(int *)number; }

CASE(lends_its_counter) { // data-race: int *)number
    pthread_t readers[2];
    for (int i = 0; i < 2 * me; i++) pthread_create(&readers[i], NULL, read_it, &i);
    for (int i = 0; i < 2 * me; i++) pthread_join(readers[i], NULL);
}

static sem_t forks[5];

static void *dine(void *seat) {
    sem_t *left = seat, *right = &forks[(left - forks + 1) % 5];
    sem_wait(left), sem_wait(right), sem_post(right), sem_post(left);
    return NULL;
}

CASE(dines_with_semaphores) { // finishes: waiting for a permit
    pthread_t diners[5];
    for (int i = 0; i < 5 * me; i++) sem_init(&forks[i], 0, 1);
    for (int i = 0; i < 5 * me; i++) pthread_create(&diners[i], NULL, dine, &forks[i]);
    for (int i = 0; i < 5 * me; i++) pthread_join(diners[i], NULL);
}

CASE(waits_with_if) { // finishes: assert(total)
    if (me) sleep(1);
    pthread_mutex_lock(&lock);
    if (me) total = 1, pthread_cond_signal(&changed);
    if (!total) pthread_cond_wait(&changed, &lock);
    assert(total);
    pthread_mutex_unlock(&lock);
}

CASE(spins_for_ever) { // finishes: is spinning
    while (!flag && me) {}
}

CASE(loops_on_nothing) { // finishes: is spinning
    if (me) for (;;) {}
}

CASE(computes_for_long) {
    int left = 3000, *pointer = &left;
    char room[50000 + me];
    while (--*pointer > me) room[0] = left;
    puts(room[0] ? "done" : "over");
}

CASE(counts_in_a_register) {
    for (register int i = 0; i < 3000 * me; i++) {}
}

CASE(uses_after_free) { // finishes: a use after `free`
    if (me) free(box), sem_post(&none);
    else sem_wait(&none), total = box->size;
}

CASE(prints_after_free) { // finishes: a use after `free`
    if (me) free(box), sem_post(&none);
    else sem_wait(&none), printf("%d %.1f %s\n", 1, 2.0, (char *)box);
}

CASE(polls_with_the_lock_held) {
    if (me) usleep(1);
    pthread_mutex_lock(&lock), total |= me;
    while (!total) pthread_mutex_unlock(&lock), pthread_mutex_lock(&lock);
    pthread_mutex_unlock(&lock);
}

CASE(frees_twice) { // finishes: a second `free`
    sem_wait(&one), free(box), cells[me] = 1, sem_post(&one);
}

CASE(unlocks_for_another) { // finishes: another thread holds it
    if (me) pthread_mutex_lock(&lock), sem_post(&none);
    else sem_wait(&none), pthread_mutex_unlock(&lock);
}

CASE(follows_null) { // finishes: box->next->size
    if (me) total = box->next->size;
}

CASE(divides_by_zero) { // finishes: 7 / (int)me
    int share = 1;
    share += 7 / (int)me;
    cells[me] = share;
}

CASE(recurses) { // finishes: a stack overflow
    volatile char room[4000];
    if (me) room[0] = 1, recurses(room[0]);
}

static void (*body)(long);
static int run(void *me) { return body((long)me), 0; }

int main(int count, char **arguments) {
    CASES
    assert(count == 2 && body);
    pthread_barrier_init(&barrier, NULL, 2), pthread_spin_init(&spin, 0);
    sem_init(&one, 0, 1), sem_init(&none, 0, 0), mtx_init(&recursive, mtx_recursive);
    box = calloc(1, sizeof *box);
    thrd_t threads[2];
    for (long i = 0; i < 2; i++) thrd_create(&threads[i], run, (void *)i);
    for (long i = 0; i < 2; i++) thrd_join(threads[i], NULL);
}
