/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* The workloads and runtime that ship as source beside pmcctl. */
#pragma once

#include "user/base/error.h"

#include <stdio.h>

/* The shipped copy of @path, which is written from the project's root. The caller frees it. */
char *shipped_path(const char *path);

/* Their files: archives, then loops, each sorted by name. */
GPtrArray *built_in_list(void);

/* The file of the built-in workload called @name. The caller frees it. */
char *built_in_find(const char *name, GError **error);

/* A table of them all, each described by the first sentence of its file. */
bool built_in_print_list(FILE *stream, GError **error);
bool built_in_print_source(const char *name, FILE *stream, GError **error);

/* The name of the workload in the file at @path. The caller frees it. */
char *workload_name_of(const char *path);
