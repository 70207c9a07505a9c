/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* Finds the files that ship beside pmcctl: the runners, the module and workload sources. */
#pragma once

/* @name in the folder of the real pmcctl, or in PMCCTL_RESOURCES. The caller frees it. */
char *resource_path(const char *name);
