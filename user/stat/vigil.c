// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include "user/stat/vigil.h"

#include <errno.h>
#include <poll.h>
#include <sys/signalfd.h>
#include <sys/syscall.h>
#include <unistd.h>

static bool add_file(struct vigil *vigil, int file)
{
	struct pollfd entry = { file, POLLIN };

	if (file >= 0)
		g_array_append_val(vigil->files, entry);
	return file >= 0;
}

static bool add_process(struct vigil *vigil, pid_t pid, GError **error)
{
	if (add_file(vigil, syscall(SYS_pidfd_open, pid, 0)))
		return true;
	if (errno == ESRCH)
		return reject(error, "there is no process %d", pid);
	if (errno == EINVAL || errno == ENOENT)
		return reject(error, "%d is a thread; name its process, with --per thread", pid);
	return fail(error, "cannot watch process %d: %s", pid, g_strerror(errno));
}

struct vigil *vigil_new(const struct subject *subject, GError **error)
{
	static const int signals[] = { SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGCHLD };
	OWNED(vigil) vigil = g_new0(struct vigil, 1);
	struct sigaction action;
	sigset_t mask;

	signal(SIGCHLD, SIG_DFL); /* were it ignored, the command's status would be lost */
	sigemptyset(&mask);
	for (size_t i = 0; i < G_N_ELEMENTS(signals); i++)
		if (!sigaction(signals[i], nullptr, &action) &&
		    (signals[i] != SIGHUP || action.sa_handler != SIG_IGN)) /* as by nohup */
			sigaddset(&mask, signals[i]);
	sigprocmask(SIG_BLOCK, &mask, &vigil->old_mask);
	vigil->files = g_array_new(false, false, sizeof(struct pollfd));
	if (!add_file(vigil, signalfd(-1, &mask, SFD_CLOEXEC | SFD_NONBLOCK))) {
		g_set_error(error, PMC_ERROR, ERROR_FAILED, "cannot wait for signals: %s",
			    g_strerror(errno));
		return nullptr;
	}
	for (size_t i = 0; i < subject->pids->len; i++)
		if (!add_process(vigil, g_array_index(subject->pids, pid_t, i), error))
			return nullptr;
	return g_steal_pointer(&vigil);
}

static void take_signals(struct vigil *vigil, const struct child *child)
{
	int file = g_array_index(vigil->files, struct pollfd, 0).fd;
	struct signalfd_siginfo signal;

	while (read(file, &signal, sizeof(signal)) == sizeof(signal)) {
		if (signal.ssi_signo == SIGCHLD)
			continue;
		vigil->interrupted = true;
		/* What comes from the terminal has reached the command already. */
		if (child && child->pid && signal.ssi_code != SI_KERNEL)
			kill(child->pid, signal.ssi_signo);
	}
}

void vigil_free(struct vigil *vigil)
{
	if (vigil->files->len)
		take_signals(vigil, nullptr);
	for (size_t i = 0; i < vigil->files->len; i++)
		close(g_array_index(vigil->files, struct pollfd, i).fd);
	g_array_unref(vigil->files);
	sigprocmask(SIG_SETMASK, &vigil->old_mask, nullptr);
	g_free(vigil);
}

/* True when the last has just ended. */
static bool drop_ended_processes(struct vigil *vigil)
{
	for (size_t i = vigil->files->len; --i;) {
		if (!g_array_index(vigil->files, struct pollfd, i).revents)
			continue;
		close(g_array_index(vigil->files, struct pollfd, i).fd);
		g_array_remove_index_fast(vigil->files, i);
		if (vigil->files->len == 1)
			return true;
	}
	return false;
}

void vigil_wait_for_command(struct vigil *vigil, struct child *child, struct threads *traced)
{
	do {
		poll((struct pollfd *)vigil->files->data, 1, -1);
		take_signals(vigil, child);
		if (traced)
			threads_tend(traced, child);
	} while (traced ? child->pid : !child_has_ended(child));
}

void vigil_wait(struct vigil *vigil, double seconds)
{
	double deadline_us = seconds ? g_get_monotonic_time() + seconds * G_USEC_PER_SEC : INFINITY;

	do {
		double left_ms = ceil((deadline_us - g_get_monotonic_time()) / 1000);

		if (left_ms <= 0)
			return;
		poll((struct pollfd *)vigil->files->data, vigil->files->len, MIN(left_ms, INT_MAX));
		take_signals(vigil, nullptr);
	} while (!drop_ended_processes(vigil) && !vigil->interrupted);
}
