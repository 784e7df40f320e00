/* Forks a process for each run, and finds the site of each call into the runtime. */
#include "runtime.h"

Plan plan;
const Site *sites;
uint32_t site_count, *prefix;
Chance *chances;
Delay *script;
__thread Thread *self;

static int requests;
/* The site of each byte of the program's code, from the first site's. */
static uint16_t *site_map;
static int (*program_main)(int, char **, char **);
extern char __ehdr_start[] __attribute__((visibility("hidden")));
extern char __etext[] __attribute__((visibility("hidden")));

/* Addresses are fixed, so that a program which hashes or prints them does the same each time. */
void *reserve(uintptr_t address, size_t size) {
    long flags = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE;
    long got = system_call(SYS_mmap, address, size, PROT_READ | PROT_WRITE, flags, -1, 0);
    if (got < 0) system_call(SYS_exit_group, ENOMEM, 0, 0, 0, 0, 0);
    return (void *)got;
}

/* Zeroed memory of our own, apart from the program's. */
void *allot(size_t size) {
    static char *next;
    if (!next) next = reserve(0, 1UL << 31);
    size = (size + 15) & ~15UL;
    return (next += size) - size;
}

bool is_in_program(const void *code) {
    return sites && (uintptr_t)code >= sites[1].address
        && (uintptr_t)code < sites[site_count - 1].address;
}

/* 0 unless the call is in the program's own source. */
int site_of(const void *return_address) {
    const char *call = (const char *)return_address - 1;
    int site = is_in_program(call) ? site_map[(uintptr_t)call - sites[1].address] : 0;
    return sites[site].flags & LIBRARY ? 0 : site;
}

static int unwind(void) {
    void *calls[32];
    int depth = backtrace(calls, COUNT(calls)), site = 0;
    for (int i = 0; i < depth && !site; i++) site = site_of(calls[i]);
    return site;
}

/*
 * What a header's code does is put down to the line that called it. The program has frame pointers
 * that lead there. A shared library has none, so a call from one takes the slower way.
 */
Thread *arrive(void *start) {
    Thread *me = self;
    if (!me || me->is_inside) return NULL;
    me->is_inside = true;
    int site = 0;
    bool is_first = true;
    for (void **frame = start; !(site = site_of(frame[1])); frame = frame[0]) {
        char *caller = frame[1];
        me->own_frames = (uintptr_t)frame[0];
        if (caller >= __ehdr_start && caller < __etext) continue;
        if (!is_in_program(caller)) {
            if (is_first) site = unwind();
            break;
        }
        is_first = false;
        if (frame[0] <= (void *)frame || (uintptr_t)frame[0] >= me->stack[1]) break;
    }
    if (is_first) me->own_frames = (uintptr_t)start;
    me->site = site ? site : me->origin;
    return me;
}

void leave(Thread **me) {
    if (*me) (*me)->is_inside = false;
}

static void *receive(size_t size) {
    char *bytes = allot(size + 1);
    for (size_t filled = 0; filled < size;) {
        ssize_t got = REAL(read)(requests, bytes + filled, size - filled);
        if (got <= 0) REAL(_exit)(1);
        filled += got;
    }
    return bytes;
}

static char *receive_text(void) {
    return receive(*(uint32_t *)receive(sizeof(uint32_t)));
}

/* Reads standard input. As a terminal does, it gives a line at most. */
size_t ask(Thread *me, char *into, size_t room) {
    static const char *left = "";
    static bool has_ended;
    blur(me);
    if (!*left && !has_ended) {
        fflush(stdout);
        dprintf(channel, "\"ask\"\n");
        const char *answer = receive_text();
        has_ended = *answer == 'E';
        while (*answer == 'S') {
            block(me, (Wait){BLOCK_INPUT, .deadline = NEVER, .is_cancellable = true});
            test_cancel(me);
        }
        left = answer + 1;
    }
    size_t length = MIN(strlen(left), room);
    memcpy(into, left, length);
    left += length;
    changed();
    return length;
}

