// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include "user/measure/tally.h"

#include "user/backend/backend.h"
#include "user/results/statistics.h"

#include <math.h>

/* Beside RAW_DISTURBED until a piece is reduced: it will do where no repeat is clean. */
#define RAW_MENDED (UINT64_C(1) << 62)
#define RAW_FLAGS (RAW_DISTURBED | RAW_MENDED)
#define FEW_REPEATS 8

void tally_init(struct tally *tally, const struct plan *plan, int counter)
{
	*tally = (struct tally){ .plan = plan, .counter = counter };
	for (size_t probe = 0; probe < CALIBRATIONS; probe++)
		tally->calibrations[probe] = g_array_new(false, false, sizeof(double));
}

void tally_clear(struct tally *tally)
{
	g_free(tally->raw);
	for (size_t probe = 0; probe < CALIBRATIONS; probe++)
		g_array_unref(tally->calibrations[probe]);
}

bool tally_reserve(struct tally *tally, size_t rounds, GError **error)
{
	size_t repeats = tally->repeats + rounds * tally->plan->repeats_per_round;
	size_t pieces = tally->plan->pieces;
	uint64_t *raw = g_try_realloc_n(tally->raw, repeats, pieces * sizeof(*raw));

	if (!raw)
		return fail(
			error,
			"not enough memory for %zu repeats of %zu samples; use a smaller --repeat, or --per generation",
			repeats, pieces);
	tally->raw = raw;
	return true;
}

static uint64_t raw_count(const struct pmc_sample *sample, int counter)
{
	uint64_t count = counter == TALLY_TICKS ? sample->ticks : sample->counts[counter];

	if (!sample->flags)
		return count;
	return count | (sample->flags & SAMPLE_MENDED ? RAW_FLAGS : RAW_DISTURBED);
}

void tally_add(struct tally *tally, const struct pmc_replay *replay)
{
	const struct plan *plan = tally->plan;
	uint64_t *raw = tally->raw + tally->repeats * plan->pieces;
	uint64_t next = 0;

	for (; next < plan->probes * plan->calibrations; next++) {
		const struct pmc_sample *sample = pmc_replay_sample(replay, next);
		double count = raw_count(sample, tally->counter) + tally->beyond_baseline;

		if (!sample->flags)
			g_array_append_val(tally->calibrations[next / plan->calibrations], count);
	}
	for (; next < replay->samples; next++)
		*raw++ = raw_count(pmc_replay_sample(replay, next), tally->counter);
	tally->repeats += plan->repeats_per_round;
}

bool tally_has_gap(const struct tally *tally)
{
	size_t pieces = tally->plan->pieces;

	for (size_t probe = 0; probe < tally->plan->probes; probe++)
		if (!tally->calibrations[probe]->len)
			return true;
	for (size_t piece = 0; piece < pieces; piece++) {
		size_t repeat = 0;

		while (repeat < tally->repeats &&
		       (tally->raw[repeat * pieces + piece] & RAW_FLAGS) == RAW_DISTURBED)
			repeat++;
		if (repeat == tally->repeats)
			return true;
	}
	return false;
}

/* The cost of measuring @operations at once, from the median of each calibration. */
static double overhead(const double *medians, uint32_t operations)
{
	double small = calibration_operations[CALIBRATION_SMALL_BATCH];
	double large = calibration_operations[CALIBRATION_LARGE_BATCH];
	double rise = medians[CALIBRATION_LARGE_BATCH] - medians[CALIBRATION_SMALL_BATCH];

	if (operations == 1)
		return medians[CALIBRATION_SINGLE];
	return medians[CALIBRATION_SMALL_BATCH] + rise / (large - small) * (operations - small);
}

