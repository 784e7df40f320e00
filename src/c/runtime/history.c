/* Keeps the events of a run, and reports them as `schedule/log.rs` and `c/session.rs` read them. */
#include "runtime.h"

enum { MAX_EVENTS = 1 << 23, MAX_VARIABLES = 1 << 20, MAX_DELAYS = 1 << 15 };
/* Every line of text is kept until there are this many, and then only those not seen before. */
enum { LINES_IN_ORDER = 2000, MAX_LINES = 6000 };

Event events[MAX_EVENTS];
uint32_t event_count;
bool has_company;
int channel, log_file;

static Variable variables[MAX_VARIABLES], *buckets[MAX_VARIABLES];
static uint32_t variable_count, delay_count, line_count;
static struct { Delay delay; uint32_t event; } delays[MAX_DELAYS];
static struct { int thread, site; uint32_t event; char *text; } lines[MAX_LINES];
static struct { int thread, status, site; } exited = {.thread = -1};
static struct { Thread *in; const char *of, *message; int related; } crashed;

uint64_t mix(uint64_t bits) {
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
    return bits ^ bits >> 31;
}

Variable *variable(Thread *me, const volatile void *pointer, size_t size) {
    uintptr_t address = (uintptr_t)pointer;
    Variable **bucket = &buckets[(address / 4 + size / 16) % MAX_VARIABLES], *it = *bucket;
    while (it && (it->address != address || it->size != (uint32_t)size)) it = it->next;
    if (!it) {
        if (++variable_count == MAX_VARIABLES) variable_count--, finish("spent");
        it = &variables[variable_count];
        *it = (Variable){address, size, variable_count, *bucket, .block = block_at(address)};
        *bucket = it;
    }
    if (it->block && it->block->is_freed) crash(me, "a use after `free`", 0, it->block->freed_at);
    return it;
}

Variable *numbered(uint32_t number) { return &variables[number]; }

Event *record(Thread *me, int op, Variable *on, uint32_t value, int flags) {
    if (event_count == MAX_EVENTS) finish("spent");
    Event *event = &events[event_count++];
    *event = (Event){me->index, me->site, op, me->marks | flags, on ? on->number : 0, value};
    me->marks = 0;
    if (on && (flags & CHANGES || op == AFFECT)) note_change(me, event);
    return event;
}

void note_change(Thread *me, Event *event) {
    variables[event->variable].changed_at = event - events;
    if (is_exact) rouse(me, &variables[event->variable]);
}

void note_delay(Delay delay) {
    if (delay_count == MAX_DELAYS) finish("spent");
    delays[delay_count].delay = delay;
    delays[delay_count++].event = event_count;
}

static void end_line(Thread *me) {
    static uint8_t seen[1 << 14];
    int length = me->line.length;
    uint64_t digest = 0;
    while (length > 0 && me->line.text[length - 1] == ' ') length--;
    for (int i = 0; i < length; i++) digest = 31 * digest + me->line.text[i];
    digest = mix(digest) % (8 * sizeof seen);
    bool is_new = !(seen[digest / 8] & 1 << digest % 8);
    seen[digest / 8] |= 1 << digest % 8;
    me->line.length = 0;
    if (length == 0 || line_count >= (is_new ? MAX_LINES : LINES_IN_ORDER)) return;
    char *text = memcpy(allot(length + 1), me->line.text, length);
    lines[line_count++] = (__typeof__(*lines)){me->index, me->line.site, event_count, text};
}

/* Adds to the line of text that the thread is putting together. */
void note_text(Thread *me, const char *text, size_t length) {
    for (size_t i = 0; i < length; i++) {
        char it = (unsigned char)text[i] < ' ' ? ' ' : text[i];
        if (me->line.length == 0) me->line.site = me->site;
        if (text[i] == '\n') {
            end_line(me);
        } else if (me->line.length < MAX_LINE && (me->line.length > 0 || it != ' ')) {
            me->line.text[me->line.length++] = it;
        }
    }
}

void note_exit(Thread *me, int status) {
    call(me, NULL);
    exited = (__typeof__(exited)){me->index, status & 0xff, me->site};
}

static void put_record(FILE *out, int code, int flags, const uint32_t numbers[4]) {
    putc_unlocked(code, out);
    putc_unlocked(flags, out);
    for (int i = 0; i < 4; i++) {
        uint32_t rest = numbers[i];
        for (; rest > 0x7f; rest >>= 7) putc_unlocked(rest | 0x80, out);
        putc_unlocked(rest, out);
    }
}

