// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include "user/model/reuse/analysis.h"

#include "user/base/text.h"
#include "user/results/digest.h"

static bool take(struct trace_sink *sink, const struct access *accesses, size_t count, bool counted,
		 GError **error)
{
	const GPtrArray *profiles = ((struct analysis *)sink)->profiles;

	for (size_t i = 0; i < profiles->len; i++) {
		struct profile *profile = profiles->pdata[i];

		if (!profile->sink.take(&profile->sink, accesses, count, counted, error))
			return false;
	}
	return true;
}

void analysis_head_samples(const struct description *machine, FILE *samples)
{
	fputs("workload,generation,index,outcome,size,accesses", samples);
	for (size_t level = 0; level < description_levels(machine); level++)
		fprintf(samples, ",%s", description_level_name(machine, level));
	fputc('\n', samples);
}

static void write_sample(struct analysis *analysis, uint64_t operation, const uint64_t *misses)
{
	const struct population *population = analysis->specimen->population;
	const struct rehearsal *rehearsal = analysis->specimen->rehearsal;
	const struct profile *profile = analysis_profile(analysis, 0);
	g_autofree char *name = text_csv(analysis->name);

	if (population) {
		const struct generation *generation =
			&population->generations[analysis->generation];

		fprintf(analysis->samples, "%s,%zu,%lu,%s,%u", name, generation->number, operation,
			outcome_names[rehearsal->outcomes[operation]], rehearsal->sizes[operation]);
		analysis->generation += operation + 1 == generation->first + generation->count;
	} else {
		fprintf(analysis->samples, "%s,,%lu,,", name, operation);
	}
	fprintf(analysis->samples, ",%lu", profile->accesses - analysis->earlier_accesses);
	for (size_t level = 0; level < description_levels(&profile->machine); level++)
		fprintf(analysis->samples, ",%lu", misses[level]);
	fputc('\n', analysis->samples);
}

static void end_operation(struct trace_sink *sink, uint64_t operation)
{
	struct analysis *analysis = (struct analysis *)sink;
	const struct profile *profile = analysis_profile(analysis, 0);
	uint64_t *row = analysis->timeline[operation / analysis->span], misses[MAX_LEVELS];

	for (size_t level = 0; level < description_levels(&profile->machine); level++) {
		misses[level] = profile_misses(profile, level) - analysis->earlier_misses[level];
		analysis->earlier_misses[level] += misses[level];
		row[level] += misses[level];
	}
	if (analysis->samples)
		write_sample(analysis, operation, misses);
	analysis->earlier_accesses = profile->accesses;
}

struct analysis *analysis_new(const char *name, const struct specimen *specimen,
			      const GArray *machines, FILE *samples)
{
	struct analysis *analysis = g_new(struct analysis, 1);

	*analysis = (struct analysis){
		.sink = { take, end_operation },
		.name = name,
		.specimen = specimen,
		.profiles = g_ptr_array_new_with_free_func((GDestroyNotify)profile_free),
		.samples = samples,
		.span = specimen ? (specimen->operations + TIMELINE_SPANS - 1) / TIMELINE_SPANS : 1,
	};
	for (size_t i = 0; i < machines->len; i++)
		g_ptr_array_add(analysis->profiles,
				profile_new(&g_array_index(machines, struct description, i)));
	return analysis;
}

void analysis_free(struct analysis *analysis)
{
	g_ptr_array_unref(analysis->profiles);
	g_free(analysis);
}
