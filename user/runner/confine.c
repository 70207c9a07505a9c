// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include "user/runner/confine.h"

#include <asm/prctl.h>
#include <errno.h>
#include <seccomp.h>
#include <sys/syscall.h>

/*
 * The runner's calls carry this as an unused sixth argument, so that the same call from a workload
 * is still named. It guards against mistakes only; the calls that it admits are harmless.
 */
#define OWN_MARK 0x706d6362656e6368
#define MARK_ARGUMENT 5

long own_call(long number, long first, long second, long third)
{
	__asm__ volatile("movabs %4, %%r9\n\t"
			 "syscall\n\t"
			 "xor %%r9d, %%r9d"
			 : "+a"(number)
			 : "D"(first), "S"(second), "d"(third), "i"(OWN_MARK)
			 : "rcx", "r9", "r11", "cc", "memory");
	return number;
}

void set_thread_pointer(const void *pointer)
{
	own_call(SYS_arch_prctl, ARCH_SET_FS, (long)pointer, 0);
}

static int allow_own_calls(scmp_filter_ctx filter, bool library_reads)
{
	static const int calls[] = { SYS_exit_group, SYS_arch_prctl, SYS_clock_gettime,
				     SYS_mincore };
	const struct scmp_arg_cmp marked = { MARK_ARGUMENT, SCMP_CMP_EQ, OWN_MARK };
	const struct scmp_arg_cmp to_socket = { 0, SCMP_CMP_EQ, RUNNER_SOCKET };
	const struct scmp_arg_cmp not_inherited = { 0, SCMP_CMP_GE, RUNNER_SOCKET };
	int status = seccomp_rule_add(filter, SCMP_ACT_ALLOW, SYS_write, 2, to_socket, marked);

	if (!status)
		status = seccomp_rule_add(filter, SCMP_ACT_ALLOW, SYS_read, library_reads ? 1 : 2,
					  not_inherited, marked);
	for (size_t i = 0; !status && i < sizeof(calls) / sizeof(*calls); i++)
		status = seccomp_rule_add(filter, SCMP_ACT_ALLOW, calls[i], 1, marked);
	return status;
}

void confine(struct runner *runner, bool library_reads)
{
	const struct instance *instance = &runner->instance;
	scmp_filter_ctx filter = seccomp_init(SCMP_ACT_TRAP);
	int status = filter ? allow_own_calls(filter, library_reads) : -ENOMEM;

	if (!status)
		status = seccomp_attr_set(filter, SCMP_FLTATR_ACT_BADARCH, SCMP_ACT_TRAP);
	/* Before Linux 5.16 a filter would otherwise slow the stores and branches that we measure.
	 */
	if (!status)
		status = seccomp_attr_set(filter, SCMP_FLTATR_CTL_SSB, true);
	if (!status)
		status = seccomp_load(filter);
	if (status)
		give_up(runner, "confine itself with seccomp", -status);
	set_thread_pointer(instance_address(instance, instance->image->thread_pointer));
}
