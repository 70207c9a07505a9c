/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* Holds an archive's answers to brute force, so that a fast wrong archive wins nothing. */
#pragma once

#include "user/backend/rehearsal.h"

/*
 * Checks each return value and size, and each final front. Once brute force has had a tenth of a
 * second, the box tree judges the rest. The first wrong answer is an error that gives its row.
 */
bool referee_check(const char *name, const struct population *population,
		   const struct rehearsal *rehearsal, struct observer *observer, GError **error);
