// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include "user/model/sampled/record.h"

#include "user/base/text.h"
#include "user/image/toolchain.h"

#include <glib/gstdio.h>
#include <string.h>
#include <unistd.h>

#define DEVICES "/sys/bus/event_source/devices/"
#define IBS "ibs_op"

/* The period is prime, so that it does not fall into step with a loop. IBS takes multiples of 16.
 */
static const struct {
	const char *device, *event;
} sources[] = {
	{ IBS, IBS "/period=16016/" },
	{ "cpu_core", "cpu_core/mem_load_retired.l1_miss,period=211/upp" },
	{ "cpu/events/mem-loads", "mem_load_retired.l1_miss/period=211/upp" },
};

static const char *usual_event(GError **error)
{
	for (size_t i = 0; i < G_N_ELEMENTS(sources); i++)
		if (g_file_test(interned(DEVICES "%s", sources[i].device), G_FILE_TEST_EXISTS))
			return sources[i].event;
	g_set_error(
		error, PMC_ERROR, ERROR_FAILED,
		"this machine offers neither PEBS nor IBS, so it cannot sample misses; name another event with --sample-event, or give --perf-data from another machine");
	return nullptr;
}

static void add_run(GPtrArray *command, const struct job *job)
{
	g_autofree char *self = g_file_read_link("/proc/self/exe", nullptr);

	words_add(command, self ? self : "pmcctl", "run", "--backend=user", "--events=time",
		  nullptr);
	for (size_t i = 0; i < job->setting_count; i++) {
		const struct setting *setting = &job->settings[i];
		bool is_list = job_find_option(setting->name, nullptr)->parse == option_list;
		g_auto(GStrv) values = g_strsplit(setting->value, "\n", is_list ? -1 : 1);

		for (char **value = values; *value; value++)
			words_add_format(command, "--%s=%s", setting->name, *value);
	}
	words_add(command, "--", job->workload, nullptr);
}

static bool run_perf(const struct job *job, const char *event, const char *path, GError **error)
{
	g_autoptr(GPtrArray) command = g_ptr_array_new_null_terminated(0, g_free, true);
	g_autofree char *complaints = nullptr;
	int status;

	words_add(command, "perf", "record", "--data", "--no-buildid", "--no-buildid-cache",
		  "--no-bpf-event", "-e", event, "-o", path, nullptr);
	/* Before Linux 6.2, IBS cannot follow one process. */
	if (g_str_has_prefix(event, IBS))
		words_add(command, "--all-cpus", nullptr);
	words_add(command, "--", nullptr);
	add_run(command, job);
	if (!g_spawn_sync(nullptr, (char **)command->pdata, nullptr,
			  G_SPAWN_SEARCH_PATH | G_SPAWN_STDOUT_TO_DEV_NULL, nullptr, nullptr,
			  nullptr, &complaints, &status, nullptr))
		return fail(error, "cannot start perf; install it (on Debian, linux-perf)");
	return !status ||
	       fail(error, "perf record -e %s failed:\n%s", event, g_strstrip(complaints));
}

struct recording *recording_make(const struct job *job, const char *event,
				 struct observer *observer, GError **error)
{
	g_autofree char *folder = nullptr, *path = nullptr;
	struct recording *recording = nullptr;

	if (!event && !(event = usual_event(error)))
		return nullptr;
	if (!observer_progress(observer, "sampling", 0, error) ||
	    !(folder = g_dir_make_tmp("pmcbench-XXXXXX", error)))
		return nullptr;
	path = g_build_filename(folder, "perf.data", nullptr);
	if (run_perf(job, event, path, error))
		recording = recording_read(path, error);
	g_unlink(path);
	g_rmdir(folder);
	return recording;
}
