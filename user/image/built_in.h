/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* The workloads and runtime that ship as source beside pmcctl. */
#pragma once

#include "user/base/error.h"

/* The shipped copy of @path, which is written from the project's root. The caller frees it. */
char *shipped_path(const char *path);

/* The file of every built-in workload: archives, then loops, each sorted by name. */
GPtrArray *built_in_list(void);

/* The file of the built-in workload called @name. The caller frees it. */
char *built_in_find(const char *name, GError **error);

bool built_in_is_archive(const char *path);

/* The first sentence of the file's opening comment. The caller frees it. */
char *built_in_describe(const char *path, GError **error);

/* The name of the workload in the file at @path. The caller frees it. */
char *workload_name_of(const char *path);
