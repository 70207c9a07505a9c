// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* Energy is counted for a whole socket, about once a millisecond, so it gets replays of its own. */
#include "user/measure/contender.h"

#define METERED_NANOSECONDS 2.5e8
#define MOST_REPLAYS 100000

struct meter {
	struct replay_sink sink;
	struct energy *energy;
	struct observer *observer;
	double replays, replays_done;
};

static bool count_replay(struct replay_sink *sink, const struct pmc_replay *replay [[maybe_unused]],
			 GError **error [[maybe_unused]])
{
	((struct meter *)sink)->replays_done++;
	return true;
}

/* The reading keeps a wrap of the counter from going unseen. */
static bool watch(struct replay_sink *sink, uint64_t operations [[maybe_unused]], GError **error)
{
	const struct meter *meter = (struct meter *)sink;
	double joules;

	return energy_joules(meter->energy, &joules, error) &&
	       observer_progress(meter->observer, "Metering energy",
				 meter->replays_done / meter->replays, error);
}

bool contender_meter(struct contender *contender, const struct heat *heat, GError **error)
{
	struct step step = contender_step(contender, contender->plan->script, &no_counters);
	struct meter meter = { { count_replay, watch }, contender->energy, heat->observer };
	double before, after;

	if (!contender->energy)
		return true;
	step.repeats =
		MIN(METERED_NANOSECONDS * heat->tsc_ghz / contender->effort + 1, MOST_REPLAYS);
	meter.replays = step.repeats;
	if (!energy_joules(meter.energy, &before, error) ||
	    !heat->backend->run(heat->backend, &step, 1, &meter.sink, error) ||
	    !energy_joules(meter.energy, &after, error))
		return false;
	contender->joules = (after - before) / step.repeats;
	return true;
}
