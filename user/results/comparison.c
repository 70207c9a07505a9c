// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include "user/results/comparison.h"

#include <float.h>
#include <math.h>

/* Of five repeats, the slowest and the fastest count for nothing. */
#define REPEAT_TRIM 0.2

/* An interrupt can add a few instructions, even to an exact count. */
#define JITTER_MARGIN 0.001

const char *const finding_names[] = {
	[FINDING_UNKNOWN] = "too few repeats",
	[FINDING_UNCLEAR] = "no clear difference",
	[FINDING_EQUAL] = "equal",
	[FINDING_CHEAPER] = "cheaper",
	[FINDING_DEARER] = "dearer",
};

/* An entrant's cost an operation, in every repeat of every input of the contest. */
struct evidence {
	GPtrArray *inputs; /* of GArrays of double */
	bool exact;
	bool positive; /* but for repeats that are trimmed anyway */
};

static void unref_costs(void *costs)
{
	g_array_unref(costs);
}

static void evidence_clear(struct evidence *evidence)
{
	g_ptr_array_unref(evidence->inputs);
}

#define CLEARED_EVIDENCE [[gnu::cleanup(evidence_clear)]] struct evidence

static bool has_counted(const struct digest *digest, const char *event)
{
	const struct statistics *figures = digest_statistics(digest, event);

	return figures && !isnan(figures->total);
}

struct contest *contest_new(const GPtrArray *entrants, const char *event)
{
	g_autoptr(GHashTable) votes = g_hash_table_new(nullptr, nullptr);
	struct contest *contest = g_new(struct contest, 1);

	*contest = (struct contest){ event, g_ptr_array_new(), NOISE_MARGIN };
	for (unsigned int i = 0; i < entrants->len; i++) {
		const struct entrant *entrant = entrants->pdata[i];

		for_each(const struct digest, digest, entrant->digests) {
			void *input = (void *)digest_input(digest);

			if (!has_counted(digest, event) ||
			    GPOINTER_TO_UINT(g_hash_table_lookup(votes, input)) != i)
				continue;
			g_hash_table_insert(votes, input, GUINT_TO_POINTER(i + 1));
			if (i + 1 == entrants->len)
				g_ptr_array_add(contest->inputs, input);
		}
	}
	return contest;
}

void contest_free(struct contest *contest)
{
	g_ptr_array_unref(contest->inputs);
	g_free(contest);
}

bool contest_admits(const struct contest *contest, const struct digest *digest)
{
	return has_counted(digest, contest->event) &&
	       g_ptr_array_find(contest->inputs, digest_input(digest), nullptr);
}

static void add_repeats(struct evidence *evidence, GArray *costs, const struct measurement *run,
			const struct series *series)
{
	double units = series_is_level(series) ? run->sample_count
					       : (double)run->operations * MAX(run->copies, 1);

	evidence->exact = series_is_exact(series);
	for (size_t i = 0; i < series->repeats; i++) {
		double cost = series->repeat_totals[i] / units;

		if (isfinite(cost))
			g_array_append_val(costs, cost);
	}
}

static bool keeps_only_positive(GArray *costs)
{
	sort_values((void *)costs->data, costs->len);
	return costs->len && g_array_index(costs, double, (size_t)(REPEAT_TRIM * costs->len)) > 0;
}

static struct evidence gather(const struct contest *contest, const struct entrant *entrant)
{
	struct evidence evidence = { g_ptr_array_new_with_free_func(unref_costs),
				     .positive = true };
	unsigned int input;

	while (evidence.inputs->len < contest->inputs->len)
		g_ptr_array_add(evidence.inputs, g_array_new(false, false, sizeof(double)));
	for_each(const struct digest, digest, entrant->digests)
		if (has_counted(digest, contest->event) &&
		    g_ptr_array_find(contest->inputs, digest_input(digest), &input))
			add_repeats(&evidence, evidence.inputs->pdata[input], digest->run,
				    measurement_series(digest->run, contest->event));
	for_each(GArray, costs, evidence.inputs)
		evidence.positive &= keeps_only_positive(costs);
	return evidence;
}

/* Ratios are differences of logarithms. */
static void take_logarithms(struct evidence *evidence)
{
	for_each(GArray, costs, evidence->inputs)
		for (unsigned int i = 0; i < costs->len; i++)
			g_array_index(costs, double, i) =
				log(MAX(g_array_index(costs, double, i), DBL_MIN));
}

