// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include "user/stat/subject.h"

#include "user/events/selection.h"
#include "user/machine/sysfs.h"

#include <errno.h>
#include <fcntl.h>
#include <mntent.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#define CGROUP_MOUNTS "/sys/fs/cgroup"

static bool add_pid(struct subject *subject, const char *text, GError **error)
{
	uint64_t number;
	pid_t pid;

	if (!g_ascii_string_to_unsigned(text, 10, 1, INT_MAX, &number, nullptr))
		return reject(error, "--pid takes process numbers, not '%s'", text);
	pid = number;
	for (size_t i = 0; i < subject->pids->len; i++)
		if (g_array_index(subject->pids, pid_t, i) == pid)
			return true;
	g_array_append_val(subject->pids, pid);
	return true;
}

static bool add_pids(struct subject *subject, const char *list, GError **error)
{
	g_autoptr(GPtrArray) words = selection_split(list);

	for (size_t i = 0; i < words->len; i++)
		if (!add_pid(subject, words->pdata[i], error))
			return false;
	return words->len || reject(error, "--pid names no process");
}

static bool is_online(const struct topology *topology, uint64_t number)
{
	for (size_t i = 0; i < topology->cpu_count; i++)
		if (topology->cpus[i].number == number)
			return true;
	return false;
}

static bool check_cpu_list(const char *list, const struct topology *topology, GError **error)
{
	g_auto(GStrv) numbers = g_strsplit_set(list, ",-", -1);

	if (!g_regex_match_simple("^(\\d+(-\\d+)?)(,(?1))*$", list, G_REGEX_RAW, 0))
		return reject(error, "--cpu takes a list such as 0-3,8, not '%s'", list);
	for (char **number = numbers; *number; number++)
		if (!is_online(topology, strtoull(*number, nullptr, 10)))
			return reject(error, "CPU %s is not online; see lscpu", *number);
	return true;
}

static bool add_cpus(struct subject *subject, const char *list, const struct topology *topology,
		     GError **error)
{
	if (list && !check_cpu_list(list, topology, error))
		return false;
	for (size_t i = 0; i < topology->cpu_count; i++)
		if (!list || cpu_list_has(list, topology->cpus[i].number))
			g_array_append_val(subject->cpus, topology->cpus[i]);
	return subject->cpus->len || reject(error, "--cpu %s names no CPU", list);
}

/* perf_event belongs to the unified hierarchy, unless it is mounted by itself. */
static char *find_hierarchy(void)
{
	FILE *mounts = setmntent("/proc/self/mounts", "re");
	const struct mntent *mount;
	char *folder = nullptr;

	while (mounts && (mount = getmntent(mounts))) {
		if ((!folder && !strcmp(mount->mnt_type, "cgroup2")) ||
		    (!strcmp(mount->mnt_type, "cgroup") && hasmntopt(mount, "perf_event"))) {
			g_free(folder);
			folder = g_strdup(mount->mnt_dir);
		}
	}
	if (mounts)
		endmntent(mounts);
	return folder;
}

static bool open_cgroup(struct subject *subject, const char *name, GError **error)
{
	g_autofree char *hierarchy = find_hierarchy(), *path = nullptr;

	if (!hierarchy)
		return fail(error, "no cgroup hierarchy is mounted; "
				   "try 'sudo mount -t cgroup2 none " CGROUP_MOUNTS "'");
	path = g_str_has_prefix(name, hierarchy) ? g_strdup(name)
						 : g_build_filename(hierarchy, name, nullptr);
	subject->cgroup = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
	return subject->cgroup >= 0 ||
	       reject(error, "cannot open the cgroup %s: %s", path, g_strerror(errno));
}

struct subject *subject_new(const struct stat_request *request, const struct topology *topology,
			    GError **error)
{
	OWNED(subject) subject = g_new(struct subject, 1);

	*subject = (struct subject){ g_array_new(false, false, sizeof(pid_t)),
				     g_array_new(false, false, sizeof(pid_t)),
				     g_array_new(false, false, sizeof(struct online_cpu)), -1 };
	if ((request->pids && !add_pids(subject, request->pids, error)) ||
	    (request_counts_cpus(request) && !add_cpus(subject, request->cpus, topology, error)) ||
	    (request->cgroup && !open_cgroup(subject, request->cgroup, error)))
		return nullptr;
	return g_steal_pointer(&subject);
}

void subject_free(struct subject *subject)
{
	g_array_unref(subject->pids);
	g_array_unref(subject->threads);
	g_array_unref(subject->cpus);
	if (subject->cgroup >= 0)
		close(subject->cgroup);
	g_free(subject);
}

static int by_number(const void *left, const void *right)
{
	return *(const pid_t *)left - *(const pid_t *)right;
}

static void list_threads_of(pid_t pid, GArray *threads)
{
	g_autofree char *path = g_strdup_printf("/proc/%d/task", pid);
	g_autoptr(GDir) folder = g_dir_open(path, 0, nullptr);
	const char *name;

	while (folder && (name = g_dir_read_name(folder))) {
		pid_t thread = strtol(name, nullptr, 10);

		g_array_append_val(threads, thread);
	}
}

bool subject_list_threads(struct subject *subject)
{
	g_autoptr(GArray) before = subject->threads;
	GArray *threads = subject->threads = g_array_new(false, false, sizeof(pid_t));

	for (size_t i = 0; i < subject->pids->len; i++)
		list_threads_of(g_array_index(subject->pids, pid_t, i), threads);
	g_array_sort(threads, by_number);
	for (size_t i = 0; i < threads->len; i++)
		if (!g_array_binary_search(before, &g_array_index(threads, pid_t, i), by_number,
					   nullptr))
			return true;
	return false;
}
