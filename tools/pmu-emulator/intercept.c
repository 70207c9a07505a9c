// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Puts the PMU into QEMU, which preloads this library. QEMU asks before every CPUID, RDMSR, WRMSR
 * and RDPMC whether a nested hypervisor wants to intercept it, and the emulator answers in that
 * hypervisor's place. With -icount one thread runs all the CPUs, so nothing here needs a lock.
 */
#include "tools/pmu-emulator/pmu.h"
#include "tools/pmu-emulator/qemu.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#define MAX_CPUS 16
#define INSTRUCTION_LENGTH 2 /* of all four */

struct model {
	const char *name;
	const struct core *cores[2]; /* of the even and the odd CPUs */
};

struct cpu {
	struct qemu_cpu *qemu;
	struct pmu pmu;
	bool user;
};

static const struct model models[] = {
	{ "skylake", { &skylake, &skylake } },
	{ "alderlake", { &golden_cove, &gracemont } },
	{ "zen3", { &zen3, &zen3 } },
	{ "zen4", { &zen4, &zen4 } },
};

static struct cpu cpus[MAX_CPUS];
static int64_t instructions_seen;

static struct cpu *running_cpu(void)
{
	for (int i = 0; i < MAX_CPUS; i++) {
		if (!cpus[i].qemu)
			cpus[i].qemu = qemu_get_cpu(i);
		if (cpus[i].qemu == current_cpu)
			return &cpus[i];
	}
	fail_run("too many CPUs");
}

static void raise_nmi(struct qemu_cpu *qemu, void *unused)
{
	(void)unused;
	cpu_interrupt(qemu, QEMU_INTERRUPT_NMI);
}

static void retire(struct cpu *cpu, uint64_t instructions)
{
	pmu_retire(&cpu->pmu, instructions, cpu->user);
	if (cpu->pmu.nmi_pending)
		async_run_on_cpu(cpu->qemu, raise_nmi, nullptr);
	cpu->pmu.nmi_pending = false;
}

/*
 * QEMU has one instruction count. This runs at every change of CPU, ring or PMU register, so all
 * the instructions since the last call belong together.
 */
static void catch_up(struct cpu *cpu)
{
	int64_t now;

	icount_update(cpu->qemu);
	current_cpu = nullptr; /* QEMU tells a running CPU the count only in I/O instructions */
	now = icount_get_raw();
	current_cpu = cpu->qemu;

	if (now > instructions_seen) {
		retire(cpu, now - instructions_seen);
		instructions_seen = now;
	}
}

/* Takes an instruction from QEMU, which then neither runs nor counts it. */
static void begin_instruction(struct cpu *cpu, uintptr_t caller)
{
	cpu_restore_state(cpu->qemu, caller);
	catch_up(cpu);
}

[[noreturn]] static void end_instruction(struct cpu *cpu, struct qemu_registers *registers,
					 bool valid)
{
	if (!valid)
		raise_exception_ra(registers, QEMU_GENERAL_PROTECTION, 0);
	registers->rip += INSTRUCTION_LENGTH;
	retire(cpu, 1);
	cpu_loop_exit(cpu->qemu);
}

static void emulate_cpuid(struct cpu *cpu, struct qemu_registers *registers, uintptr_t caller)
{
	const struct core *core = cpu->pmu.core;
	struct cpuid plain, amended;

	cpu_x86_cpuid(registers, registers->rax, registers->rcx, &plain.eax, &plain.ebx, &plain.ecx,
		      &plain.edx);
	amended = plain;
	core->vendor->amend_cpuid(core, registers->rax, registers->rcx, &amended);
	if (memcmp(&amended, &plain, sizeof(plain)) == 0)
		return;

	begin_instruction(cpu, caller);
	registers->rax = amended.eax;
	registers->rbx = amended.ebx;
	registers->rcx = amended.ecx;
	registers->rdx = amended.edx;
	end_instruction(cpu, registers, true);
}

