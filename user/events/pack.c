// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * With P passes each counter offers P places, so the events fit if and only if they have a matching
 * to counters of that capacity. Bisection finds the least such P. Events that take more than their
 * own counter are placed first, in ways that lose nothing: see reserve() and spread_offcore().
 */
#include "user/events/pack.h"

/* Programmable and fixed counters share one numbering here. */
#define COUNTERS (PMU_MAX_GENERAL + PMU_MAX_FIXED)
#define ALL_GENERAL ((1U << PMU_MAX_GENERAL) - 1)
#define EVEN_COUNTERS 0x55U
#define OFFCORE_REGISTERS 2
#define UNMATCHED (-1)

struct packing {
	const struct pmc_pmu *pmu;
	struct placement *events;
	size_t count;
	uint32_t ridden; /* the counter of the event that is everywhere */

	size_t passes;
	size_t shared_passes; /* these come first; each later one has an event that counts alone */
	uint32_t *busy;	      /* [pass] */
	int *matched;	      /* [event]: its counter, until it has a pass too */
	size_t room[COUNTERS];
};

static bool is_pair(const struct packing *packing, const struct placement *event)
{
	return pmu_needs_pair(packing->pmu, event->encoding.select);
}

static bool shares_offcore(const struct packing *packing, const struct placement *event)
{
	enum pmu_extra_register msr = pmu_extra_register(packing->pmu, event->encoding.select);

	return !event->encoding.alone && (msr == PMU_OFFCORE_0 || msr == PMU_OFFCORE_1);
}

static uint32_t choices(const struct packing *packing, const struct placement *event)
{
	uint32_t counters = event->encoding.general | event->encoding.fixed << PMU_MAX_GENERAL;

	counters &= ~packing->ridden;
	return is_pair(packing, event) ? counters & counters >> 1 & EVEN_COUNTERS : counters;
}

static void assign_counter(struct placement *event, unsigned int counter)
{
	event->counter = (struct pmc_counter){
		.fixed = counter >= PMU_MAX_GENERAL,
		.index = counter % PMU_MAX_GENERAL,
		.select = event->encoding.select,
		.extra = event->encoding.extra,
	};
}

static void place(struct packing *packing, size_t index, size_t pass, unsigned int counter)
{
	assign_counter(&packing->events[index], counter);
	packing->events[index].pass = pass;
	packing->busy[pass] |= 1U << counter;
	packing->matched[index] = UNMATCHED;
}

static size_t first_free_pass(const struct packing *packing, uint32_t counters)
{
	size_t pass = 0;

	while (pass < packing->passes && packing->busy[pass] & counters)
		pass++;
	return pass;
}

static bool reserve_pair(struct packing *packing, size_t index)
{
	for (uint32_t left = choices(packing, &packing->events[index]); left; left &= left - 1) {
		unsigned int even = __builtin_ctz(left);
		size_t pass = first_free_pass(packing, 3U << even);

		if (pass < packing->passes) {
			place(packing, index, pass, even);
			packing->busy[pass] |= 2U << even;
			return true;
		}
	}
	return false;
}

/* Passes are alike, and so are the counters of a CPU that has pairs: any choice here is as good. */
static bool reserve(struct packing *packing)
{
	packing->shared_passes = packing->passes;
	for (size_t i = 0; i < packing->count; i++) {
		const struct placement *event = &packing->events[i];

		if (!event->encoding.alone)
			continue;
		if (!packing->shared_passes)
			return false;
		place(packing, i, --packing->shared_passes, __builtin_ctz(choices(packing, event)));
		packing->busy[packing->shared_passes] |= ALL_GENERAL;
	}
	for (size_t i = 0; i < packing->count; i++)
		if (is_pair(packing, &packing->events[i]) && !packing->events[i].encoding.alone &&
		    !reserve_pair(packing, i))
			return false;
	return true;
}

/* A fixed counter, else the emptiest: events that were named together then share a pass. */
static int roomiest(const struct packing *packing, uint32_t counters)
{
	int best = UNMATCHED;

	for (int counter = 0; counter < COUNTERS; counter++)
		if (counters >> counter & 1 && packing->room[counter] &&
		    (best == UNMATCHED || counter >= PMU_MAX_GENERAL ||
		     packing->room[counter] > packing->room[best]))
			best = counter;
	return best;
}

