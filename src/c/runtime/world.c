/* Clocks, sleeps, chance and the machine, which are the same in every run of one plan. */
#include "runtime.h"

/* Seconds since the machine started. The calendar's are far more, which tells the two apart. */
enum { UPTIME = 1000, CALENDAR = 1700000000, PROCESSORS = 4, PROCESS = 4000 };

/* It varies with the seed, so that `srand(time(NULL))` does. */
static int64_t calendar(void) { return CALENDAR + plan.seed[0] % 10000000; }

static int64_t nanos(int64_t seconds, long rest) {
    return seconds >= NEVER / SECOND / 2 ? NEVER : MAX(seconds, -1) * SECOND + rest;
}

int64_t deadline_of(const struct timespec *time) {
    return nanos(time->tv_sec - (time->tv_sec > CALENDAR / 2 ? calendar() : UPTIME), time->tv_nsec);
}

int64_t after(const struct timespec *duration) {
    int64_t length = nanos(duration->tv_sec, duration->tv_nsec);
    return length == NEVER ? NEVER : now + length;
}

int clock_gettime(clockid_t clock, struct timespec *time) {
    ARRIVE;
    if (me) did(me, TIMED), blur(me), settle(me, true), step(me, false);
    bool is_calendar = clock == CLOCK_REALTIME || clock == CLOCK_REALTIME_COARSE;
    *time = (struct timespec){now / SECOND + (is_calendar ? calendar() : UPTIME), now % SECOND};
    return 0;
}

int timespec_get(struct timespec *time, int base) {
    return clock_gettime(CLOCK_REALTIME, time), base;
}

int gettimeofday(struct timeval *time, void *zone) {
    struct timespec it;
    clock_gettime(CLOCK_REALTIME, &it);
    *time = (struct timeval){it.tv_sec, it.tv_nsec / 1000};
    return (void)zone, 0;
}

time_t time(time_t *result) {
    struct timespec it;
    clock_gettime(CLOCK_REALTIME, &it);
    return result ? *result = it.tv_sec : it.tv_sec;
}

clock_t clock(void) {
    clock_gettime(CLOCK_MONOTONIC, &(struct timespec){0});
    return now / (SECOND / CLOCKS_PER_SEC);
}

int clock_nanosleep(clockid_t id, int flags, const struct timespec *time, struct timespec *left) {
    (void)id, (void)left;
    ARRIVE;
    if (time->tv_sec < 0 || time->tv_nsec < 0 || time->tv_nsec >= SECOND) return EINVAL;
    if (!me) return 0;
    settle(me, true);
    point(me, false);
    int64_t deadline = flags & TIMER_ABSTIME ? deadline_of(time) : after(time);
    block(me, (Wait){BLOCK_SLEEP, .deadline = deadline, .is_cancellable = true});
    test_cancel(me);
    return 0;
}

int nanosleep(const struct timespec *time, struct timespec *left) {
    int error = clock_nanosleep(CLOCK_MONOTONIC, 0, time, left);
    return error ? errno = error, -1 : 0;
}

int usleep(useconds_t micros) {
    return nanosleep(&(struct timespec){micros / 1000000, micros % 1000000 * 1000}, NULL);
}

unsigned sleep(unsigned seconds) { return nanosleep(&(struct timespec){seconds, 0}, NULL); }
int pause(void) { return nanosleep(&(struct timespec){NEVER, 0}, NULL); }

/* The numbers are libc's own, since a checker may know what a seed gives. */
static void draw(void) {
    static char generator;
    ARRIVE;
    if (!me) return;
    did(me, CHANCED);
    if (has_company) blur(me), use(me, AFFECT, variable(me, &generator, 0));
}

int rand(void) { return draw(), REAL(rand)(); }
long random(void) { return draw(), REAL(random)(); }

int rand_r(unsigned *seed) {
    ARRIVE;
    if (me) touch(me, seed, sizeof *seed, true, true);
    return REAL(rand_r)(seed);
}

/* `std::random_device::_M_getval` */
uint32_t _ZNSt13random_device9_M_getvalEv(void) {
    static uint64_t draws;
    return draw(), blur(self), mix(((uint64_t)plan.seed[1] << 32) + ++draws);
}

pid_t getpid(void) { return PROCESS; }
pid_t gettid(void) { return PROCESS + (self ? self->index : 0); }
int get_nprocs(void) { return PROCESSORS; }

long sysconf(int name) {
    bool counts = name == _SC_NPROCESSORS_ONLN || name == _SC_NPROCESSORS_CONF;
    return counts ? PROCESSORS : REAL(sysconf)(name);
}
