/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* The little of QEMU 7.2's insides that the emulator uses. Its executable exports all of these. */
#pragma once

#include <stdint.h>

#define QEMU_MAJOR 7
#define QEMU_MINOR 2

#define QEMU_INTERRUPT_NMI 0x200
#define QEMU_GENERAL_PROTECTION 13
#define QEMU_HFLAGS_RING 3

/* AMD's exit codes, which QEMU uses whatever the guest's vendor. */
#define SVM_EXIT_RDPMC 0x6f
#define SVM_EXIT_CPUID 0x72
#define SVM_EXIT_MSR 0x7c

struct qemu_cpu; /* CPUState */

/* The first members of CPUX86State. */
struct qemu_registers {
	uint64_t rax, rcx, rdx, rbx, others[12];
	uint64_t rip, rflags;
	uint64_t lazy_flags[4];
	uint32_t hflags;
};

struct qemu_version {
	struct {
		int64_t major, minor, micro;
	} *number;
};

extern thread_local struct qemu_cpu *current_cpu;

struct qemu_version *qmp_query_version(void *error);
struct qemu_cpu *qemu_get_cpu(int index);

void icount_update(struct qemu_cpu *cpu);
int64_t icount_get_raw(void);

/* @caller is the address in translated code that tells QEMU which guest instruction is meant. */
bool cpu_restore_state(struct qemu_cpu *cpu, uintptr_t caller);
[[noreturn]] void cpu_loop_exit(struct qemu_cpu *cpu);
[[noreturn]] void raise_exception_ra(struct qemu_registers *registers, int vector,
				     uintptr_t caller);

void cpu_x86_cpuid(struct qemu_registers *registers, uint32_t leaf, uint32_t subleaf, uint32_t *eax,
		   uint32_t *ebx, uint32_t *ecx, uint32_t *edx);

void async_run_on_cpu(struct qemu_cpu *cpu, void (*work)(struct qemu_cpu *, void *), void *data);
void cpu_interrupt(struct qemu_cpu *cpu, int mask);

/* Without nested guests, MPX and replay these do nothing, so the emulator can replace them. */
void cpu_svm_check_intercept_param(struct qemu_registers *registers, uint32_t exit_code,
				   uint64_t parameter, uintptr_t caller);
void cpu_sync_bndcs_hflags(struct qemu_registers *registers);
void replay_account_executed_instructions(void);
