// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include "user/stat/passes.h"

#include "user/machine/machine.h"

#include <sys/ioctl.h>
#include <unistd.h>

/* The events of ->pass among the first ->count, on one kind of core. */
struct trial {
	const GArray *events;
	size_t count;
	unsigned int pass, kind;
	bool fits;
};

/* A pinned group that finds no counters reads as an empty file. */
static void try_group(void *data)
{
	struct trial *trial = data;
	g_autofree int *files = g_new0(int, trial->count);
	size_t opened = 0;
	uint64_t value;

	for (size_t i = 0; trial->fits && i < trial->count; i++) {
		const struct stat_event *event = stat_event_at(trial->events, i);
		struct perf_event_attr attributes = event->split.on[trial->kind];

		if (!stat_event_needs_counter(event) || event->pass != trial->pass)
			continue;
		attributes.pinned = attributes.disabled = !opened;
		files[opened] = stat_open_event(&attributes, 0, -1, opened ? files[0] : -1, 0);
		trial->fits = files[opened] >= 0;
		opened += trial->fits;
	}
	trial->fits = trial->fits && !ioctl(files[0], PERF_EVENT_IOC_ENABLE, 0) &&
		      read(files[0], &value, sizeof(value)) > 0;
	while (opened)
		close(files[--opened]);
}

static bool fit_together(const GArray *events, size_t count, unsigned int pass,
			 const struct topology *topology)
{
	struct trial trial = { events, count, pass, .fits = true };

	/* A kind of core that we may not run on needs no room. */
	for (; trial.fits && trial.kind < topology->kind_count; trial.kind++)
		machine_run_on(topology->kinds[trial.kind].example, try_group, &trial, nullptr);
	return trial.fits;
}

unsigned int passes_assign(GArray *events, const struct topology *topology)
{
	unsigned int passes = 0;

	for (size_t i = 0; i < events->len; i++) {
		struct stat_event *event = stat_event_at(events, i);

		if (!stat_event_needs_counter(event))
			continue;
		while (event->pass < passes && !fit_together(events, i + 1, event->pass, topology))
			event->pass++;
		passes = MAX(passes, event->pass + 1);
	}
	return MAX(passes, 1);
}
