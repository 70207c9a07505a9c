// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include "user/backend/backend.h"

struct backend *backend_open(enum backend_kind kind, unsigned int cpu, GError **error)
{
	static struct backend *(*const openers[])(unsigned int, GError **) = {
		[BACKEND_KERNEL] = kernel_backend_open,
		[BACKEND_USER] = user_backend_open,
		[BACKEND_PAPI] = papi_backend_open,
	};

	return openers[kind](cpu, error);
}

void backend_free(struct backend *backend)
{
	backend->close(backend);
}