static void on_signal(int number, siginfo_t *info, void *context) {
    Thread *me = self;
    if (!me) REAL(_exit)(128 + number);
    greg_t *registers = ((ucontext_t *)context)->uc_mcontext.gregs;
    int site = site_of((char *)registers[REG_RIP] + (number != SIGTRAP));
    if (!me->is_inside && !site) site = unwind();
    me->is_inside = true;
    if (site) me->site = site;
    if (number == SIGTRAP && sites[site].flags & EMPTY_LOOP) spin(me);
    if (number == SIGABRT) crash(me, "an abort", *complaint ? complaint : NULL, 0);
    if (number == SIGFPE) crash(me, "a division by zero", NULL, 0);
    if (number != SIGSEGV) crash(me, "an illegal instruction or address", NULL, 0);
    uintptr_t address = (uintptr_t)info->si_addr;
    bool overflows = labs((long)address - (long)registers[REG_RSP]) < 4096;
    bool is_null = address < 4096 && info->si_code != SI_KERNEL;
    crash(me, overflows ? "a stack overflow" : "a segmentation fault",
          is_null ? "it used a null pointer" : NULL, 0);
}

static int open_shared(const char *name, int flags) {
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s", getenv("CARDRING"), name);
    return REAL(open)(path, flags);
}

static void load_sites(void) {
    int file = open_shared("sites", O_RDONLY);
    off_t size = lseek(file, 0, SEEK_END);
    Site *all = mmap(NULL, size, PROT_READ, MAP_PRIVATE, file, 0);
    site_count = size / sizeof *all;
    site_map = allot(sizeof *site_map * (all[site_count - 1].address - all[1].address));
    for (uint32_t site = 1; site + 1 < site_count; site++) {
        uintptr_t at = all[site].address;
        if (all[site].flags & EMPTY_LOOP) {
            /* gcc puts no call in `while (1);`, so a breakpoint takes its place. */
            mprotect((void *)(at & ~4095UL), 4096, PROT_READ | PROT_WRITE | PROT_EXEC);
            *(unsigned char *)at = 0xcc;
        }
        for (; at < all[site + 1].address; at++) site_map[at - all[1].address] = site;
    }
    sites = all;
}

/* Returns in the process for each run. That is forked while the last run is still being judged. */
static void serve(void) {
    load_sites();
    requests = fcntl(0, F_DUPFD, 200);
    channel = fcntl(1, F_DUPFD, 200);
    log_file = open_shared("history", O_WRONLY);
    dup2(REAL(open)("/dev/null", O_RDWR), 0);
    dup2(open_shared("console", O_WRONLY | O_APPEND), 1);
    struct sigaction action = {.sa_sigaction = on_signal, .sa_flags = SA_SIGINFO | SA_ONSTACK};
    static const int fatal[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT, SIGTRAP};
    for (size_t i = 0; i < COUNT(fatal); i++) sigaction(fatal[i], &action, NULL);
    /* The first unwinding loads a library, which no run should have to do again. */
    unwind();
    dprintf(channel, "\"ready\"\n");
    for (int status; REAL(fork)() != 0;) {
        if (REAL(wait)(&status) < 0 || status != W_EXITCODE(REPORTED, 0)) REAL(_exit)(1);
    }
    /* A switch between threads is far quicker on one processor. */
    cpu_set_t here = {0};
    CPU_SET(sched_getcpu(), &here);
    sched_setaffinity(0, sizeof here, &here);
}

void exit(int status) {
    {
        ARRIVE;
        if (me) note_exit(me, status);
    }
    REAL(exit)(status);
    __builtin_unreachable();
}

void _exit(int status) {
    ARRIVE;
    if (me) note_exit(me, status);
    finish("finished");
}

void _Exit(int status) { _exit(status); }

static void end_run(void) {
    self->is_inside = true;
    fflush(NULL);
    finish("finished");
}

static int run_main(int count, char **arguments, char **environment) {
    int status = program_main(count, arguments, environment);
    for (uint32_t site = 0; site < site_count; site++) {
        if (sites[site].flags & EXIT) self->origin = site;
    }
    exit(sites[self->origin].flags & VOID ? 0 : status);
}

int __libc_start_main(int (*main)(int, char **, char **), int count, char **arguments, void *init,
                      void *fini, void *loader_fini, void *stack_end) {
    serve();
    plan = *(Plan *)receive(sizeof plan);
    chances = receive(plan.chances * sizeof *chances);
    script = receive(plan.delays * sizeof *script);
    prefix = receive(plan.prefix * sizeof *prefix);
    arguments = allot((plan.arguments + 1) * sizeof *arguments);
    for (count = 0; count < (int)plan.arguments; count++) arguments[count] = receive_text();
    dup2(plan.is_a_test ? 0 : 1, 2);
    program_main = main;
    atexit(end_run);
    begin_main();
    return REAL(__libc_start_main)(run_main, count, arguments, init, fini, loader_fini, stack_end);
}
