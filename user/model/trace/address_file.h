/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* A trace that some other tool made: hexadecimal addresses, one a line. */
#pragma once

#include "user/base/observer.h"
#include "user/model/trace/access.h"

/* Each address is a load of one byte. @path may be compressed, or "-" for standard input. */
bool address_file_stream(const char *path, struct trace_sink *sink, struct observer *observer,
			 GError **error);
