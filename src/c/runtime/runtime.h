/*
 * The scheduler's half that lives in a C or C++ program. It obeys a plan and writes a history.
 *
 * It is a shared library that comes before libc, so its functions take the place of libc's, for
 * libstdc++ too. Only one of the program's threads runs at a time, so nothing here needs a lock.
 * The names of operations, such as READ_PLAIN, are defined by `toolchain.rs`.
 */
#pragma once
#define _GNU_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <execinfo.h>
#include <fcntl.h>
#include <limits.h>
#include <linux/futex.h>
#include <printf.h>
#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdio_ext.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <threads.h>
#include <unistd.h>

#pragma GCC visibility push(hidden)

/* The library's own function. A program may have a variable called `fork` or `read`. */
#define REAL(name) ({ \
    static __typeof__(&name) real; \
    real ? real : (real = (__typeof__(&name))dlsym(RTLD_NEXT, #name)); })
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))
#define COUNT(array) (sizeof(array) / sizeof *(array))

/* Times are in nanoseconds of the virtual clock. */
#define NEVER INT64_MAX
#define MILLISECOND INT64_C(1000000)
#define SECOND (1000 * MILLISECOND)

enum { MAX_THREADS = 5000, MAX_LOOPS = 32, MAX_LINE = 240 };
/* The status with which a run's process ends, if it has made its report. */
enum { REPORTED = 113 };

/* As `c/sites.rs` writes it. A site lasts from its address to that of the next. */
typedef struct { uint32_t address, flags, loop_end, refusal; } Site;
enum { LIBRARY = 1, SUPPLIED = 2, OPAQUE = 4, CHANCY = 8, EMPTY_LOOP = 16, EXIT = 32, VOID = 64 };

/* As in `schedule/`. */
typedef struct { uint32_t kind, thread, site, visit, amount, millis; } Delay;
enum { PAUSE, LONG_PAUSE, SWITCH, SPURIOUS_WAKE_UP, PASS_OVER };
enum { BEFORE, AFTER, UNLOCKED };
typedef struct { uint32_t one_in, visits, pauses, steps[2]; } Chance;
typedef struct { uint16_t thread, site; uint8_t op, flags; uint32_t variable, value; } Event;
enum { CHANGES = 1, REFERS = 2, VISITS = 4, BEGINS = 8, GUARDS = 16, IS_NUMBER = 32 };

/* The start of a request, as `c/session.rs` writes it. */
typedef struct {
    uint32_t seed[2], max_output, max_steps, max_threads, is_a_test, is_exact;
    uint32_t pause_kind, timing, pause_millis, pauses, wakes_spuriously, shuffled_wakes;
    uint32_t chances, delays, prefix, arguments;
} Plan;

typedef struct { uintptr_t start; size_t size; bool is_freed; int freed_at; } Block;

/* Some bytes of memory or, if it has no size, the state of the synchroniser at that address. */
typedef struct Variable {
    uintptr_t address;
    uint32_t size, number;
    struct Variable *next;
    Block *block;
    /* The position of the event that last changed it. */
    uint32_t changed_at;
    /* Whether a thread has used it that does not have it on its stack. */
    bool is_shared;
    /* Whether a thread has looked at a semaphore's count since that last changed. */
    bool is_watched;
    /* A signal that no waiter has taken yet: 1 more than the thread that gave it, or 0. */
    int offer;
} Variable;

typedef struct {
    int reason;
    Variable *on;
    /* It is over when this is 0. Without it, it is over when it is woken. */
    const int *busy;
    int64_t deadline, nanos;
    uint64_t since_step;
    bool is_woken, is_guard, is_cancellable;
    /* If it rests from spinning: the events of its last lap. */
    uint32_t lap[2];
} Wait;

/* One loop, as it stood when its thread was last at its head. */
typedef struct {
    int site, laps, quiet_laps;
    uintptr_t frame;
    uint64_t digest, epoch, visit;
    uint32_t event;
    bool has_moved;
} Loop;

/* What a thread may do in a lap of a loop. */
enum { LOOKED, WAITED, SLEPT, CHANCED, TIMED, COMPUTED, DEEDS };

