/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* The one layer that talks to the module: requests and answers over generic netlink. */
#pragma once

#include "common/uapi/netlink.h"
#include "user/base/cleanup.h"
#include "user/base/error.h"

struct nl_msg;

struct kernel_link;

/* What the module sent back. Only what the command gives is filled in. */
struct kernel_answer {
	struct pmc_pmu pmu;
	const char *no_pmu_cause; /* interned; "" where the PMU works */
	uint32_t spec_ctrl;
	struct pmc_status status;
	bool faulted;
	struct pmc_fault fault;

	char *data; /* the caller's room for what COLLECT brings */
	size_t data_room, data_size;
};

/* Fails, with the way out, when the module is not loaded. */
struct kernel_link *kernel_link_open(GError **error);
void kernel_link_free(struct kernel_link *link);
DEFINE_OWNED(kernel_link)

/* A request, to which the caller adds the attributes. */
struct nl_msg *kernel_link_request(const struct kernel_link *link, enum pmc_command command);

/* Sends and frees @request. A refusal is an error in the module's own words. @answer may be null.
 */
bool kernel_link_exchange(struct kernel_link *link, struct nl_msg *request,
			  struct kernel_answer *answer, GError **error);

bool kernel_link_upload(struct kernel_link *link, uint32_t id, const void *data, size_t size,
			GError **error);
