/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* A figure as gnuplot's commands, data included. */
#pragma once

#include "user/report/page/figure.h"
#include "user/report/page/lettering.h"

struct script {
	char *commands; /* all but the terminal and the output; the caller frees it */
	int height;	/* pixels */
};

/* ->commands is null for a figure with nothing to show. */
struct script script_for(const struct figure *figure);
