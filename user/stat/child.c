// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include "user/stat/child.h"

#include "user/lib/region/ledger.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#define CANNOT_EXECUTE 126
#define NOT_FOUND 127
#define SIGNALLED 128

bool child_can_be_counted(const char *name, GError **error)
{
	g_autofree char *path = g_find_program_in_path(name);
	struct stat file;

	if (!path || stat(path, &file) ||
	    !((file.st_mode & S_ISUID && file.st_uid != getuid()) ||
	      (file.st_mode & S_ISGID && file.st_gid != getgid())))
		return true;
	return fail(error,
		    "Linux does not count %s, which changes its user or group; "
		    "run pmcctl as that user and group, or use --system-wide",
		    path);
}

[[noreturn]] static void become_command(const struct stat_request *request, const sigset_t *mask,
					const char *ledger, int socket)
{
	int error_number;
	char token;

	if (ledger)
		setenv(LEDGER_VARIABLE, ledger, true);
	if (request->divert_output)
		dup2(STDERR_FILENO, STDOUT_FILENO);
	if (read(socket, &token, sizeof(token)) != sizeof(token))
		_exit(CANNOT_EXECUTE);
	sigprocmask(SIG_SETMASK, mask, nullptr);
	execvp(request->command[0], request->command);
	error_number = errno;
	send(socket, &error_number, sizeof(error_number), MSG_NOSIGNAL);
	_exit(CANNOT_EXECUTE);
}

struct child *child_fork(const struct stat_request *request, const sigset_t *mask,
			 const char *ledger, GError **error)
{
	OWNED(child) child = g_new0(struct child, 1);
	int sockets[2] = { -1, -1 };
	pid_t pid = socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, sockets) ? -1 : fork();

	if (pid == 0) {
		close(sockets[0]);
		become_command(request, mask, ledger, sockets[1]);
	}
	if (pid < 0)
		g_set_error(error, PMC_ERROR, ERROR_FAILED, "cannot start %s: %s",
			    request->command[0], g_strerror(errno));
	*child = (struct child){ MAX(pid, 0), sockets[0] };
	close(sockets[1]);
	return pid < 0 ? nullptr : g_steal_pointer(&child);
}

void child_let_go(const struct child *child)
{
	send(child->socket, "", 1, MSG_NOSIGNAL);
}

void child_note_end(struct child *child, int wait_status)
{
	child->pid = 0;
	child->signal = WIFSIGNALED(wait_status) ? WTERMSIG(wait_status) : 0;
	child->status = child->signal ? SIGNALLED + child->signal : WEXITSTATUS(wait_status);
}

bool child_has_ended(struct child *child)
{
	int status;

	if (child->pid && waitpid(child->pid, &status, WNOHANG) == child->pid)
		child_note_end(child, status);
	return !child->pid;
}

bool child_check(const struct child *child, const char *name, GError **error)
{
	int error_number;

	if (recv(child->socket, &error_number, sizeof(error_number), MSG_DONTWAIT) <= 0)
		return true;
	g_set_error(error, PMC_ERROR, error_number == ENOENT ? NOT_FOUND : CANNOT_EXECUTE,
		    "cannot run %s: %s", name, g_strerror(error_number));
	return false;
}

void child_free(struct child *child)
{
	close(child->socket);
	if (child->pid)
		waitpid(child->pid, nullptr, 0);
	g_free(child);
}
