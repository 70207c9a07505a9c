// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include "kernel/memory.h"

#include <linux/mm.h>
#include <linux/sizes.h>
#include <linux/smp.h>
#include <linux/vmalloc.h>

#define LEFT_FOR_OTHERS SZ_32M
#define FLUSH_STRIDE SZ_16M /* bounds the time that each CPU spends in the interrupt */

struct span {
	unsigned long start, end;
};

void *memory_allocate(size_t size, bool zeroed)
{
	gfp_t flags = GFP_KERNEL_ACCOUNT | __GFP_NOWARN | __GFP_RETRY_MAYFAIL;

	if (PFN_UP(size + LEFT_FOR_OTHERS) > si_mem_available())
		return NULL;
	return __vmalloc(size, zeroed ? flags | __GFP_ZERO : flags);
}

static void forget_translations(void *argument)
{
	const struct span *span = argument;

	for (unsigned long page = span->start; page < span->end; page += PAGE_SIZE)
		asm volatile("invlpg (%0)" : : "r"(page) : "memory");
}

/*
 * set_memory_x() and its kin are not exported, so this edits the entries itself. __vmalloc() maps
 * only small pages. A read-only entry must not be dirty, as that would mean a shadow stack.
 */
static void protect_page(unsigned long page, enum page_access access)
{
	pteval_t removed = _PAGE_RW | _PAGE_DIRTY | (access == PAGES_EXECUTABLE ? _PAGE_NX : 0);
	unsigned int level;
	pte_t *entry = lookup_address(page, &level);

	set_pte(entry, __pte(pte_val(*entry) & ~removed));
}

void memory_protect(void *start, size_t size, enum page_access access)
{
	unsigned long end = (unsigned long)start + size;
	struct span span;

	for (span.start = (unsigned long)start; span.start < end; span.start = span.end) {
		span.end = min(end, span.start + FLUSH_STRIDE);
		for (unsigned long page = span.start; page < span.end; page += PAGE_SIZE)
			protect_page(page, access);
		on_each_cpu(forget_translations, &span, true);
		cond_resched();
	}
}
