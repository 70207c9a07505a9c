/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* Holds an archive's answers to brute force, so that a fast wrong archive wins nothing. */
#pragma once

#include "user/backend/rehearsal.h"

/*
 * Checks each return value and size, and each final front. Once that has cost about half a second
 * it checks a sample instead, and tells @observer. A wrong answer is an error that gives its row.
 */
bool referee_check(const char *name, const struct population *population,
		   const struct rehearsal *rehearsal, struct observer *observer, GError **error);
