// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* The control block, the thread block and what runs before a workload's own setup. */
#include "common/workloads/runtime/runtime.h"

#include <locale.h>
#include <stdarg.h>

/* What FS points at. musl keeps errno and the locale here, and compilers the stack's canary. */
struct thread_block {
	struct thread_block *self;
	uint64_t library[63];
};

struct pmc_control pmc_control __attribute__((section(".pmc.control")));
struct thread_block pmc_thread __attribute__((section(".pmc.thread"))) = { &pmc_thread };

typedef void constructor(void);
extern constructor *pmc_constructors[], *pmc_constructors_end[];

void pmc_construct(void)
{
	uselocale(LC_GLOBAL_LOCALE);
	for (constructor **construct = pmc_constructors; construct < pmc_constructors_end;
	     construct++)
		(*construct)();
}

void pmc_trap(const void *site, ...)
{
	size_t length = 0;
	const char *part;
	va_list parts;

	va_start(parts, site);
	while ((part = va_arg(parts, const char *)))
		while (*part && length < PMC_TRAP_LENGTH - 1)
			pmc_control.trap[length++] = *part++;
	va_end(parts);
	pmc_control.trap[length] = '\0';
	pmc_control.trap_site = (uintptr_t)site;
	__builtin_trap();
}