static struct interval exponential(struct interval logarithms)
{
	return (struct interval){ exp(logarithms.value), exp(logarithms.low),
				  exp(logarithms.high) };
}

struct estimate centre_of_repeats(double *values, size_t count, bool exact)
{
	if (exact && count == 1)
		return (struct estimate){ *values, .variance = 0, .freedom = 1 };
	return trimmed_mean(values, count, REPEAT_TRIM);
}

static struct estimate over_repeats(const struct evidence *evidence, unsigned int input)
{
	GArray *costs = evidence->inputs->pdata[input];

	return centre_of_repeats((void *)costs->data, costs->len, evidence->exact);
}

struct interval contest_cost(const struct contest *contest, const struct entrant *entrant)
{
	CLEARED_EVIDENCE evidence = gather(contest, entrant);
	unsigned int seeds = contest->inputs->len;
	g_autofree double *costs = g_new(double, seeds);
	struct interval cost;

	if (evidence.positive)
		take_logarithms(&evidence);
	for (unsigned int i = 0; i < seeds; i++)
		costs[i] = over_repeats(&evidence, i).value;
	cost = estimate_interval(seeds == 1 ? over_repeats(&evidence, 0)
					    : trimmed_mean(costs, seeds, 0));
	return evidence.positive ? exponential(cost) : cost;
}

static struct estimate differ_by_repeats(const struct evidence *a, const struct evidence *b,
					 struct comparison *comparison)
{
	struct estimate difference = estimate_difference(over_repeats(a, 0), over_repeats(b, 0));
	const GArray *ours = a->inputs->pdata[0], *theirs = b->inputs->pdata[0];

	comparison->p = estimate_p(difference);
	comparison->effect =
		cliffs_delta((void *)ours->data, ours->len, (void *)theirs->data, theirs->len);
	return difference;
}

static struct estimate differ_by_seeds(const struct evidence *a, const struct evidence *b,
				       struct comparison *comparison)
{
	unsigned int seeds = a->inputs->len;
	g_autofree double *differences = g_new(double, seeds);

	for (unsigned int i = 0; i < seeds; i++)
		differences[i] = over_repeats(a, i).value - over_repeats(b, i).value;
	comparison->p = signed_rank_p(differences, seeds, &comparison->effect);
	return trimmed_mean(differences, seeds, 0);
}

enum finding finding_of(struct estimate difference, double margin)
{
	struct estimate excess = difference;

	if (isnan(difference.variance))
		return FINDING_UNKNOWN;
	excess.value = fabs(difference.value) - margin;
	if (excess.value <= 0 || estimate_p(excess) >= 1 - CONFIDENCE)
		return FINDING_UNCLEAR;
	return difference.value > 0 ? FINDING_DEARER : FINDING_CHEAPER;
}

struct comparison contest_compare(const struct contest *contest, const struct entrant *entrant,
				  const struct entrant *reference)
{
	CLEARED_EVIDENCE a = gather(contest, entrant);
	CLEARED_EVIDENCE b = gather(contest, reference);
	struct comparison comparison = { .ratio = { NAN, NAN, NAN } };
	bool has_ratio = a.positive && b.positive, exact;
	struct estimate difference;
	double margin;

	if (has_ratio) {
		take_logarithms(&a);
		take_logarithms(&b);
	}
	difference = contest->inputs->len == 1 ? differ_by_repeats(&a, &b, &comparison)
					       : differ_by_seeds(&a, &b, &comparison);
	exact = a.exact && difference.variance == 0;
	if (exact && contest->inputs->len == 1)
		comparison.p = NAN;
	margin = a.exact ? MAX(contest->exact_margin, exact ? 0 : JITTER_MARGIN) : contest->margin;
	if (has_ratio) {
		comparison.ratio = exponential(estimate_interval(difference));
		margin = log1p(margin);
	} else if (!a.exact) {
		/* About nothing, a share means nothing: ask for a whole unit. */
		margin = 1;
	}
	comparison.finding =
		exact && difference.value == 0 ? FINDING_EQUAL : finding_of(difference, margin);
	if (comparison.finding == FINDING_UNKNOWN)
		comparison.effect = NAN;
	return comparison;
}
