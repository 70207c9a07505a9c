// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include "kernel/client.h"
#include "kernel/guard.h"
#include "kernel/netlink.h"

#include <linux/module.h>

static int __init pmcbench_init(void)
{
	int error = guard_init();

	if (error)
		return error;
	error = client_init();
	if (error)
		goto exit_guard;
	error = family_register();
	if (error)
		goto exit_client;
	return 0;

exit_client:
	client_exit();
exit_guard:
	guard_exit();
	return error;
}

static void __exit pmcbench_exit(void)
{
	family_unregister();
	client_exit();
	guard_exit();
}

module_init(pmcbench_init);
module_exit(pmcbench_exit);
MODULE_VERSION(PMCBENCH_VERSION);
MODULE_LICENSE("Dual MIT/GPL");
MODULE_DESCRIPTION("Counts single operations in ring 0 with the performance counters");
