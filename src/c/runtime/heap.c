/* The program's heap. No address is given out twice, so a use after `free` always shows. */
#include "runtime.h"

#define HEAP ((uintptr_t)0x200000000000)
#define HEAP_SIZE ((size_t)1 << 34)
/* glibc rounds a block up, and many a program that asks for too little lives on that. */
enum { SLACK = 24, PAGE = 4096, MAX_BLOCKS = 1 << 23 };

static Block blocks[MAX_BLOCKS];
static size_t block_count;
static uintptr_t top;

Block *block_at(uintptr_t address) {
    if (address < HEAP || address >= top) return NULL;
    size_t low = 0;
    for (size_t high = block_count; high - low > 1;) {
        size_t middle = (low + high) / 2;
        *(blocks[middle].start <= address ? &low : &high) = middle;
    }
    return address - blocks[low].start < blocks[low].size ? &blocks[low] : NULL;
}

uint32_t object_of(const Block *it) { return 1U << 31 | (it - blocks); }

void *aligned_alloc(size_t alignment, size_t size) {
    if (!top) top = (uintptr_t)reserve(HEAP, HEAP_SIZE);
    alignment = MAX(alignment, 16);
    uintptr_t start = (top + alignment - 1) & -alignment;
    if (size > HEAP_SIZE / 2) return errno = ENOMEM, NULL;
    if (block_count == MAX_BLOCKS || start + size + SLACK > HEAP + HEAP_SIZE) {
        refuse("\"it allocates too much in all\"", 0);
    }
    blocks[block_count++] = (Block){.start = start, .size = MAX(size, 1)};
    top = start + size + SLACK;
    return (void *)start;
}

void *malloc(size_t size) { return aligned_alloc(1, size); }
void *memalign(size_t alignment, size_t size) { return aligned_alloc(alignment, size); }

void *calloc(size_t count, size_t size) {
    return malloc(__builtin_mul_overflow(count, size, &size) ? SIZE_MAX : size);
}

int posix_memalign(void **result, size_t alignment, size_t size) {
    return (*result = aligned_alloc(alignment, size)) ? 0 : ENOMEM;
}

/*
 * To free a block is to write all of it. A shared library's own blocks are left alone, since it may
 * order their use in ways that we cannot see.
 */
static void release(const void *caller, void *pointer) {
    if (!pointer || !is_in_program(caller)) return;
    ARRIVE;
    if (!me) return;
    settle(me, true);
    if (has_company) point(me, true);
    Block *it = block_at((uintptr_t)pointer);
    if (!it || it->start != (uintptr_t)pointer) {
        crash(me, "a `free` of what `malloc` did not give", NULL, 0);
    }
    if (it->is_freed) crash(me, "a second `free` of one block", NULL, it->freed_at);
    if (has_company) record(me, WRITE_PLAIN, variable(me, pointer, it->size), 0, 0);
    it->is_freed = true, it->freed_at = me->site;
    uintptr_t first = (it->start + PAGE - 1) & -PAGE, end = (it->start + it->size) & -PAGE;
    if (first < end) madvise((void *)first, end - first, MADV_DONTNEED);
}

void free(void *pointer) { release(__builtin_return_address(0), pointer); }

void *realloc(void *old, size_t size) {
    void *new = malloc(size);
    Block *it = block_at((uintptr_t)old);
    if (new && it) REAL(memcpy)(new, old, MIN(size, it->size));
    if (new) release(__builtin_return_address(0), old);
    return new;
}
