/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* Every refusal gives an errno and a static sentence, which netlink carries to the client. */
#pragma once

#include <linux/errno.h>

static inline int refuse(const char **why, int error, const char *sentence)
{
	*why = sentence;
	return error;
}
