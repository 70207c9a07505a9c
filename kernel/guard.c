// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include "kernel/guard.h"

#include "common/freestanding.h"
#include "kernel/compat.h"
#include "kernel/guard_stubs.h"
#include "kernel/memory.h"

#include <asm/apic.h>
#include <asm/debugreg.h>
#include <asm/desc.h>
#include <asm/pkru.h>
#include <asm/trapnr.h>
#include <linux/cc_platform.h>
#include <linux/delay.h>
#include <linux/vmalloc.h>

#define NO_CALL 0
#define BEING_INTERRUPTED (-1)
#define NMI_PATIENCE_US 1000000

typedef bool guarded_caller(void (*function)(void *), void *argument, void *thread_pointer);

/* One CPU at a time is guarded; the client's lock sees to that. */
static struct {
	gate_desc nmi_gates[IDT_ENTRIES], all_gates[IDT_ENTRIES];
	struct desc_ptr kernel_table;
	char *code;
	struct guard_state *state;
	atomic_t call;
	int calls_made;
	u32 nmis_sent; /* by guard_interrupt(), since the last hold */
} guard __aligned(PAGE_SIZE);

struct guarded_function {
	void (*function)(void *);
	void *argument;
};

static char *copied(const char *label)
{
	return guard.code + (label - guard_code);
}

/* Each gate has its own stack from the kernel's IST, as the workload's may be ruined. */
static void aim_gate(gate_desc *gate, const char *stub, unsigned int stack)
{
	pack_gate(gate, GATE_INTERRUPT, (unsigned long)stub, 0, stack + 1, __KERNEL_CS);
}

static void build_tables(void)
{
	store_idt(&guard.kernel_table);
	memcpy(guard.nmi_gates, (void *)guard.kernel_table.address, sizeof(guard.nmi_gates));
	aim_gate(&guard.nmi_gates[X86_TRAP_NMI], copied(guard_code_nmi), IST_INDEX_NMI);
	for (int vector = 0; vector < IDT_ENTRIES; vector++) {
		if (vector == X86_TRAP_NMI || vector == X86_TRAP_MC)
			guard.all_gates[vector] = guard.nmi_gates[vector];
		else
			aim_gate(&guard.all_gates[vector], guard.code + vector * GUARD_STUB_SIZE,
				 IST_INDEX_DB);
	}
}

const char *guard_obstacle(void)
{
	if (events_use_fred())
		return "the kernel takes exceptions through FRED; boot it with fred=off";
	if (cpu_feature_enabled(X86_FEATURE_XENPV))
		return "a Xen PV guest has no IDT to guard workloads with";
	if (cc_platform_has(CC_ATTR_GUEST_MEM_ENCRYPT))
		return "a confidential guest needs its own exception handlers at all times";
	return NULL;
}

int guard_init(void)
{
	size_t code_size = (unsigned long)guard_code_end - (unsigned long)guard_code;

	if (guard_obstacle())
		return 0; /* each request is then refused with the reason */
	guard.code = memory_allocate(code_size + PAGE_SIZE, true);
	if (!guard.code)
		return -ENOMEM;
	memcpy(guard.code, guard_code, code_size);
	memory_protect(guard.code, code_size, PAGES_EXECUTABLE);
	guard.state = (struct guard_state *)(guard.code + code_size);
	build_tables();
	return 0;
}

void guard_exit(void)
{
	vfree(guard.code);
}

static void load_gates(const gate_desc *gates)
{
	struct desc_ptr table = { IDT_ENTRIES * sizeof(*gates) - 1, (unsigned long)gates };

	load_idt(&table);
}

static void send_nmi(unsigned int cpu)
{
	apic->send_IPI_mask(cpumask_of(cpu), NMI_VECTOR);
}

void guard_hold_nmis(void)
{
	*guard.state = (struct guard_state){ 0 };
	guard.nmis_sent = 0;
	load_gates(guard.nmi_gates);
}

void guard_release_nmis(void)
{
	/* One of ours that arrived late would be an unknown NMI to the kernel. */
	for (int waited = 0; waited < NMI_PATIENCE_US; waited++) {
		if (READ_ONCE(guard.state->nmis) >= guard.nmis_sent)
			break;
		udelay(1);
	}
	load_idt(&guard.kernel_table);
	if (READ_ONCE(guard.state->nmis) > guard.nmis_sent)
		send_nmi(smp_processor_id());
}

const u32 *guard_nmi_count(void)
{
	return &guard.state->nmis;
}

/* The stubs have somewhere to return to only from here on. */
static void enter_guarded(void *argument)
{
	const struct guarded_function *guarded = argument;

	load_gates(guard.all_gates);
	guarded->function(guarded->argument);
}

CALLS_IMAGE bool guard_call(void (*function)(void *), void *argument, void *thread_pointer,
			    struct guard_fault *fault)
{
	guarded_caller *call_guarded = (guarded_caller *)copied(guard_code_call);
	struct guarded_function guarded = { function, argument };
	int call = guard.calls_made = guard.calls_made % INT_MAX + 1;
	u32 protection_keys = read_pkru(); /* kernel_fpu_begin() does not save these */
	bool returned;

	atomic_set_release(&guard.call, call);
	returned = call_guarded(enter_guarded, &guarded, thread_pointer);
	load_gates(guard.nmi_gates);
	write_pkru(protection_keys);
	while (atomic_cmpxchg(&guard.call, call, NO_CALL) != call)
		cpu_relax();
	*fault = guard.state->fault;
	/* DR6 is sticky, and the kernel's next debug exception would inherit this one's cause. */
	if (!returned && fault->vector == X86_TRAP_DB)
		native_set_debugreg(6, DR6_RESERVED);
	return returned;
}

int guard_current_call(void)
{
	return atomic_read(&guard.call);
}

void guard_interrupt(int call, unsigned int cpu)
{
	if (atomic_cmpxchg(&guard.call, call, BEING_INTERRUPTED) != call)
		return;
	WRITE_ONCE(guard.state->expired, true);
	guard.nmis_sent++;
	smp_mb(); /* the stub must see ->expired */
	send_nmi(cpu);
	atomic_set_release(&guard.call, call);
}
