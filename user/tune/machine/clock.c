// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include "user/tune/machine/clock.h"

#include "user/base/text.h"
#include "user/machine/sysfs.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#define KILOHERTZ 1000 /* in a megahertz */

/* A file that we write, and what it held. Both are interned. */
struct dial {
	const char *path, *original;
};

struct clock {
	GArray *limits; /* of struct dial: each CPU's lowest frequency, then its highest */
	struct dial turbo;
	bool turbo_inverted;
	double slowest, fastest; /* in MHz, of what every CPU can do */
	int lock, leash;
	pid_t keeper;
};

static bool write_dial(const struct dial *dial, const char *text)
{
	int file = open(dial->path, O_WRONLY | O_TRUNC | O_CLOEXEC);
	bool written = file >= 0 && write(file, text, strlen(text)) >= 0;

	if (file >= 0)
		close(file);
	return written;
}

static bool turn(const struct dial *dial, const char *text, GError **error)
{
	return write_dial(dial, text) ||
	       fail(error, "cannot write %s to %s: %s", text, dial->path, g_strerror(errno));
}

static bool read_dial(struct dial *dial, const char *path, GError **error)
{
	g_autofree char *text = sysfs_read("%s", path);

	if (!text)
		return fail(
			error,
			"cannot tune the clock: there is no %s, as in most virtual machines; leave that knob out",
			path);
	*dial = (struct dial){ path, g_intern_string(text) };
	return !access(path, W_OK) ||
	       fail(error, "cannot tune the clock: %s is not writable; run as root", path);
}

static bool add_cpu(struct clock *clock, const char *folder, GError **error)
{
	g_autofree char *slowest = sysfs_read("%s/cpuinfo_min_freq", folder);
	g_autofree char *fastest = sysfs_read("%s/cpuinfo_max_freq", folder);
	struct dial limits[2];

	if (!read_dial(&limits[0], interned("%s/scaling_min_freq", folder), error) ||
	    !read_dial(&limits[1], interned("%s/scaling_max_freq", folder), error))
		return false;
	g_array_append_vals(clock->limits, limits, G_N_ELEMENTS(limits));
	if (slowest && fastest) {
		clock->slowest = MAX(clock->slowest, g_ascii_strtod(slowest, nullptr) / KILOHERTZ);
		clock->fastest = MIN(clock->fastest, g_ascii_strtod(fastest, nullptr) / KILOHERTZ);
	}
	return true;
}

static bool find_turbo(struct clock *clock, const char *folder, GError **error)
{
	const char *intel = interned("%s/intel_pstate/no_turbo", folder);

	clock->turbo_inverted = g_file_test(intel, G_FILE_TEST_EXISTS);
	return read_dial(&clock->turbo,
			 clock->turbo_inverted ? intel : interned("%s/cpufreq/boost", folder),
			 error);
}

/* Since Linux 5.4 each limit is a request of its own, so the order of writing does not matter. */
static void restore(const struct clock *clock)
{
	if (clock->turbo.path)
		write_dial(&clock->turbo, clock->turbo.original);
	for (size_t i = 0; i < clock->limits->len; i++) {
		const struct dial *limit = &g_array_index(clock->limits, struct dial, i);

		write_dial(limit, limit->original);
	}
}

/* The keeper waits, deaf to signals, until the other end of its leash is shut. */
static bool start_keeper(struct clock *clock, GError **error)
{
	sigset_t all, before;
	int ends[2];
	char byte;

	if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends))
		return fail(error, "cannot make a socket: %s", g_strerror(errno));
	sigfillset(&all);
	sigprocmask(SIG_SETMASK, &all, &before);
	clock->keeper = fork();
	if (!clock->keeper) {
		setsid();
		close(ends[0]);
		(void)!read(ends[1], &byte, 1);
		restore(clock);
		_exit(0);
	}
	sigprocmask(SIG_SETMASK, &before, nullptr);
	close(ends[1]);
	clock->leash = ends[0];
	return clock->keeper > 0 || fail(error, "cannot fork: %s", g_strerror(errno));
}

static bool take_over(struct clock *clock, const struct clock_request *request, GError **error)
{
	const char *folder = interned("%s/devices/system/cpu", request->sysfs);

	/* A second tuner would take the first one's setting for the original. */
	clock->lock = open(folder, O_RDONLY | O_CLOEXEC);
	if (clock->lock >= 0 && flock(clock->lock, LOCK_EX | LOCK_NB))
		return fail(error,
			    "another pmcctl is tuning the clock; wait until it has finished");
	for (unsigned int cpu = 0; request->frequency && cpu < CPU_SETSIZE; cpu++)
		if (CPU_ISSET(cpu, request->cpus) &&
		    !add_cpu(clock, interned("%s/cpu%u/cpufreq", folder, cpu), error))
			return false;
	return (!request->turbo || find_turbo(clock, folder, error)) && start_keeper(clock, error);
}

struct clock *clock_open(const struct clock_request *request, GError **error)
{
	OWNED(clock) clock = g_new(struct clock, 1);

	*clock = (struct clock){ g_array_new(false, false, sizeof(struct dial)),
				 .fastest = INFINITY, .lock = -1, .leash = -1 };
	return take_over(clock, request, error) ? g_steal_pointer(&clock) : nullptr;
}

void clock_free(struct clock *clock)
{
	if (clock->keeper > 0) {
		shutdown(clock->leash, SHUT_RDWR);
		TEMP_FAILURE_RETRY(waitpid(clock->keeper, nullptr, 0));
		restore(clock); /* in case the keeper was killed */
	}
	if (clock->leash >= 0)
		close(clock->leash);
	if (clock->lock >= 0)
		close(clock->lock);
	g_array_unref(clock->limits);
	g_free(clock);
}

bool clock_check_frequency(const struct clock *clock, double megahertz, GError **error)
{
	return (megahertz >= clock->slowest && megahertz <= clock->fastest) ||
	       reject(error, "knob frequency: its values must be numbers of MHz from %g to %g",
		      clock->slowest, clock->fastest);
}

bool clock_set_frequency(struct clock *clock, double megahertz, GError **error)
{
	struct numeral kilohertz = exact(round(megahertz * KILOHERTZ));

	for (size_t i = 0; i < clock->limits->len; i++)
		if (!turn(&g_array_index(clock->limits, struct dial, i), kilohertz.text, error))
			return false;
	return true;
}

bool clock_set_turbo(struct clock *clock, bool on, GError **error)
{
	return turn(&clock->turbo, on != clock->turbo_inverted ? "1" : "0", error);
}