/* Runs once an operation, and with few values a sort that never branches on them is fastest. */
static double median(double *values, size_t count)
{
	if (!count || count > FEW_REPEATS)
		return quantile(values, count, 0.5);
	for (size_t i = 1; i < count; i++) {
		double moving = values[i];

		for (size_t j = 0; j < i; j++) {
			double resting = values[j];

			values[j] = MIN(resting, moving);
			moving = MAX(resting, moving);
		}
		values[i] = moving;
	}
	return (values[(count - 1) / 2] + values[count / 2]) / 2;
}

/* Copies to @counts those of @piece that bear exactly @flags, which then count as clean. */
static size_t accept_counts(struct tally *tally, size_t piece, uint64_t flags, double *counts)
{
	size_t accepted = 0;

	for (size_t repeat = 0; repeat < tally->repeats; repeat++) {
		uint64_t *count = &tally->raw[repeat * tally->plan->pieces + piece];

		if ((*count & RAW_FLAGS) == flags) {
			*count &= ~RAW_FLAGS;
			counts[accepted++] = (int64_t)*count;
		}
	}
	return accepted;
}

/* The net value of @piece, which also goes into each repeat's total. */
static double reduce_piece(struct tally *tally, size_t piece, double probe_cost, double *scratch,
			   struct series *series)
{
	size_t accepted = accept_counts(tally, piece, 0, scratch);
	double middle;

	if (!accepted) {
		accepted = accept_counts(tally, piece, RAW_FLAGS, scratch);
		tally->mended |= accepted > 0;
	}
	middle = median(scratch, accepted);
	if (isnan(middle - probe_cost))
		return NAN;
	for (size_t repeat = 0; repeat < tally->repeats; repeat++) {
		uint64_t *count = &tally->raw[repeat * tally->plan->pieces + piece];
		double gross = *count & RAW_DISTURBED ? middle : (double)(int64_t)*count;

		*count &= ~RAW_MENDED;
		series->repeat_totals[repeat] += (gross - probe_cost) * series->scale;
	}
	return (middle - probe_cost) * series->scale;
}

/* A sample's raw count is the sum of its batches', and is disturbed if any of them was. */
static uint64_t *sum_batches(const struct tally *tally, GError **error)
{
	const struct plan *plan = tally->plan;
	const struct batch *batches = (const void *)plan->batches->data;
	uint64_t *sums =
		allocate_array(tally->repeats * plan->samples, sizeof(*sums), "the samples", error);

	for (size_t repeat = 0; sums && repeat < tally->repeats; repeat++) {
		for (size_t piece = 0; piece < plan->pieces; piece++) {
			uint64_t count = tally->raw[repeat * plan->pieces + piece];
			uint64_t *sum = &sums[repeat * plan->samples + batches[piece].sample];

			*sum = (*sum + (count & ~RAW_DISTURBED)) | (count & RAW_DISTURBED);
		}
	}
	return sums;
}

bool tally_reduce(struct tally *tally, struct series *series, GError **error)
{
	const struct plan *plan = tally->plan;
	g_autofree double *scratch = g_new(double, tally->repeats);
	double medians[CALIBRATIONS];

	for (size_t probe = 0; probe < CALIBRATIONS; probe++)
		medians[probe] = median((double *)tally->calibrations[probe]->data,
					tally->calibrations[probe]->len);
	series->overhead = medians[CALIBRATION_SINGLE] * series->scale;
	series->repeats = tally->repeats;
	series->repeat_totals = g_new0(double, tally->repeats);
	series->values = allocate_array(plan->samples, sizeof(double), "the samples", error);
	if (!series->values)
		return false;
	for (size_t piece = 0; piece < plan->pieces; piece++) {
		struct batch batch = plan->batches
					     ? g_array_index(plan->batches, struct batch, piece)
					     : (struct batch){ .operations = 1, .sample = piece };

		series->values[batch.sample] += reduce_piece(
			tally, piece, overhead(medians, batch.operations), scratch, series);
	}
	series->raw = plan->batches ? sum_batches(tally, error) : g_steal_pointer(&tally->raw);
	return series->raw;
}
