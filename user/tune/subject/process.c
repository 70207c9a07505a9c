// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include "user/tune/subject/process.h"

#include "user/base/text.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <sys/pidfd.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#define METERING_MS 1000
#define QUOTED_BYTES 300 /* from the end of its standard error */

/* After the fork. */
static void settle_child(void *data)
{
	const struct process *process = data;
	cpu_set_t cpus = rig_cpus(process->rig, process->cores);

	setpgid(0, 0);
	prctl(PR_SET_PDEATHSIG, SIGKILL);
	setrlimit(RLIMIT_CORE, &(struct rlimit){});
	if (process->cores != ALL_CORES && sched_setaffinity(0, sizeof(cpus), &cpus))
		abort();
}

static double seconds_since(const struct timespec *start)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return (now.tv_sec - start->tv_sec) + (now.tv_nsec - start->tv_nsec) / 1e9;
}

/* Reads the energy as it waits, so that no wrap of the counter goes unseen. */
static bool await(struct process *process, int pidfd, const struct timespec *start, GError **error)
{
	struct pollfd watched[] = { { pidfd, POLLIN }, { process->leash, POLLIN } };

	while (!watched[0].revents) {
		double left = process->timeout - seconds_since(start);

		if (left <= 0) {
			process->failure = interned("it ran for more than %g s; see --timeout",
						    process->timeout);
			break;
		}
		poll(watched, G_N_ELEMENTS(watched), MIN(left * 1e3 + 1, METERING_MS));
		process->nanoseconds = (int64_t)(seconds_since(start) * 1e9);
		if (watched[1].revents)
			return fail(error, "interrupted");
		if (!rig_joules(process->rig, process->cores, &process->joules, error))
			return false;
	}
	return true;
}

static const char *last_words(FILE *complaints)
{
	char tail[QUOTED_BYTES + 1] = "";
	g_autofree char *printable = nullptr;
	off_t size = lseek(fileno(complaints), 0, SEEK_END);

	if (pread(fileno(complaints), tail, QUOTED_BYTES, MAX(size - QUOTED_BYTES, 0)) <= 0)
		return "";
	printable = text_printable(g_strstrip(g_strdelimit(tail, "\n\t", ' ')));
	return interned(": %s%s", size > QUOTED_BYTES ? "..." : "", printable);
}

static double nanoseconds_of(struct timeval time)
{
	return time.tv_sec * 1e9 + time.tv_usec * 1e3;
}

/* Until it is reaped, its number cannot pass to another process group. */
static void reap(struct process *process, pid_t pid, FILE *complaints)
{
	struct rusage usage = {};
	int status = 0;

	kill(-pid, SIGKILL);
	kill(pid, SIGKILL);
	TEMP_FAILURE_RETRY(wait4(pid, &status, 0, &usage));
	process->cpu_nanoseconds = nanoseconds_of(usage.ru_utime) + nanoseconds_of(usage.ru_stime);
	process->bytes = usage.ru_maxrss * 1024.0;
	if (process->failure || !status)
		return;
	if (WIFSIGNALED(status))
		process->failure = interned("%s died of a signal (%s)%s", *process->words,
					    g_strsignal(WTERMSIG(status)), last_words(complaints));
	else
		process->failure = interned("%s exited with status %d%s", *process->words,
					    WEXITSTATUS(status), last_words(complaints));
}

static bool supervise(struct process *process, FILE *complaints, GError **error)
{
	g_autoptr(GError) refusal = nullptr;
	struct timespec start;
	double joules_before;
	bool awaited;
	int pid, pidfd;

	if (!rig_joules(process->rig, process->cores, &joules_before, error))
		return false;
	clock_gettime(CLOCK_MONOTONIC, &start);
	if (!g_spawn_async_with_fds(nullptr, process->words, process->environment,
				    G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD, settle_child,
				    process, &pid, -1, fileno(process->output), fileno(complaints),
				    &refusal)) {
		process->failure = g_intern_string(refusal->message);
		return true;
	}
	pidfd = pidfd_open(pid, 0);
	awaited = pidfd >= 0 ? await(process, pidfd, &start, error)
			     : fail(error, "cannot watch the command: %s", g_strerror(errno));
	if (pidfd >= 0)
		close(pidfd);
	reap(process, pid, complaints);
	process->joules -= joules_before;
	fseek(process->output, 0, SEEK_SET);
	return awaited;
}

bool process_run(struct process *process, GError **error)
{
	FILE *complaints = tmpfile();
	bool ran;

	process->output = tmpfile();
	if (complaints && process->output)
		ran = supervise(process, complaints, error);
	else
		ran = fail(error, "cannot make a temporary file: %s", g_strerror(errno));
	if (complaints)
		fclose(complaints);
	return ran;
}

void process_clear(struct process *process)
{
	g_strfreev(process->words);
	g_strfreev(process->environment);
	if (process->output)
		fclose(process->output);
}
