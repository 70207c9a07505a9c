/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* Keeps each reading in the cache as it is taken, so that an interrupted run loses none. */
#pragma once

#include "user/tune/history.h"

/* Which earlier readings of the same problem count. */
#define RESUME_CHOICES "interrupted|always|never"
enum resume {
	RESUME_INTERRUPTED,
	RESUME_ALWAYS,
	RESUME_NEVER,
};

/* Adds the earlier readings to @history. */
struct journal *journal_open(struct history *history, enum resume resume, struct observer *observer,
			     GError **error);
void journal_free(struct journal *journal);
DEFINE_OWNED(journal)

bool journal_append(struct journal *journal, const struct config *config,
		    const struct reading *reading, GError **error);
/* Notes that the run was not interrupted. */
bool journal_finish(struct journal *journal, GError **error);
