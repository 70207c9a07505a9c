// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include "user/measure/plan.h"

#include "common/uapi/replay.h"
#include "user/job/segment.h"

/* Samples of each probe, over all rounds. Slow counters take fewer, and fewer repeats of --at. */
#define USUAL_CALIBRATIONS 500
#define SLOW_CALIBRATIONS 10
#define SLOW_ISOLATED_REPEATS 20

const uint32_t calibration_operations[CALIBRATIONS] = { 1, 2, 1026 };

static void append(GArray *script, enum pmc_action action, uint32_t operations, uint64_t count)
{
	struct pmc_stretch stretch = { action, operations, count };
	struct pmc_stretch *last =
		script->len ? &g_array_index(script, struct pmc_stretch, script->len - 1) : nullptr;

	if (last && last->action == action && last->operations == operations)
		last->count += count;
	else if (count)
		g_array_append_val(script, stretch);
}

static GArray *begin_script(void)
{
	GArray *script = g_array_new(false, false, sizeof(struct pmc_stretch));

	append(script, PMC_START, 1, 1);
	return script;
}

static void begin_segment(GArray *script, const struct segment *segment)
{
	if (segment->starts_archive && segment->first) {
		append(script, PMC_FINISH, 1, 1);
		append(script, PMC_START, 1, 1);
	}
}

/* Gives every operation @action, but for the last @spared. */
static void append_singly(GArray *script, const struct plan_request *request,
			  enum pmc_action action, uint64_t spared)
{
	struct segment segment = {};

	while (segment_advance(&segment, request->population, request->operations, PER_RUN)) {
		begin_segment(script, &segment);
		append(script, action, 1,
		       MIN(segment.end, request->operations - spared) - segment.first);
	}
}

/* How many operations from @first fit a window; at least one. */
static uint32_t batch_length(const struct plan_request *request, uint64_t first, uint64_t end)
{
	uint64_t next = first + 1, ticks;

	if (!request->ticks)
		return 1;
	for (ticks = request->ticks[first]; next < end; next++) {
		ticks += request->ticks[next];
		if (ticks > request->window_ticks)
			break;
	}
	return next - first;
}

static void append_batches(struct plan *plan, const struct plan_request *request)
{
	struct segment segment = {};
	struct batch batch = {};

	plan->batches = g_array_new(false, false, sizeof(struct batch));
	while (segment_advance(&segment, request->population, request->operations,
			       request->job->per)) {
		batch.sample += request->job->per == PER_GENERATION && segment.first;
		begin_segment(plan->script, &segment);
		for (uint64_t next = segment.first; next < segment.end; next += batch.operations) {
			batch.operations = batch_length(request, next, segment.end);
			append(plan->script, PMC_MEASURE, batch.operations, 1);
			g_array_append_val(plan->batches, batch);
		}
	}
	plan->pieces = plan->batches->len;
	plan->samples = batch.sample + 1;
}

/* The samples of --at are shared equally among a few rounds, so that rivals take turns. */
static void count_rounds(struct plan *plan, const struct plan_request *request)
{
	const struct job *job = request->job;
	size_t repeats = job_repeats(job);

	if (request->slow_counters && job->at.given && !job->repeats)
		repeats = SLOW_ISOLATED_REPEATS;
	plan->rounds = job->at.given ? JOB_USUAL_REPEATS : repeats;
	while (repeats % plan->rounds)
		plan->rounds--;
	plan->repeats_per_round = repeats / plan->rounds;
}

struct plan *plan_new(const struct plan_request *request)
{
	size_t calibrations = request->slow_counters ? SLOW_CALIBRATIONS : USUAL_CALIBRATIONS;
	const struct job *job = request->job;
	struct plan *plan = g_new0(struct plan, 1);

	count_rounds(plan, request);
	plan->script = begin_script();
	plan->probes = job->per == PER_INSERT || !request->ticks ? 1 : CALIBRATIONS;
	/* The extra one meets a cold probe, and the median sets it aside. */
	plan->calibrations = MAX(calibrations / plan->rounds, 2) + 1;
	for (size_t probe = 0; probe < plan->probes; probe++)
		append(plan->script, PMC_CALIBRATE, calibration_operations[probe],
		       plan->calibrations);

	if (job->at.given) {
		append_singly(plan->script, request, PMC_SKIP, 1);
		append(plan->script, job->cache == CACHE_COLD ? PMC_REPEAT_COLD : PMC_REPEAT_WARM,
		       1, plan->repeats_per_round);
		plan->pieces = plan->samples = 1;
	} else if (job->per == PER_INSERT) {
		append_singly(plan->script, request, PMC_MEASURE, 0);
		plan->pieces = plan->samples = request->operations;
	} else {
		append_batches(plan, request);
	}
	append(plan->script, PMC_FINISH, 1, 1);
	return plan;
}

void plan_free(struct plan *plan)
{
	g_array_unref(plan->script);
	if (plan->batches)
		g_array_unref(plan->batches);
	g_free(plan);
}

GArray *plan_checking_script(const struct plan_request *request)
{
	GArray *script = begin_script();

	append_singly(script, request, PMC_MEASURE, 0);
	append(script, PMC_FINISH, 1, 1);
	return script;
}
