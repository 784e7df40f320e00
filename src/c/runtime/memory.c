/* Reads and writes: the calls that `-fsanitize=thread` makes, and libc's functions on memory. */
#include "runtime.h"

/* A string is taken to be read no further than this, or one that grows would cost its square. */
enum { MAX_STRING = 256 };

static uint64_t value_of(const volatile void *address, size_t size) {
    uint64_t value = 0;
    for (size_t i = 0; i < MIN(size, 8); i++) {
        value |= (uint64_t)((const volatile uint8_t *)address)[i] << 8 * i;
    }
    return value;
}

static void describe(Event *write, uint64_t value, size_t size) {
    Block *referent = block_at(value);
    write->value = referent ? object_of(referent) : value >> 32 ? mix(value) : value;
    write->flags &= ~(REFERS | IS_NUMBER);
    write->flags |= referent ? REFERS : size <= 4 || value <= INT32_MAX ? IS_NUMBER : 0;
}

static bool is_on_stack(const Thread *me, uintptr_t address) {
    return address >= me->stack[0] && address < me->stack[1];
}

/* Fills in the value of the last write. To copy a struct, a read may come before it is made. */
void settle(Thread *me, bool is_final) {
    Variable *it = me->pending.variable;
    if (!it) return;
    uint64_t value = value_of((void *)it->address, it->size);
    bool changes = value != me->pending.old || it->size > 8;
    describe(me->pending.event, value, it->size);
    if (changes || is_final) me->pending.variable = NULL;
    if (changes && !it->is_shared) {
        moved(me, it->address);
    } else if (changes) {
        me->pending.event->flags |= CHANGES;
        note_change(me, me->pending.event);
        changed();
    }
}

void touch(Thread *me, const volatile void *pointer, size_t size, bool writes, bool may_switch) {
    uintptr_t address = (uintptr_t)pointer;
    bool is_own = is_on_stack(me, address);
    if (size == 0 || (is_own && address < me->own_frames)) return;
    settle(me, writes);
    if (!is_own) did(me, LOOKED);
    if (!has_company) {
        Block *block = block_at(address);
        if (block && block->is_freed) crash(me, "a use after `free`", NULL, block->freed_at);
        if (writes) moved(me, is_own ? address : UINTPTR_MAX);
        return;
    }
    /* However much a call of a header's code touches, it is one step. To start a thread is none. */
    if (may_switch && !is_own && me->site != me->touched_at && me->site != me->origin) {
        me->touched_at = me->site;
        point(me, true);
    }
    Variable *it = variable(me, pointer, size);
    if (!is_own && !it->is_shared) it->is_shared = true, borrow(address, size);
    Event *event = record(me, writes ? WRITE_PLAIN : READ_PLAIN, it, 0, 0);
    if (writes) me->pending = (__typeof__(me->pending)){it, event, value_of(pointer, size)};
}

#define ACCESS(name, size, writes) \
    void __tsan_##name(void *address) { \
        ARRIVE; \
        if (me) touch(me, address, size, writes, true); \
    }
#define ACCESSES(size) \
    ACCESS(read##size, size, false) ACCESS(unaligned_read##size, size, false) \
    ACCESS(write##size, size, true) ACCESS(unaligned_write##size, size, true)
ACCESSES(1) ACCESSES(2) ACCESSES(4) ACCESSES(8) ACCESSES(16) ACCESS(vptr_read, 8, false)

/* A destructor sets the pointer to its class's methods, often to what it was. */
void __tsan_vptr_update(void **pointer, void *methods) {
    if (*pointer != methods) __tsan_write8(pointer);
}

void __tsan_init(void) {}
void __tsan_func_entry(void *caller) { (void)caller; }
void __tsan_func_exit(void) {}

static bool acquires(int order) { return order != __ATOMIC_RELAXED && order != __ATOMIC_RELEASE; }
static bool releases(int order) { return order >= __ATOMIC_RELEASE; }

static Variable *approach(Thread *me, const volatile void *address, size_t size) {
    settle(me, true);
    did(me, LOOKED);
    point(me, true);
    return variable(me, address, size);
}

static void load(Thread *me, Variable *it, int order) {
    it->is_shared = true;
    record(me, acquires(order) ? READ_VOLATILE : READ_UNCHECKED, it, 0, 0);
}

static void store(Thread *me, Variable *it, int order, uint64_t old, uint64_t value) {
    int op = releases(order) || me->has_fenced ? WRITE_VOLATILE : WRITE_UNCHECKED;
    it->is_shared = true;
    describe(record(me, op, it, 0, old != value ? CHANGES : 0), value, it->size);
    if (old != value) changed();
}

/* Fences are taken to order more than they do, which can hide a race but cannot invent one. */
void __tsan_atomic_thread_fence(int order) {
    ARRIVE;
    if (!me) return;
    me->has_fenced |= releases(order);
    for (uint32_t end = event_count; acquires(order) && me->fenced_at < end; me->fenced_at++) {
        Event *it = &events[me->fenced_at];
        if (it->thread == me->index && it->op == READ_UNCHECKED) {
            record(me, ACQUIRE, &(Variable){.number = it->variable}, 0, 0);
        }
    }
}

void __tsan_atomic_signal_fence(int order) { (void)order; }

enum { STORE, EXCHANGE, ADD, SUB, AND, OR, XOR, NAND, LOAD, COMPARE };

/* Every atomic operation. It gives the old value. */
static uint64_t atomic(void *address, size_t size, int op, uint64_t operand, uint64_t expected,
                       int order, int order_if_unequal) {
    ARRIVE;
    Variable *it = me ? approach(me, address, size) : NULL;
    uint64_t old = value_of(address, size);
    uint64_t results[] = {operand, operand, old + operand, old - operand, old & operand,
                          old | operand, old ^ operand, ~(old & operand), old, operand};
    bool writes = op != LOAD && (op != COMPARE || old == expected);
    if (writes) REAL(memcpy)(address, &results[op], size);
    if (me && op != STORE) load(me, it, writes || op == LOAD ? order : order_if_unequal);
    if (me && writes) store(me, it, order, old, value_of(address, size));
    return old;
}

#define UPDATE(bits, T, name, op) \
    T __tsan_atomic##bits##_##name(T *it, T operand, int order) { \
        return atomic(it, sizeof(T), op, operand, 0, order, 0); \
    }
#define SWAP(bits, T, name) \
    int __tsan_atomic##bits##_##name(T *it, T *expected, T value, int order, int otherwise) { \
        T wanted = *expected; \
        return (*expected = atomic(it, sizeof(T), COMPARE, value, wanted, order, otherwise)) \
            == wanted; \
    }
