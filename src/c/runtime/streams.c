/* What the program prints, writes and reads. */
#include "runtime.h"

/* A program that writes files may print this many times its allowance. */
enum { CHATTER = 4 };

/* What the last call to write said on standard error, which may tell why the program aborted. */
char complaint[MAX_LINE];

/* The step that sends text to a file, by way of `stream` unless that is NULL. */
static void output(Thread *me, FILE *stream, int file, const char *text, size_t length) {
    static size_t printed, written;
    bool is_console = file == STDOUT_FILENO || file == STDERR_FILENO;
    settle(me, true);
    point(me, true);
    if (is_console && length > 0 && text[length - 1] == '\n') test_cancel(me);
    record(me, is_console ? PRINT : OUTPUT, NULL, 0, is_console ? 0 : CHANGES);
    if (is_console && stream != stdout) fflush(stdout);
    if (!is_console) changed();
    if (is_console && !is_idle(me)) stirred();
    *(is_console ? &printed : &written) += length;
    if (written > plan.max_output || printed > (written ? CHATTER : 1UL) * plan.max_output) {
        finish("endless");
    }
}

size_t fwrite(const void *text, size_t size, size_t count, FILE *stream) {
    static int complainer;
    ARRIVE;
    if (me) {
        output(me, stream, fileno(stream), text, size * count);
        note_text(me, text, size * count);
        if (me->site != complainer) complainer = me->site, *complaint = '\0';
        size_t room = sizeof complaint - 1 - strlen(complaint);
        if (stream == stderr) strncat(complaint, text, MIN(size * count, room));
    }
    return REAL(fwrite)(text, size, count, stream);
}

int fputs(const char *text, FILE *stream) {
    size_t length = REAL(strlen)(text);
    return fwrite(text, 1, length, stream) == length ? 1 : EOF;
}

int fputc(int it, FILE *stream) {
    return fwrite(&(char){it}, 1, 1, stream) ? (unsigned char)it : EOF;
}

int putc(int it, FILE *stream) { return fputc(it, stream); }
int putchar(int it) { return fputc(it, stdout); }
int puts(const char *text) { return printf("%s\n", text); }

/* Reads the start of each string that is to be formatted, which is all that is sure to be read. */
static void read_strings(const char *format, va_list values) {
    ARRIVE;
    int types[16];
    va_list rest;
    va_copy(rest, values);
    size_t count = me ? parse_printf_format(format, COUNT(types), types) : 0;
    for (int *it = types; it < types + MIN(count, COUNT(types)); it++) {
        if (*it == (PA_DOUBLE | PA_FLAG_LONG_DOUBLE)) break;
        char *value = *it == PA_DOUBLE ? (va_arg(rest, double), NULL) : va_arg(rest, char *);
        if (*it == PA_STRING && value) touch(me, value, 1, false, true);
    }
    va_end(rest);
}

int vfprintf(FILE *stream, const char *format, va_list values) {
    if (!self || self->is_inside) return REAL(vfprintf)(stream, format, values);
    read_strings(format, values);
    char *text;
    int length = vasprintf(&text, format, values);
    return length >= 0 && fwrite(text, 1, length, stream) == (size_t)length ? length : -1;
}

/* A line is noted where it is put together, which says more than where it is written. */
int vsnprintf(char *into, size_t room, const char *format, va_list values) {
    read_strings(format, values);
    ARRIVE;
    if (me) touch(me, into, MIN(room, 1), true, true);
    int length = REAL(vsnprintf)(into, room, format, values);
    if (me && length > 0 && room > 0) {
        touch(me, into, MIN((size_t)length + 1, room), true, false);
        bool is_a_line = me->line.length == 0 && memchr(into, ' ', MIN((size_t)length, room));
        if (is_a_line) note_text(me, into, strlen(into)), note_text(me, "\n", 1);
    }
    return length;
}

int vprintf(const char *format, va_list values) { return vfprintf(stdout, format, values); }

int vsprintf(char *into, const char *format, va_list values) {
    return vsnprintf(into, INT_MAX, format, values);
}

#define FORMATS(name, parameters, ...) \
    int name parameters { \
        va_list values; \
        va_start(values, format); \
        int length = v##name(__VA_ARGS__, values); \
        va_end(values); \
        return length; \
    }
FORMATS(printf, (const char *format, ...), format)
FORMATS(fprintf, (FILE *stream, const char *format, ...), stream, format)
FORMATS(sprintf, (char *into, const char *format, ...), into, format)
FORMATS(snprintf, (char *into, size_t room, const char *format, ...), into, room, format)

ssize_t write(int file, const void *text, size_t length) {
    bool is_direct = is_in_program(__builtin_return_address(0));
    ARRIVE;
    if (me) output(me, NULL, file, text, length);
    if (me) note_text(me, is_direct ? text : "\n", is_direct ? length : 1);
    return REAL(write)(file, text, length);
}

/* `std::streambuf::xsputn`, through which text goes into a file stream or a string stream. */
long _ZNSt15basic_streambufIcSt11char_traitsIcEE6xsputnEPKcl(void *it, char *text, long length) {
    {
        ARRIVE;
        if (me) note_text(me, text, length);
    }
    return REAL(_ZNSt15basic_streambufIcSt11char_traitsIcEE6xsputnEPKcl)(it, text, length);
}

ssize_t read(int file, void *into, size_t room) {
    ARRIVE;
    if (me) did(me, COMPUTED);
    return me && file == STDIN_FILENO ? (ssize_t)ask(me, into, room) : REAL(read)(file, into, room);
}

static ssize_t read_typed(void *cookie, char *into, size_t room) {
    return (void)cookie, read(STDIN_FILENO, into, room);
}

/* It comes before libstdc++ takes note of `stdin`, as this library is linked to be set up first. */
__attribute__((constructor)) static void open_streams(void) {
    stdin = fopencookie(NULL, "r", (cookie_io_functions_t){.read = read_typed});
    stdin->_fileno = STDIN_FILENO;
    __fsetlocking(stdin, FSETLOCKING_BYCALLER);
}
