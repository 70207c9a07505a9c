/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* The settings of Linux that prevent or disturb a measurement. */
#pragma once

#include "user/doctor/finding.h"

/* Adds a finding for each. @root stands for "/", without its last slash. */
void settings_examine(const char *root, unsigned int cpu, GArray *findings);
