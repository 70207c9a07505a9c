// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include "user/model/trace/specimen.h"

#include "common/uapi/replay.h"

#define DEFAULT_TIMEOUT_SECONDS 5
#define MOST_STEPS 1000
#define ENOUGH_ACCESSES 10000000
#define ENOUGH_TICKS (UINT64_C(1) << 32)

#define FIELD(name) offsetof(struct job, name)

const struct option_spec specimen_options[] = {
	{ "operations", "N", "Steps to trace (up to 1000), or points to offer (all)", option_count,
	  FIELD(operations), 1, PMC_MAX_SAMPLES / 2 },
	{ "operation-timeout", "SECONDS", "The longest that one operation may take untraced (5)",
	  option_real, FIELD(timeout) },
	{ "heap", "SIZE", "The most memory that the workload may allocate", option_size,
	  FIELD(heap) },
	{ "cpu", "N|p|e", "The CPU that stands for this machine (a performance core)", option_text,
	  FIELD(cpu) },
	{},
};

static bool rehearse_specimen(struct specimen *specimen, const struct job *job, GError **error)
{
	const struct rehearsal_request request = {
		.image = specimen->image,
		.population = specimen->population,
		.operations = specimen->operations,
		.heap_limit = job->heap,
		.timeout = job->timeout ? job->timeout : DEFAULT_TIMEOUT_SECONDS,
	};

	g_clear_pointer(&specimen->rehearsal, rehearsal_free);
	specimen->rehearsal = rehearse(&request, specimen->observer, error);
	return specimen->rehearsal;
}

struct pilot {
	struct trace_sink sink;
	uint64_t accesses;
};

static bool count_accesses(struct trace_sink *sink, [[maybe_unused]] const struct access *accesses,
			   size_t count, bool counted, GError **error)
{
	struct pilot *pilot = (struct pilot *)sink;

	pilot->accesses += counted ? count : 0;
	return pilot->accesses < ENOUGH_ACCESSES || fail(error, "that is enough");
}

/* By the accesses of one step, so that runs agree. Its time only matters if it is very slow. */
static bool choose_steps(struct specimen *specimen, const struct job *job, GError **error)
{
	const uint64_t growth = 10;
	struct pilot pilot = { { count_accesses } };
	g_autoptr(GError) cause = nullptr;

	specimen->operations = 1;
	if (!rehearse_specimen(specimen, job, error))
		return false;
	if (!specimen_trace(specimen, 0, &pilot.sink, nullptr, &cause) &&
	    pilot.accesses < ENOUGH_ACCESSES) {
		g_propagate_error(error, g_steal_pointer(&cause));
		return false;
	}
	while (specimen->operations < MOST_STEPS &&
	       specimen->operations * growth * pilot.accesses <= ENOUGH_ACCESSES &&
	       specimen->operations * growth * specimen->rehearsal->ticks[0] <= ENOUGH_TICKS)
		specimen->operations *= growth;
	return specimen->operations == 1 || rehearse_specimen(specimen, job, error);
}

static bool choose_operations(struct specimen *specimen, const struct job *job, GError **error)
{
	const struct population *population = specimen->population;

	if (!job->operations && !population)
		return choose_steps(specimen, job, error);
	specimen->operations = job->operations ? job->operations : population->count;
	if (population && !job_check_input(job, population->name, population->count, error))
		return false;
	return rehearse_specimen(specimen, job, error);
}

struct specimen *specimen_new(const struct job *job, struct population **population,
			      struct observer *observer, GError **error)
{
	OWNED(specimen) specimen = g_new0(struct specimen, 1);
	bool is_archive;

	if (!workload_is_archive(job->workload, &job->build, &is_archive, error))
		return nullptr;
	if (is_archive && !*population)
		*population = population_load(&job->population, observer, error);
	if (is_archive && !*population)
		return nullptr;
	specimen->observer = observer;
	specimen->population = is_archive ? *population : nullptr;
	specimen->image =
		image_build(job->workload, &job->build, is_archive ? (*population)->objectives : 0,
			    IMAGE_MEASURED, observer, error);
	specimen->translation =
		specimen->image ? translate(specimen->image, false, error) : nullptr;
	if (!specimen->translation || !choose_operations(specimen, job, error))
		return nullptr;
	return g_steal_pointer(&specimen);
}

void specimen_free(struct specimen *specimen)
{
	g_clear_pointer(&specimen->translation, translation_free);
	g_clear_pointer(&specimen->rehearsal, rehearsal_free);
	g_clear_pointer(&specimen->image, image_free);
	g_free(specimen);
}
