// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* The parts of the Itanium C++ ABI that libstdc++ would take from glibc or an unwinder. */
#include "common/workloads/runtime/runtime.h"

#include <stdlib.h>

struct type_info {
	const struct type_info *const *vtable; /* the word before it is the type's own type */
	const char *name;
	const struct type_info *base; /* only under single inheritance */
};

struct exception {
	const struct {
		void *destructors[2];
		const char *(*what)(const struct exception *self);
	} *vtable;
};

void *__dso_handle;
char __libc_single_threaded = true;

static bool is_standard_exception(const struct type_info *type)
{
	while (!strcmp(type->vtable[-1]->name, "N10__cxxabiv120__si_class_type_infoE"))
		type = type->base;
	return !strcmp(type->name, "St9exception");
}

void *__cxa_allocate_exception(size_t size)
{
	return malloc(size);
}

void __cxa_throw(const struct exception *object, const struct type_info *type)
{
	bool speaks = is_standard_exception(type);

	pmc_trap(CALL_SITE, "a C++ exception was thrown, and ring 0 cannot unwind",
		 speaks ? ": " : "", speaks ? object->vtable->what(object) : "", NULL);
}

/* Nothing unwinds, so no handler or clean-up is ever entered. */
void __cxa_rethrow(void)
{
	pmc_trap(CALL_SITE, "a C++ exception was thrown again, and ring 0 cannot unwind", NULL);
}

void __cxa_free_exception(void) ALIAS_OF(__cxa_rethrow);
void __cxa_begin_catch(void) ALIAS_OF(__cxa_rethrow);
void __cxa_end_catch(void) ALIAS_OF(__cxa_rethrow);
void __cxa_get_exception_ptr(void) ALIAS_OF(__cxa_rethrow);
void __cxa_call_unexpected(void) ALIAS_OF(__cxa_rethrow);
void __gxx_personality_v0(void) ALIAS_OF(__cxa_rethrow);
void __gcc_personality_v0(void) ALIAS_OF(__cxa_rethrow);
void _Unwind_Resume(void) ALIAS_OF(__cxa_rethrow);

/* The library throws through these. Taking them over puts the blame on their caller. */
#define THROWER(symbol, exception)                                                                 \
	REPLACEABLE void symbol(void)                                                              \
	{                                                                                          \
		pmc_trap(CALL_SITE,                                                                \
			 "a C++ exception was thrown, and ring 0 cannot unwind: ", exception,      \
			 NULL);                                                                    \
	}

THROWER(_ZSt17__throw_bad_allocv, "std::bad_alloc")
THROWER(_ZSt28__throw_bad_array_new_lengthv, "std::bad_array_new_length")
THROWER(__cxa_throw_bad_array_new_length, "std::bad_array_new_length")
THROWER(_ZSt25__throw_bad_function_callv, "std::bad_function_call")
THROWER(_ZSt19__throw_logic_errorPKc, "std::logic_error")
THROWER(_ZSt20__throw_length_errorPKc, "std::length_error")
THROWER(_ZSt20__throw_out_of_rangePKc, "std::out_of_range")
THROWER(_ZSt24__throw_out_of_range_fmtPKcz, "std::out_of_range")
THROWER(_ZSt24__throw_invalid_argumentPKc, "std::invalid_argument")

/* Only std::endl and its like throw this, on finding that a stream below is hollow. */
REPLACEABLE void _ZSt16__throw_bad_castv(void)
{
	pmc_trap(CALL_SITE, "a C++ stream was used, but a workload can do no I/O", NULL);
}

REPLACEABLE void _ZSt9terminatev(void)
{
	pmc_trap(CALL_SITE, "std::terminate() was called", NULL);
}

REPLACEABLE void __cxa_pure_virtual(void)
{
	pmc_trap(CALL_SITE, "a pure virtual function was called", NULL);
}

/* A local static's guard. There is one thread, so it needs no lock. */
int __cxa_guard_acquire(const char *guard)
{
	return !*guard;
}

void __cxa_guard_release(char *guard)
{
	*guard = true;
}

void __cxa_guard_abort(void) ALIAS_OF(__cxa_rethrow);

/*
 * std::cout and its kin are hollow. Inline code finds a stream's state at an offset kept three
 * words before its vtable; any other use is a call, which the link sends to pmc_refuse_stream().
 */
static const ptrdiff_t stream_vtable[3] = { 2 * sizeof(void *) };

struct {
	const void *vtable;
	char state[512];
} pmc_hollow_stream = { &stream_vtable[3] };

/* std::ios_base::Init, which <iostream> constructs. */
void pmc_ignore(void)
{
}