[[noreturn]] static void emulate_read(struct cpu *cpu, struct qemu_registers *registers,
				      bool (*reader)(struct pmu *, uint32_t, uint64_t *),
				      uintptr_t caller)
{
	uint64_t value;
	bool valid;

	begin_instruction(cpu, caller);
	valid = reader(&cpu->pmu, registers->rcx, &value);
	if (valid) {
		registers->rax = (uint32_t)value;
		registers->rdx = value >> 32;
	}
	end_instruction(cpu, registers, valid);
}

[[noreturn]] static void emulate_wrmsr(struct cpu *cpu, struct qemu_registers *registers,
				       uintptr_t caller)
{
	uint64_t value = registers->rdx << 32 | (uint32_t)registers->rax;

	begin_instruction(cpu, caller);
	end_instruction(cpu, registers, pmu_wrmsr(&cpu->pmu, registers->rcx, value));
}

/* QEMU has checked the ring and CR4.PCE by now. Returning leaves the instruction to it. */
static void intercept(struct qemu_registers *registers, uint32_t exit_code, uint64_t is_write,
		      uintptr_t caller)
{
	struct cpu *cpu = running_cpu();

	if (exit_code == SVM_EXIT_CPUID)
		emulate_cpuid(cpu, registers, caller);
	if (exit_code == SVM_EXIT_RDPMC)
		emulate_read(cpu, registers, pmu_rdpmc, caller);
	if (exit_code != SVM_EXIT_MSR || !pmu_owns(&cpu->pmu, registers->rcx))
		return;
	if (is_write)
		emulate_wrmsr(cpu, registers, caller);
	emulate_read(cpu, registers, pmu_rdmsr, caller);
}

/* QEMU calls this whenever it has loaded SS, which every change of ring does. */
static void note_ring(struct qemu_registers *registers)
{
	bool user = registers->hflags & QEMU_HFLAGS_RING;
	struct cpu *cpu = current_cpu ? running_cpu() : nullptr;

	if (cpu && cpu->user != user) {
		catch_up(cpu);
		cpu->user = user;
	}
}

static void end_time_slice(void)
{
	catch_up(running_cpu());
}

/* QEMU calls its own functions directly, so the dynamic linker cannot replace them. */
static void redirect(void *function, void *replacement)
{
	const struct __attribute__((packed)) {
		uint8_t move_to_rax[2];
		void *target;
		uint8_t jump_to_rax[2];
	} jump = { { 0x48, 0xb8 }, replacement, { 0xff, 0xe0 } };
	size_t offset = (uintptr_t)function % getpagesize();
	char *page = (char *)function - offset;

	if (mprotect(page, offset + sizeof(jump), PROT_READ | PROT_WRITE | PROT_EXEC))
		fail_run("cannot change QEMU's code");
	memcpy(function, &jump, sizeof(jump));
	mprotect(page, offset + sizeof(jump), PROT_READ | PROT_EXEC);
}

static const struct model *chosen_model(void)
{
	const char *name = getenv("PMCBENCH_PMU");

	for (size_t i = 0; name && i < sizeof(models) / sizeof(*models); i++)
		if (strcmp(models[i].name, name) == 0)
			return &models[i];
	fail_run("PMCBENCH_PMU names no model");
}

[[gnu::constructor]] static void install(void)
{
	const struct qemu_version *version = qmp_query_version(nullptr);
	const struct model *model = chosen_model();

	if (version->number->major != QEMU_MAJOR || version->number->minor != QEMU_MINOR)
		fail_run("only Debian 12's QEMU, 7.2, is supported");
	for (int i = 0; i < MAX_CPUS; i++)
		pmu_reset(&cpus[i].pmu, model->cores[i % 2]);
	redirect(cpu_svm_check_intercept_param, intercept);
	redirect(cpu_sync_bndcs_hflags, note_ring);
	redirect(replay_account_executed_instructions, end_time_slice);
}