#define ATOMICS(bits, T) \
    T __tsan_atomic##bits##_load(T *it, int order) { \
        return atomic(it, sizeof(T), LOAD, 0, 0, order, 0); \
    } \
    T __tsan_atomic##bits##_compare_exchange_val(T *it, T wanted, T value, int order, int or) { \
        return atomic(it, sizeof(T), COMPARE, value, wanted, order, or); \
    } \
    SWAP(bits, T, compare_exchange_strong) SWAP(bits, T, compare_exchange_weak) \
    UPDATE(bits, T, store, STORE) UPDATE(bits, T, exchange, EXCHANGE) \
    UPDATE(bits, T, fetch_add, ADD) UPDATE(bits, T, fetch_sub, SUB) \
    UPDATE(bits, T, fetch_and, AND) UPDATE(bits, T, fetch_or, OR) \
    UPDATE(bits, T, fetch_xor, XOR) UPDATE(bits, T, fetch_nand, NAND)
ATOMICS(8, uint8_t) ATOMICS(16, uint16_t) ATOMICS(32, uint32_t) ATOMICS(64, uint64_t)

/* A shared library may hold a lock of its own, so no other thread is let in during its calls. */
static void copies(const void *caller, void *to, size_t written, const void *from, size_t read) {
    bool is_direct = is_in_program(caller);
    if (!self || (!is_direct && !has_company)) return;
    ARRIVE;
    if (!me) return;
    touch(me, from, read, false, is_direct);
    touch(me, to, written, true, is_direct);
}

#define COPIES(...) copies(__builtin_return_address(0), __VA_ARGS__)
#define READS(from, size) COPIES(NULL, 0, from, size)
#define READS_STRING(text, most) READS(text, MIN(strnlen(text, MIN(most, MAX_STRING)) + 1, most))

void __tsan_read_range(void *address, size_t size) { READS(address, size); }
void __tsan_write_range(void *address, size_t size) { COPIES(address, size, NULL, 0); }

#define STANDS_IN(type, name, parameters, arguments, accesses) \
    type name parameters { \
        accesses; \
        return REAL(name) arguments; \
    }
STANDS_IN(void *, memcpy, (void *to, const void *from, size_t size), (to, from, size),
          COPIES(to, size, from, size))
STANDS_IN(void *, memmove, (void *to, const void *from, size_t size), (to, from, size),
          COPIES(to, size, from, size))
STANDS_IN(void *, memset, (void *to, int byte, size_t size), (to, byte, size),
          COPIES(to, size, NULL, 0))
STANDS_IN(int, memcmp, (const void *one, const void *other, size_t size), (one, other, size),
          READS(one, size); READS(other, size))
STANDS_IN(size_t, strlen, (const char *text), (text), READS_STRING(text, SIZE_MAX))
STANDS_IN(char *, strdup, (const char *text), (text), READS_STRING(text, SIZE_MAX))
STANDS_IN(int, strcmp, (const char *one, const char *other), (one, other),
          READS_STRING(one, SIZE_MAX); READS_STRING(other, SIZE_MAX))
STANDS_IN(int, strncmp, (const char *one, const char *other, size_t most), (one, other, most),
          READS_STRING(one, most); READS_STRING(other, most))
STANDS_IN(char *, strcpy, (char *to, const char *from), (to, from),
          size_t size = REAL(strlen)(from) + 1; COPIES(to, size, from, size))
STANDS_IN(char *, strncpy, (char *to, const char *from, size_t most), (to, from, most),
          COPIES(to, most, from, MIN(strnlen(from, most) + 1, most)))
STANDS_IN(char *, strcat, (char *to, const char *from), (to, from),
          size_t size = REAL(strlen)(from) + 1; COPIES(to + REAL(strlen)(to), size, from, size))
STANDS_IN(char *, strncat, (char *to, const char *from, size_t most), (to, from, most),
          size_t size = strnlen(from, most); COPIES(to + REAL(strlen)(to), size + 1, from, size))
STANDS_IN(char *, strtok, (char *text, const char *stops), (text, stops),
          static char place; COPIES(&place, 1, NULL, 0); if (self) did(self, COMPUTED))

/* Newer versions of clang call these. */
__asm__(".globl __tsan_memcpy, __tsan_memmove, __tsan_memset\n"
        "__tsan_memcpy = memcpy; __tsan_memmove = memmove; __tsan_memset = memset");
