// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* What ring 0 cannot do. It all links, and ends the replay by name if it is reached. */
#include "common/workloads/runtime/runtime.h"

#include <stdarg.h>

#define DECIMAL_DIGITS 10

#define REFUSE(name, cause)                                                                        \
	REPLACEABLE void refuse_##name(void) __asm__(#name);                                       \
	void refuse_##name(void)                                                                   \
	{                                                                                          \
		pmc_trap(CALL_SITE, cause, NULL);                                                  \
	}

#define DID_IO(name) #name "() was called, but a workload can do no I/O"
#define NO_IO(name) REFUSE(name, DID_IO(name))
#define NO_EXIT(name) REFUSE(name, #name "() was called")
#define NO_SYSTEM(name) REFUSE(name, #name "() was called, but a workload has no operating system")

void __assert_fail(const char *condition, const char *file, unsigned int line, const char *function)
{
	char digits[DECIMAL_DIGITS + 1] = "", *number = digits + DECIMAL_DIGITS;

	(void)function;
	do
		*--number = '0' + line % 10;
	while (line /= 10);
	pmc_trap(CALL_SITE, "assert(", condition, ") failed at ", file, ":", number, NULL);
}

/* An image never exits, so nothing need be remembered for then. */
REPLACEABLE int atexit(void (*function)(void))
{
	(void)function;
	return 0;
}

int __cxa_atexit(void (*function)(void)) ALIAS_OF(atexit);
int __cxa_thread_atexit(void (*function)(void)) ALIAS_OF(atexit);

/*
 * musl's snprintf() is its vfprintf() on a stream of its own, and that brings its fwrite() along.
 * So these two cannot be replaced, and the link wraps them instead.
 */
extern void *const stdout, *const stderr;
int __real_vfprintf(void *stream, const char *format, va_list values);
int __wrap_vfprintf(void *stream, const char *format, va_list values);

int __wrap_vfprintf(void *stream, const char *format, va_list values)
{
	if (stream == stdout || stream == stderr)
		pmc_trap(CALL_SITE, DID_IO(vfprintf), NULL);
	return __real_vfprintf(stream, format, values);
}

REFUSE(__wrap_fwrite, DID_IO(fwrite))

/* clang-format off */
NO_IO(printf) NO_IO(vprintf) NO_IO(fprintf) NO_IO(dprintf) NO_IO(perror)
NO_IO(puts) NO_IO(fputs) NO_IO(putchar) NO_IO(putc) NO_IO(fputc) NO_IO(fflush)
NO_IO(scanf) NO_IO(fscanf) NO_IO(__isoc99_scanf) NO_IO(__isoc99_fscanf) NO_IO(__isoc23_scanf)
NO_IO(__isoc23_fscanf) NO_IO(getchar) NO_IO(getc) NO_IO(fgetc) NO_IO(fgets) NO_IO(getline)
NO_IO(fread) NO_IO(fopen) NO_IO(fopen64) NO_IO(freopen) NO_IO(fclose) NO_IO(tmpfile)
NO_IO(open) NO_IO(open64) NO_IO(close) NO_IO(read) NO_IO(write) NO_IO(remove) NO_IO(unlink)

NO_EXIT(exit) NO_EXIT(_exit) NO_EXIT(_Exit) NO_EXIT(quick_exit) NO_EXIT(abort) NO_EXIT(raise)

NO_SYSTEM(time) NO_SYSTEM(clock) NO_SYSTEM(clock_gettime) NO_SYSTEM(gettimeofday)
NO_SYSTEM(sleep) NO_SYSTEM(usleep) NO_SYSTEM(nanosleep) NO_SYSTEM(sched_yield)
NO_SYSTEM(mmap) NO_SYSTEM(mmap64) NO_SYSTEM(munmap) NO_SYSTEM(madvise) NO_SYSTEM(sbrk)
NO_SYSTEM(fork) NO_SYSTEM(system) NO_SYSTEM(popen) NO_SYSTEM(pthread_create) NO_SYSTEM(syscall)
NO_SYSTEM(getpid) NO_SYSTEM(getrandom) NO_SYSTEM(getentropy) NO_SYSTEM(arc4random)

REFUSE(__stack_chk_fail, "a buffer on the stack overflowed")
REFUSE(pmc_refuse_stream, "a C++ stream was used, but a workload can do no I/O")
REFUSE(pmc_refuse_openmp, "OpenMP was used, but a workload has one thread; leave out -fopenmp")
REFUSE(pmc_refuse_system, "a C++ clock, thread or random_device was used, but a workload has no operating system")