/* Finds the event a counter outside @tried, moving others along an augmenting path if need be. */
static bool match(struct packing *packing, size_t index, uint32_t *tried)
{
	uint32_t counters = choices(packing, &packing->events[index]) & ~*tried;
	int counter = roomiest(packing, counters);

	if (counter != UNMATCHED) {
		packing->room[counter]--;
		packing->matched[index] = counter;
		return true;
	}
	*tried |= counters;
	for (size_t other = 0; counters && other < packing->count; other++) {
		counter = packing->matched[other];
		if (counter != UNMATCHED && counters >> counter & 1 &&
		    match(packing, other, tried)) {
			packing->matched[index] = counter;
			return true;
		}
	}
	return false;
}

/* Dealt round the passes counter by counter, no two meet on a counter or on a register. */
static bool spread_offcore(struct packing *packing)
{
	size_t dealt = 0, passes = packing->shared_passes;

	for (int counter = 0; counter < COUNTERS; counter++) {
		for (size_t i = 0; i < packing->count; i++) {
			struct placement *event = &packing->events[i];

			if (packing->matched[i] != counter || !shares_offcore(packing, event))
				continue;
			if (dealt == OFFCORE_REGISTERS * passes)
				return false;
			place(packing, i, dealt % passes, counter);
			event->counter.select =
				pmu_offcore_select(packing->pmu, event->encoding.select,
						   dealt < passes ? PMU_OFFCORE_0 : PMU_OFFCORE_1);
			dealt++;
		}
	}
	return true;
}

static bool fit(struct packing *packing, size_t passes)
{
	packing->passes = passes;
	memset(packing->busy, 0, passes * sizeof(*packing->busy));
	memset(packing->room, 0, sizeof(packing->room));
	for (size_t i = 0; i < packing->count; i++)
		packing->matched[i] = UNMATCHED;
	if (!reserve(packing))
		return false;
	for (size_t pass = 0; pass < passes; pass++)
		for (int counter = 0; counter < COUNTERS; counter++)
			packing->room[counter] += !(packing->busy[pass] >> counter & 1);

	for (size_t i = 0; i < packing->count; i++) {
		const struct placement *event = &packing->events[i];
		uint32_t tried = 0;

		if (!event->everywhere && !event->encoding.alone && !is_pair(packing, event) &&
		    !match(packing, i, &tried))
			return false;
	}
	if (!spread_offcore(packing))
		return false;
	for (size_t i = 0; i < packing->count; i++) {
		int counter = packing->matched[i];

		if (counter != UNMATCHED)
			place(packing, i, first_free_pass(packing, 1U << counter), counter);
	}
	return true;
}

static bool each_has_a_counter(const struct packing *packing)
{
	for (size_t i = 0; i < packing->count; i++) {
		const struct placement *event = &packing->events[i];

		if (!event->everywhere &&
		    (!choices(packing, event) ||
		     (event->encoding.alone && packing->ridden & ALL_GENERAL)))
			return false;
	}
	return true;
}

/* From the top: a fixed counter first, then the programmable ones that the fewest events need. */
static void seat_rider(struct packing *packing, struct placement *rider)
{
	uint32_t counters = choices(packing, rider);

	for (int counter = COUNTERS; counter--;) {
		packing->ridden = counters & 1U << counter;
		if (packing->ridden && each_has_a_counter(packing)) {
			assign_counter(rider, counter);
			return;
		}
	}
	packing->ridden = 0;
	rider->everywhere = false;
}

size_t pack(const struct pmc_pmu *pmu, struct placement *events, size_t count)
{
	size_t too_few = 0, enough = MAX(count, 1);
	g_autofree uint32_t *busy = g_new(uint32_t, enough);
	g_autofree int *matched = g_new(int, enough);
	struct packing packing = { pmu, events, count, .busy = busy, .matched = matched };

	for (size_t i = 0; i < count; i++)
		if (events[i].everywhere)
			seat_rider(&packing, &events[i]);
	if (!each_has_a_counter(&packing))
		return 0;
	while (enough - too_few > 1) {
		size_t passes = (too_few + enough) / 2;

		if (fit(&packing, passes))
			enough = passes;
		else
			too_few = passes;
	}
	return fit(&packing, enough) ? enough : 0;
}
