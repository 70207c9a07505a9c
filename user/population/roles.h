/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* What each column of a population file is for. */
#pragma once

#include "user/population/population.h"

/* The arrays hold size_t column indices. */
struct roles {
	GArray *objectives;
	GArray *group;	    /* from --group-by; may be empty */
	GArray *generation; /* from --generation-column; may be empty */
	uint64_t maximised; /* a bit an objective */
};

/* Call roles_clear() even after a failure. */
bool roles_assign(struct roles *roles, const struct sheet *sheet,
		  const struct population_source *source, GError **error);
void roles_clear(struct roles *roles);

/* Appends the labels of @columns, marking those whose bit is set in @maximised. */
void roles_describe(const struct sheet *sheet, const GArray *columns, uint64_t maximised,
		    GString *note);
