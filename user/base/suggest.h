/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* Finds the name that a typo was meant to be. */
#pragma once

#include <stddef.h>

/* Start with only ->typed set, then offer every known name. */
struct suggestion {
	const char *typed;
	const char *best; /* null while nothing is close */
	size_t distance;
};

void suggestion_offer(struct suggestion *suggestion, const char *name);

/* "; did you mean 'NAME'?", or "" when nothing is close. Interned. */
const char *suggestion_text(const struct suggestion *suggestion);
