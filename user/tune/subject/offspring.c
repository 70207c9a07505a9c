// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include "user/tune/subject/offspring.h"

#include "user/backend/perf.h"
#include "user/stat/events.h"
#include "user/stat/reading.h"

#include <errno.h>
#include <unistd.h>

bool offspring_open(struct offspring *offspring, const struct pass *pass, unsigned int cpu,
		    GError **error)
{
	for (offspring->pass = pass; offspring->opened < pass->count; offspring->opened++) {
		struct perf_event_attr event =
			perf_attributes(pass, offspring->opened, perf_core_type(cpu));
		int file;

		event.disabled = event.inherit = event.enable_on_exec = true;
		event.pinned = false;
		event.read_format = READING_FORMAT;
		file = stat_open_event(&event, 0, -1, -1, 0);
		if (file < 0)
			return perf_refusal(pass->events[offspring->opened]->name, &event, false,
					    errno, error);
		offspring->files[offspring->opened] = file;
	}
	return true;
}

void offspring_close(struct offspring *offspring)
{
	while (offspring->opened)
		close(offspring->files[--offspring->opened]);
}

bool offspring_read(const struct offspring *offspring, size_t event, double *count, GError **error)
{
	struct reading counted;

	if (read(offspring->files[event], &counted, sizeof(counted)) != sizeof(counted) ||
	    reading_share(counted) < 1)
		return fail(
			error,
			"'%s' was counted for only part of the run; stop other profilers, and on a hybrid CPU keep to one kind of core with taskset",
			offspring->pass->events[event]->name);
	*count = counted.value;
	return true;
}
