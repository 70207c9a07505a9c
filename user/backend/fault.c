// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include "user/backend/fault.h"

#include <inttypes.h>

#define VECTOR_BREAKPOINT 3
#define VECTOR_PAGE_FAULT 14
#define PAGE_FAULT_WRITE (1 << 1)
#define PAGE_FAULT_FETCH (1 << 4)

static const struct exception {
	const char *mnemonic, *deed;
} exceptions[] = {
	[0] = { "#DE", "divided by zero, or overflowed a division" },
	[1] = { "#DB", "raised a debug exception" },
	[PMC_VECTOR_DEADLINE] = { "deadline", "did not end in time, as in an endless loop" },
	[VECTOR_BREAKPOINT] = { "#BP", "reached a breakpoint" },
	[6] = { "#UD", "executed an invalid instruction" },
	[7] = { "#NM", "used registers that are not enabled" },
	[12] = { "#SS", "used a ruined stack or frame pointer" },
	[13] = { "#GP",
		 "used a bad address, a misaligned vector, or a forbidden instruction or MSR" },
	[VECTOR_PAGE_FAULT] = { "#PF" },
	[16] = { "#MF", "raised an x87 exception" },
	[17] = { "#AC", "failed an alignment check" },
	[19] = { "#XM", "raised an unmasked floating-point exception" },
};

static const struct exception *find_exception(uint32_t vector)
{
	static const struct exception other = { "interrupt", "raised an interrupt" };

	if (vector < G_N_ELEMENTS(exceptions) && exceptions[vector].mnemonic)
		return &exceptions[vector];
	return &other;
}

static void append_subject(GString *text, const struct pmc_fault *fault,
			   const struct population *population)
{
	g_autofree char *row = nullptr;

	if (fault->action == PMC_START) {
		g_string_append(text, "the set-up");
	} else if (fault->action == PMC_FINISH) {
		g_string_append(text, "the export");
	} else {
		g_string_append_printf(text, "operation %" PRIu64, fault->operation);
		if (population && fault->operation < population->count) {
			row = population_locate(population, fault->operation);
			g_string_append_printf(text, " (%s)", row);
		}
	}
}

static void append_page_fault(GString *text, const struct pmc_fault *fault)
{
	bool wrote = fault->error_code & PAGE_FAULT_WRITE;

	if (fault->error_code & PAGE_FAULT_FETCH)
		g_string_append_printf(text, "jumped to 0x%" PRIx64 ", where there is no code",
				       fault->address);
	else if (fault->region == PMC_REGION_STACK_GUARD)
		g_string_append(text, "overflowed its stack, as in runaway recursion");
	else if (fault->region == PMC_REGION_CODE)
		g_string_append(text, "wrote to its own code or constants");
	else if (fault->region == PMC_REGION_POINTS)
		g_string_append(text, "wrote to the offered point, which is read-only");
	else
		g_string_append_printf(text, "%s the bad address 0x%" PRIx64,
				       wrote ? "wrote to" : "read from", fault->address);
}

static void append_place(GString *text, const struct pmc_fault *fault, const struct image *image)
{
	/* INT3 is reported once it has retired. */
	int64_t offset = fault->offset - (fault->vector == VECTOR_BREAKPOINT);
	g_autofree char *place = nullptr;

	if (offset < 0) {
		g_string_append(text, "at no offset within its code");
		return;
	}
	place = image_locate(image, offset);
	g_string_append_printf(text, "at offset 0x%" PRIx64 " in %s", offset, place);
}

char *fault_describe(const struct pmc_fault *fault, const struct image *image,
		     const struct population *population)
{
	const struct exception *exception = find_exception(fault->vector);
	GString *text = g_string_new(nullptr);

	g_string_printf(text, "%s: ", image->name);
	append_subject(text, fault, population);
	g_string_append_c(text, ' ');
	if (fault->trap[0])
		g_string_append_printf(text, "was stopped: %s", fault->trap);
	else if (fault->vector == VECTOR_PAGE_FAULT)
		append_page_fault(text, fault);
	else
		g_string_append(text, exception->deed);
	g_string_append_printf(text, ": %s, vector %u, ", exception->mnemonic, fault->vector);
	append_place(text, fault, image);
	return g_string_free(text, false);
}