typedef struct Thread {
    int index, turn, is_alive, site, origin, touched_at, locks, marks;
    pthread_t id;
    void *(*routine)(void *), *argument, *result;
    /* The two ends of its stack, and of the part that other threads have used. */
    uintptr_t stack[2], lent[2];
    /* Below this, its stack holds only the frames of library code. */
    uintptr_t own_frames;
    Variable *life;
    uint32_t *visits;
    bool is_inside, is_detached, is_cancelled, defers_cancel, ignores_cancel;
    bool is_at_point, yields, is_enabled, is_passed_over;
    Wait *wait;
    struct { bool holds, is_long; uint64_t until_step; int64_t since, plausible_until; } pause;
    /* The steps of a pause that it has drawn, and is to make at a later site. */
    uint32_t owed_pause;

    /* The write that it is about to make, whose value only shows afterwards. */
    struct { Variable *variable; Event *event; uint64_t old; } pending;
    /* Whether it has passed a release fence, and the position of its last acquire fence. */
    bool has_fenced;
    uint32_t fenced_at;

    Loop loops[MAX_LOOPS];
    int depth, idle_in, blocks_since_idle;
    uint64_t laps, did[DEEDS], idle_epoch, resting_in;
    /* A digest of what it has done that no event shows as a change. */
    uint64_t balance;
    struct { int site, length; char text[MAX_LINE]; } line;
} Thread;

/* server.c */
extern Plan plan;
extern const Site *sites;
extern uint32_t site_count;
extern Chance *chances;
extern Delay *script;
extern uint32_t *prefix;
extern __thread Thread *self __attribute__((tls_model("initial-exec")));
/* Gives `me`: the thread, at the site that made this call. It is NULL for our own calls. */
#define ARRIVE Thread *me __attribute__((cleanup(leave))) = arrive(__builtin_frame_address(0))
Thread *arrive(void *frame);
void leave(Thread **me);
bool is_in_program(const void *code);
int site_of(const void *return_address);
void *reserve(uintptr_t address, size_t size);
void *allot(size_t size);
size_t ask(Thread *me, char *into, size_t room);

/* history.c */
extern Event events[];
extern uint32_t event_count;
/* Until main starts a thread, all that it does happens before everything else. */
extern bool has_company;
uint64_t mix(uint64_t bits);
Variable *variable(Thread *me, const volatile void *address, size_t size);
Variable *numbered(uint32_t number);
Event *record(Thread *me, int op, Variable *on, uint32_t value, int flags);
void note_change(Thread *me, Event *event);
void note_delay(Delay delay);
void note_text(Thread *me, const char *text, size_t length);
void note_exit(Thread *me, int status);
_Noreturn void finish(const char *stop);
_Noreturn void crash(Thread *me, const char *of, const char *message, int related);
_Noreturn void refuse(const char *why, int site);
extern int channel, log_file;

/* scheduler.c */
extern Thread *threads[], *queue[];
extern int thread_count, live;
extern int64_t now;
extern uint64_t epoch, rounds, steps;
extern bool is_chancy;
void changed(void);
void stirred(void);
void step(Thread *me, bool is_exact_too);
void point(Thread *me, bool is_exact_too);
void turn(Thread *me);
void await_turn(Thread *me);
bool block(Thread *me, Wait wait);
bool can_run(const Thread *thread);
void to_back(Thread *thread);
void advance(Thread *me, int64_t time, int op);
Delay here(const Thread *thread, int kind, uint32_t amount, uint32_t millis);
bool wakes_spuriously(Thread *me);
uint32_t passes_over(Thread *me, uint32_t waiters);
long system_call(long number, long a, long b, long c, long d, long e, long f);

/* guide.c */
extern bool is_exact;
Thread *guided(Thread *me);
void use(Thread *me, int op, Variable *state);
void blur(Thread *me);
void give_up(Thread *me);
void rest(Thread *me, uint32_t began);
void rouse(Thread *me, const Variable *changed);

/* loops.c */
bool is_idle(const Thread *thread);
void did(Thread *me, int deed);
void moved(Thread *me, uintptr_t address);
_Noreturn void spin(Thread *me);

/* memory.c and heap.c */
void touch(Thread *me, const volatile void *address, size_t size, bool writes, bool may_switch);
void settle(Thread *me, bool is_final);
uint32_t object_of(const Block *block);
Block *block_at(uintptr_t address);

/* threads.c, sync.c, world.c and streams.c */
void begin_main(void);
void borrow(uintptr_t address, size_t size);
void test_cancel(Thread *me);
void call(Thread *me, Variable *on);
int wake(Thread *me, Variable *on, int most);
int64_t deadline_of(const struct timespec *time);
int64_t after(const struct timespec *duration);
extern char complaint[];

#pragma GCC visibility pop
