// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* The entries of an image that holds an archive. */
#include "common/workloads/runtime/runtime.h"

#include <pmcbench/archive.h>
#include <pmcbench/costs.h>
#include <stdlib.h>

/* The linker script gives this the name pmc_costs, if the workload counts any. */
struct pmc_costs pmc_tally;
static_assert(sizeof(pmc_tally) == sizeof(pmc_control.costs), "the control block holds the costs");

void pmc_start(void)
{
	pmc_construct();
	pmc_control.state = (uintptr_t)archive_create(OBJECTIVES);
}

void pmc_inspect(void)
{
	memcpy(pmc_control.costs, &pmc_tally, sizeof(pmc_tally));
	pmc_control.size = archive_size((void *)pmc_control.state);
}

/* The finaliser of SplitMix64. */
static uint64_t mix(uint64_t bits)
{
	bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
	bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
	return bits ^ bits >> 31;
}

static uint64_t digest_member(const double *member)
{
	uint64_t digest = OBJECTIVES;

	for (unsigned int i = 0; i < OBJECTIVES; i++) {
		uint64_t bits;

		memcpy(&bits, &member[i], sizeof(bits));
		digest = mix(digest + bits);
	}
	return digest;
}

void pmc_finish(void)
{
	const void *archive = (void *)pmc_control.state;
	size_t size = archive_size(archive);
	double *front;

	free((void *)pmc_control.front);
	front = calloc(size, OBJECTIVES * sizeof(double));
	archive_export(archive, front);
	pmc_control.size = size;
	pmc_control.front = (uintptr_t)front;
	/* A sum, so that the members' order does not matter. */
	pmc_control.digest = 0;
	for (size_t i = 0; i < size; i++)
		pmc_control.digest += digest_member(&front[i * OBJECTIVES]);
}
