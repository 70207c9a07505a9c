// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include "user/runner/runner.h"

#include <errno.h>
#include <signal.h>
#include <ucontext.h>

#define RED_ZONE 128
#define LARGEST_FRAME ((uint64_t)1 << 32)

static void save_registers(struct runner_crash *crash, const greg_t *saved)
{
	static const int dwarf_order[CRASH_REGISTERS] = {
		REG_RAX, REG_RDX, REG_RCX, REG_RBX, REG_RSI, REG_RDI, REG_RBP, REG_RSP, REG_R8,
		REG_R9,	 REG_R10, REG_R11, REG_R12, REG_R13, REG_R14, REG_R15, REG_RIP,
	};

	for (int i = 0; i < CRASH_REGISTERS; i++)
		crash->registers[i] = saved[dwarf_order[i]];
}

static void save_stack(struct runner_crash *crash, const struct instance *instance)
{
	const char *bottom = instance_part(instance, INSTANCE_STACK);
	size_t size = instance_part_size(instance, INSTANCE_STACK);
	uint64_t pointer = crash->registers[CRASH_STACK_POINTER];
	uint64_t height = pointer - (uintptr_t)bottom;

	if (height < size) {
		crash->stack_size = size - height;
		if (crash->stack_size > CRASH_STACK_SIZE)
			crash->stack_size = CRASH_STACK_SIZE;
		memcpy(crash->stack, bottom + height, crash->stack_size);
	} else if ((uintptr_t)bottom - (pointer - RED_ZONE) < LARGEST_FRAME &&
		   crash->fault.address - (pointer - RED_ZONE) < RED_ZONE - height) {
		/* A frame so large that it leapt the guard. */
		crash->fault.region = PMC_REGION_STACK_GUARD;
	}
}

static void report_crash(int signal, siginfo_t *details, void *data)
{
	const ucontext_t *context = data;
	const greg_t *registers = context->uc_mcontext.gregs;
	struct runner *runner = context->uc_stack.ss_sp;
	struct runner_crash *crash = &runner->report->crash;
	struct pmc_fault *fault = &crash->fault;
	bool has_address = signal == SIGSEGV || signal == SIGBUS;

	crash->signal = signal;
	crash->system_call = details->si_syscall;
	crash->system_call_architecture = details->si_arch;
	crash->image_address = (uintptr_t)instance_address(&runner->instance, 0);
	sampler_describe_fault(&runner->sampler, registers[REG_RIP],
			       has_address ? (uintptr_t)details->si_addr : 0, fault);
	fault->vector = signal == SIGALRM ? PMC_VECTOR_DEADLINE : registers[REG_TRAPNO];
	fault->error_code = registers[REG_ERR];
	if (runner->inspecting) {
		fault->action = PMC_MEASURE;
		fault->operation = runner->sampler.operations - 1;
	}
	save_registers(crash, registers);
	save_stack(crash, &runner->instance);
	runner->report->state = RUNNER_CRASHED;
	for (;;)
		hand_over();
}

void catch_crashes(struct runner *runner)
{
	static const int signals[] = { SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGTRAP, SIGSYS, SIGALRM };
	stack_t stack = { .ss_sp = runner->signal_stack, .ss_size = sizeof(runner->signal_stack) };
	struct sigaction action = { .sa_sigaction = report_crash,
				    .sa_flags = SA_SIGINFO | SA_ONSTACK };

	if (sigaltstack(&stack, nullptr))
		give_up(runner, "set up its signal stack", errno);
	for (size_t i = 0; i < sizeof(signals) / sizeof(*signals); i++)
		sigaddset(&action.sa_mask, signals[i]);
	for (size_t i = 0; i < sizeof(signals) / sizeof(*signals); i++)
		sigaction(signals[i], &action, nullptr);
	sigprocmask(SIG_UNBLOCK, &action.sa_mask, nullptr);
}
