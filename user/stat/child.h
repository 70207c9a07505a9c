/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* The command, held back from its exec until its counters are open. */
#pragma once

#include "user/base/cleanup.h"
#include "user/stat/request.h"

#include <signal.h>

struct child {
	pid_t pid; /* 0 once it has ended */
	int socket;
	int status; /* as a shell gives it */
	int signal; /* that ended it, or 0 */
};

/* Linux stops counting a program that gains privileges, which would then seem to cost nothing. */
bool child_can_be_counted(const char *name, GError **error);

/* The command gets the signal @mask and, unless it is null, @ledger as LEDGER_VARIABLE. */
struct child *child_fork(const struct stat_request *request, const sigset_t *mask,
			 const char *ledger, GError **error);

void child_let_go(const struct child *child);

bool child_has_ended(struct child *child);

/* For one who has waited for it. */
void child_note_end(struct child *child, int wait_status);

/* After its end: whether the exec worked. An error has a shell's status as its code: 127 or 126. */
bool child_check(const struct child *child, const char *name, GError **error);

/* One that was never let go ends without running the command. */
void child_free(struct child *child);
DEFINE_OWNED(child)
