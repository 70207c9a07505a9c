/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* Waits for the end of counting: that of the command, the processes or the duration, or Ctrl-C. */
#pragma once

#include "user/stat/threads.h"

struct vigil {
	sigset_t old_mask;
	GArray *files;	  /* of struct pollfd: the signals, then the processes */
	bool interrupted; /* by a signal */
};

/* Holds back the signals that would end pmcctl, until vigil_free(). */
struct vigil *vigil_new(const struct subject *subject, GError **error);
void vigil_free(struct vigil *vigil);
DEFINE_OWNED(vigil)

/* Passes signals on to it meanwhile. @traced may be null. */
void vigil_wait_for_command(struct vigil *vigil, struct child *child, struct threads *traced);

/* Without a command. 0 @seconds is no limit. */
void vigil_wait(struct vigil *vigil, double seconds);