/* A variable's object is its block of the heap, or else its 4 GiB of the address space. */
static long write_log(void) {
    FILE *out = fdopen(log_file, "w");
    rewind(out);
    for (Variable *it = &variables[1]; it <= &variables[variable_count]; it++) {
        uint32_t object = it->block ? object_of(it->block) : 1 + (it->address >> 32);
        uint32_t from = it->address - (it->block ? it->block->start : 0);
        put_record(out, 0, 0, (uint32_t[]){0, object, from, from + it->size});
    }
    for (Event *it = events; it < events + event_count; it++) {
        /* Only now is it known which of a thread's local variables no other ever used. */
        Variable *on = &variables[it->variable];
        uintptr_t *lent = threads[it->thread]->lent;
        bool is_lent = on->is_shared || (on->address < lent[1] && on->address + on->size > lent[0]);
        bool is_plain = it->op == READ_PLAIN || it->op == WRITE_PLAIN;
        if (is_plain && !on->block && !is_lent) it->op = STEP;
        put_record(out, it->op, it->flags,
                   (uint32_t[]){it->thread, it->site, it->variable, it->value});
    }
    fflush(out);
    return ftell(out);
}

static void put_text(FILE *out, const char *text) {
    if (!text) return (void)fputs("null", out);
    putc_unlocked('"', out);
    for (; *text; text++) {
        if (*text == '"' || *text == '\\') putc_unlocked('\\', out);
        putc_unlocked((unsigned char)*text < ' ' ? ' ' : *text, out);
    }
    putc_unlocked('"', out);
}

static void put_crash(FILE *out) {
    void *calls[64];
    fprintf(out, ",\"crash\":{\"thread\":%d,\"related\":%d,\"of\":\"%s\",\"message\":",
            crashed.in->index, crashed.related, crashed.of);
    put_text(out, crashed.message);
    fprintf(out, ",\"sites\":[%d", crashed.in->site);
    for (int i = 0, depth = backtrace(calls, COUNT(calls)), own = 0; i < depth; i++) {
        if (site_of(calls[i]) && own++) fprintf(out, ",%d", site_of(calls[i]));
    }
    fputs("]}", out);
}

void finish(const char *stop) {
    self->is_inside = true;
    fflush(stdout);
    for (int i = 0; i < thread_count; i++) end_line(threads[i]);
    FILE *out = fdopen(channel, "w");
    fprintf(out, "{\"ran\":{\"stop\":\"%s\",\"log\":%ld,\"sites\":[", stop, write_log());
    for (int i = 0; i < thread_count; i++) {
        fprintf(out, "%s%d", i ? "," : "", threads[i]->is_alive ? threads[i]->site : 0);
    }
    fputs("],\"delays\":[", out);
    for (uint32_t i = 0; i < delay_count; i++) {
        static const char *kinds[] = {"pause", "long_pause", "switch", "spurious_wake_up",
                                      "pass_over"};
        Delay it = delays[i].delay;
        fprintf(out, "%s[[\"%s\",%u,%u,%u,%u,%u],%u]", i ? "," : "", kinds[it.kind], it.thread,
                it.site, it.visit, it.amount, it.millis, delays[i].event);
    }
    fputs("],\"lines\":[", out);
    for (uint32_t i = 0; i < line_count; i++) {
        fprintf(out, "%s[%d,%d,", i ? "," : "", lines[i].thread, lines[i].site);
        put_text(out, lines[i].text);
        fprintf(out, ",%u]", lines[i].event);
    }
    fputs("]", out);
    if (exited.thread >= 0) {
        fprintf(out, ",\"exit\":[%d,%d,%d]", exited.thread, exited.status, exited.site);
    }
    if (crashed.in) put_crash(out);
    fputs("}}\n", out);
    fflush(out);
    REAL(_exit)(REPORTED);
    __builtin_unreachable();
}

/* `related` is the site that freed the memory in question, or 0. */
void crash(Thread *me, const char *of, const char *message, int related) {
    crashed = (__typeof__(crashed)){me, of, message, related};
    record(me, STEP, NULL, 0, 0);
    finish("finished");
}

void __assert_fail(const char *condition, const char *file, unsigned line, const char *function) {
    (void)file, (void)line, (void)function;
    ARRIVE;
    crash(me ? me : self, "a failed assertion", condition, 0);
}

/* `why` is JSON, and is null if it is the use of what the site names. */
void refuse(const char *why, int site) {
    dprintf(channel, "{\"unsupported\":{\"why\":%s,\"site\":%d}}\n", why, site);
    REAL(_exit)(REPORTED);
    __builtin_unreachable();
}
