// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include "user/report/analysis/stack.h"

#include <math.h>
#include <string.h>

/* Round figures for a core like Skylake. A level's penalty is what it adds to the one before. */
const struct penalty_kind penalty_kinds[PENALTIES] = {
	[PENALTY_INSTRUCTION] = { "instructions", "base", 0.25 },
	[PENALTY_BRANCH_MISS] = { "branch-misses", "branch misses", 17 },
	[PENALTY_L1I_MISS] = { "l1i-misses", "L1 code misses", 10 },
	[PENALTY_L2I_MISS] = { "l2i-misses", "L2 code misses", 30 },
	[PENALTY_ITLB_MISS] = { "itlb-misses", "ITLB misses", 32 },
	[PENALTY_L1D_MISS] = { "l1d-misses", "L1 data misses", 10 },
	[PENALTY_L2D_MISS] = { "l2d-misses", "L2 data misses", 30 },
	[PENALTY_LLC_MISS] = { "llc-misses", "LLC misses", 160 },
	[PENALTY_DTLB_MISS] = { "dtlb-misses", "DTLB misses", 32 },
	[PENALTY_LOAD] = { "loads", "L1 hits", 4 },
};

bool option_penalty(const struct option_spec *option, const char *text, void *field, GError **error)
{
	g_auto(GStrv) halves = g_strsplit(text, "=", 2);
	g_autoptr(GString) known = g_string_new(nullptr);
	struct penalties *penalties = field;

	for (int i = 0; i < PENALTIES; i++) {
		if (g_strv_length(halves) == 2 && !strcmp(halves[0], penalty_kinds[i].event)) {
			penalties->given[i] = true;
			return option_real(option, halves[1], &penalties->cycles[i], error);
		}
		g_string_append_printf(known, "%s%s", i ? ", " : "", penalty_kinds[i].event);
	}
	return reject(error, "'%s' is not EVENT=CYCLES, where EVENT is one of %s", text,
		      known->str);
}

double penalty_of(const struct penalties *penalties, enum penalty penalty)
{
	return penalties->given[penalty] ? penalties->cycles[penalty]
					 : penalty_kinds[penalty].cycles;
}

double entrant_count(const struct entrant *entrant, const char *event)
{
	double sum = 0, operations = 0;

	for_each(const struct digest, digest, entrant->digests) {
		const struct measurement *run = digest->run;
		const struct statistics *figures = digest_statistics(digest, event);

		if (!figures || isnan(figures->mean) ||
		    !series_is_evidence(run, measurement_series(run, event)))
			continue;
		sum += figures->mean * run->sample_count;
		operations += (double)run->operations * MAX(run->copies, 1);
	}
	return sum / operations;
}

static void add_part(struct stack *stack, const char *name, double cycles)
{
	if (isnan(cycles))
		return;
	stack->parts[stack->count++] = (struct part){ name, cycles };
	stack->rest -= cycles;
}

/* Starts @stack with the penalties that come before @end. */
static bool stack_up_to(enum penalty end, const struct entrant *entrant,
			const struct penalties *penalties, struct stack *stack)
{
	double cycles = entrant_count(entrant, "cycles");

	*stack = (struct stack){ cycles, entrant_count(entrant, "instructions"), cycles };
	for (enum penalty i = 0; i < end; i++)
		add_part(stack, penalty_kinds[i].part,
			 penalty_of(penalties, i) * entrant_count(entrant, penalty_kinds[i].event));
	return stack->cycles > 0 && stack->instructions > 0;
}

bool stack_by_penalties(const struct entrant *entrant, const struct penalties *penalties,
			struct stack *stack)
{
	return stack_up_to(PENALTY_LOAD, entrant, penalties, stack);
}

bool stack_by_intervals(const struct entrant *entrant, const struct penalties *penalties,
			struct stack *stack)
{
	/* Each event includes those above it. */
	static const struct {
		const char *event, *part;
	} stalls[] = {
		{ "llc-stall-cycles", "stalled on LLC misses" },
		{ "l2-stall-cycles", "stalled on L2 misses" },
		{ "l1d-stall-cycles", "stalled on L1 misses" },
		{ "memory-stall-cycles", "stalled on other loads" },
	};
	bool complete = stack_up_to(PENALTY_L1D_MISS, entrant, penalties, stack);
	size_t penalised = stack->count;
	double deeper = 0;

	for (size_t i = 0; i < G_N_ELEMENTS(stalls); i++) {
		double stalled = entrant_count(entrant, stalls[i].event);

		if (isnan(stalled))
			continue;
		add_part(stack, stalls[i].part, MAX(stalled - deeper, 0));
		deeper = MAX(stalled, deeper);
	}
	return complete && stack->count > penalised;
}

double average_access_time(const struct entrant *entrant, const struct penalties *penalties)
{
	double loads = entrant_count(entrant, "loads"), cycles = 0;

	for (enum penalty i = PENALTY_L1D_MISS; i <= PENALTY_LLC_MISS; i++) {
		double misses = entrant_count(entrant, penalty_kinds[i].event);

		if (i == PENALTY_L1D_MISS || !isnan(misses))
			cycles += misses * penalty_of(penalties, i);
	}
	return loads > 0 ? penalty_of(penalties, PENALTY_LOAD) + cycles / loads : NAN;
}
