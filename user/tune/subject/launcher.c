// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include "user/tune/subject/launcher.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#define PROGRESS_MS 100

struct reply {
	double values[MAX_GOALS];
	int error_code; /* 0 unless ->text is an error, and not just this setting's failure */
	char text[1024];
};

static void serve(int socket, struct tunable *subject, launcher_work *work)
{
	g_autofree struct config *config = config_new(subject->space->knobs->len);

	while (recv(socket, config->level, config->count * sizeof(*config->level), 0) > 0) {
		g_autoptr(GError) error = nullptr;
		struct reading reading = {};
		struct reply reply = {};

		if (!work(subject, config, socket, &reading, &error)) {
			reply.error_code = error->code;
			reading.failure = error->message;
		}
		memcpy(reply.values, reading.values, sizeof(reply.values));
		g_strlcpy(reply.text, reading.failure ? reading.failure : "", sizeof(reply.text));
		send(socket, &reply, sizeof(reply), MSG_NOSIGNAL);
	}
}

/*
 * Ctrl-C must not look like a fault of the setting, nor a prompt stop the command. A new session
 * would do both, but Linux schedules each session by itself, and the user's priority would be lost.
 */
static void leave_terminal(void)
{
	setpgid(0, 0);
	signal(SIGTTIN, SIG_IGN);
	signal(SIGTTOU, SIG_IGN);
}

bool launcher_start(struct launcher *launcher, struct tunable *subject, launcher_work *work,
		    GError **error)
{
	int ends[2];

	if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends))
		return fail(error, "cannot make a socket: %s", g_strerror(errno));
	*launcher = (struct launcher){ fork(), ends[0] };
	if (!launcher->pid) {
		leave_terminal();
		close(ends[0]);
		serve(ends[1], subject, work);
		_exit(0);
	}
	close(ends[1]);
	return launcher->pid > 0 || fail(error, "cannot fork: %s", g_strerror(errno));
}

void launcher_stop(struct launcher *launcher)
{
	if (launcher->pid)
		close(launcher->socket);
	if (launcher->pid > 0)
		TEMP_FAILURE_RETRY(waitpid(launcher->pid, nullptr, 0));
}

bool launcher_measure(struct launcher *launcher, struct rig *rig, const struct config *config,
		      struct reading *reading, struct observer *observer, GError **error)
{
	struct pollfd answer = { launcher->socket, POLLIN };
	struct reply reply;
	double joules;

	send(launcher->socket, config->level, config->count * sizeof(*config->level), MSG_NOSIGNAL);
	do {
		poll(&answer, 1, PROGRESS_MS);
		if (!observer_progress(observer, "Running", 0, error) ||
		    !rig_joules(rig, ALL_CORES, &joules, error))
			return false;
	} while (!answer.revents);
	if (recv(launcher->socket, &reply, sizeof(reply), 0) != sizeof(reply))
		return fail(error, "the process that starts the command was killed");
	if (reply.error_code) {
		g_set_error_literal(error, PMC_ERROR, reply.error_code, reply.text);
		return false;
	}
	memcpy(reading->values, reply.values, sizeof(reply.values));
	reading->failure = *reply.text ? g_intern_string(reply.text) : nullptr;
	return true;
}
