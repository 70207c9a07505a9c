// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include "user/runner/confine.h"

#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#define WRONG_USAGE 2

void leave(void)
{
	own_call(SYS_exit_group, 0, 0, 0);
	unreachable();
}

void hand_over(void)
{
	char token = 0;

	if (own_call(SYS_write, RUNNER_SOCKET, (long)&token, sizeof(token)) != sizeof(token) ||
	    own_call(SYS_read, RUNNER_SOCKET, (long)&token, sizeof(token)) != sizeof(token))
		leave();
}

void give_up(struct runner *runner, const char *attempt, int error_number)
{
	struct runner_failure *failure = &runner->report->failure;

	strncpy(failure->attempt, attempt, sizeof(failure->attempt) - 1);
	failure->error_number = error_number;
	runner->report->state = RUNNER_FAILED;
	hand_over();
	leave();
}

void give_up_because(struct runner *runner, const char *attempt, const char *cause)
{
	struct runner_failure *failure = &runner->report->failure;

	strncpy(failure->cause, cause, sizeof(failure->cause) - 1);
	give_up(runner, attempt, 0);
}

/* Should memory run out, the kernel ends this process and spares the user's others. */
static void volunteer_for_oom_killer(void)
{
	FILE *score = fopen("/proc/self/oom_score_adj", "we");

	if (!score)
		return;
	fputs("1000", score);
	fclose(score);
}

int main(void)
{
	struct runner runner = {};

	if (fcntl(RUNNER_SOCKET, F_GETFD) < 0) {
		fputs("This program is a part of pmcctl, which starts it when needed.\n", stderr);
		return WRONG_USAGE;
	}
	volunteer_for_oom_killer();
	prctl(PR_SET_DUMPABLE, false);
	prctl(PR_SET_PDEATHSIG, SIGKILL);
	load(&runner);
	if (getppid() != runner.order->parent)
		leave();
	catch_crashes(&runner);
	if (runner.order->trace)
		trace_image(&runner);
	else if (runner.order->rehearse)
		rehearse_image(&runner);
	else
		replay_image(&runner);
	leave();
}
