// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include "user/backend/runner.h"

#include "user/backend/crash.h"
#include "user/backend/perf.h"
#include "user/base/resource.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#define WATCH_INTERVAL_MS 50

struct runner_process {
	const struct runner_task *task;
	struct runner_report *report;
	GPid pid; /* 0 once it has been waited for */
	int socket;
	bool paused; /* after handing over */

	/* The deadline runs on the runner's CPU time, which a busy machine or Ctrl-Z cannot use up.
	 */
	clockid_t clock;
	uint64_t crossings;
	double crossed_at;
};

static struct shared *write_order(const struct runner_task *task, GError **error)
{
	const struct step *step = task->step;
	size_t script_size = step->script->len * sizeof(struct pmc_stretch);
	struct shared *shared =
		shared_new(sizeof(struct runner_order) + script_size + step->image->file_size,
			   "the image", error);
	struct runner_order *order;

	if (!shared)
		return nullptr;
	order = shared->memory;
	*order = task->order;
	order->parent = getpid();
	order->stack_size = step->stack_size;
	order->heap_size = step->heap_size;
	order->stride = step->population ? step->population->objectives * sizeof(double) : 0;
	order->script_length = step->script->len;
	memcpy(mempcpy(order->script, step->script->data, script_size), step->image->file,
	       step->image->file_size);
	return shared;
}

static bool spawn(struct runner_process *process, int order, int socket, GError **error)
{
	static const int targets[] = { RUNNER_ORDER, RUNNER_POINTS, RUNNER_REPORT, RUNNER_SOCKET };
	const struct runner_task *task = process->task;
	const int sources[] = { order, task->points->file, task->report->file, socket };
	g_autofree char *program = resource_path(task->program);
	const char *arguments[] = { program, nullptr };
	/* The runner needs the thread's one rseq area, which glibc would take. */
	g_auto(GStrv) environment =
		g_environ_setenv(g_get_environ(), "GLIBC_TUNABLES", "glibc.pthread.rseq=0", true);

	/* These flags let GLib use posix_spawn(), which does not copy our page tables. */
	if (g_spawn_async_with_pipes_and_fds(
		    nullptr, arguments, (const char *const *)environment,
		    G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_LEAVE_DESCRIPTORS_OPEN, nullptr, nullptr,
		    -1, -1, -1, sources, targets, G_N_ELEMENTS(targets), &process->pid, nullptr,
		    nullptr, nullptr, error))
		return true;
	g_prefix_error(error, "cannot start the runner, which belongs beside pmcctl: ");
	return false;
}

static bool connect_and_spawn(struct runner_process *process, GError **error)
{
	OWNED(shared) order = write_order(process->task, error);
	int sockets[2];
	bool started;

	if (!order)
		return false;
	if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, sockets))
		return fail(error, "cannot connect to the runner: %s", g_strerror(errno));
	process->socket = sockets[0];
	started = spawn(process, order->file, sockets[1], error);
	close(sockets[1]);
	return started;
}

struct runner_process *runner_start(const struct runner_task *task, GError **error)
{
	OWNED(runner_process) process = g_new(struct runner_process, 1);

	*process = (struct runner_process){ task, task->report->memory, .socket = -1 };
	if (!connect_and_spawn(process, error))
		return nullptr;
	clock_getcpuclockid(process->pid, &process->clock);
	return g_steal_pointer(&process);
}

static void enforce_deadline(struct runner_process *process)
{
	uint64_t crossings = process->report->crossings;
	struct timespec time = {};
	double now;

	clock_gettime(process->clock, &time);
	now = time.tv_sec + time.tv_nsec / 1e9;
	if (crossings != process->crossings || crossings % 2 == 0) {
		process->crossings = crossings;
		process->crossed_at = now;
	}
	if (now - process->crossed_at > process->task->step->timeout)
		kill(process->pid, SIGALRM);
}

static int reap(struct runner_process *process)
{
	int status = 0;

	while (waitpid(process->pid, &status, 0) < 0 && errno == EINTR)
		continue;
	process->pid = 0;
	return status;
}

static bool explain_death(struct runner_process *process, GError **error)
{
	const char *name = process->task->step->image->name;
	int status = reap(process);

	if (!WIFSIGNALED(status))
		return fail(error, "%s: the runner ended early, with status %d", name,
			    WEXITSTATUS(status));
	return fail(error, "%s: the runner was ended by a signal (%s)%s", name,
		    g_strsignal(WTERMSIG(status)),
		    WTERMSIG(status) == SIGKILL ? ", as happens when memory runs out" : "");
}

static bool explain_failure(const struct runner_process *process, GError **error)
{
	const struct runner_failure *failure = &process->report->failure;
	const struct runner_task *task = process->task;
	const struct pass *pass = task->step->pass;

	if (pass && (size_t)failure->event < pass->count) {
		const char *name = pass->events[failure->event]->name;

		if (failure->error_number)
			return perf_refusal(name, &task->order.replay.events[failure->event], false,
					    failure->error_number, error);
		return fail(error, "cannot count %s: %s", name, failure->cause);
	}
	return fail(error, "the runner cannot %s: %s", failure->attempt,
		    failure->error_number ? g_strerror(failure->error_number) : failure->cause);
}

static bool receive(struct runner_process *process, GError **error)
{
	const struct runner_task *task = process->task;
	char token;

	if (read(process->socket, &token, sizeof(token)) != sizeof(token))
		return explain_death(process, error);
	process->paused = true;
	if (process->report->state == RUNNER_FAILED)
		return explain_failure(process, error);
	if (process->report->state == RUNNER_CRASHED)
		return crash_explain(&process->report->crash, task->step, error);
	return true;
}

bool runner_await(struct runner_process *process, GError **error)
{
	const struct runner_task *task = process->task;
	struct pollfd answer = { process->socket, POLLIN };
	int interval = CLAMP(task->step->timeout * 1000 / 4, 1, WATCH_INTERVAL_MS);
	char token = 0;

	if (process->paused)
		send(process->socket, &token, sizeof(token), MSG_NOSIGNAL);
	process->paused = false;
	for (;;) {
		bool answered = poll(&answer, 1, interval) > 0;

		/* First, since Ctrl-C also reaches the runner and its death is then no news. */
		if (!task->progress(task->data, process->report->operations, error))
			return false;
		if (answered)
			return receive(process, error);
		enforce_deadline(process);
	}
}

void runner_process_free(struct runner_process *process)
{
	if (process->pid) {
		kill(process->pid, SIGKILL);
		reap(process);
	}
	if (process->socket >= 0)
		close(process->socket);
	g_free(process);
}
