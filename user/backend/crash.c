// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include "user/backend/crash.h"

#include "user/backend/fault.h"

#include <inttypes.h>
#include <seccomp.h>
#include <signal.h>
#include <stdlib.h>

#define VECTOR_GENERAL_PROTECTION 13
#define VECTOR_SYSTEM_CALL 0x80
#define LONGEST_INSTRUCTION 15
#define SYSTEM_CALL_LENGTH 2

/* The opcodes that raise #GP outside ring 0 (Intel SDM, volume 3, "Privileged Instructions"). */
static const struct opcodes {
	const char *escape;
	uint8_t first, last;
} privileged[] = {
	{ "", 0x6c, 0x6f },	    /* INS, OUTS */
	{ "", 0xe4, 0xe7 },	    /* IN, OUT */
	{ "", 0xec, 0xef },	    /* the same through DX */
	{ "", 0xf4, 0xf4 },	    /* HLT */
	{ "", 0xfa, 0xfb },	    /* CLI, STI */
	{ "\x0f", 0x00, 0x01 },	    /* descriptor tables, INVLPG, SWAPGS, XSETBV */
	{ "\x0f", 0x06, 0x09 },	    /* CLTS, SYSRET, INVD, WBINVD */
	{ "\x0f", 0x20, 0x23 },	    /* control and debug registers */
	{ "\x0f", 0x30, 0x33 },	    /* WRMSR, RDMSR, RDPMC */
	{ "\x0f\x38", 0x82, 0x82 }, /* INVPCID */
};

static bool is_prefix(uint8_t byte)
{
	const uint8_t rex = 0x40, rex_mask = 0xf0;

	return (byte & rex_mask) == rex || (byte && strchr("\x66\x67\xf2\xf3\x64\x65", byte));
}

static bool is_privileged(const struct pmc_fault *fault, const struct pmc_image *image)
{
	char bytes[LONGEST_INSTRUCTION + 4] = {};
	const char *opcode = bytes;

	if (fault->vector != VECTOR_GENERAL_PROTECTION ||
	    (uint64_t)fault->offset >= image->text_size)
		return false;
	memcpy(bytes, (const char *)(image + 1) + fault->offset,
	       MIN(LONGEST_INSTRUCTION, image->text_size - fault->offset));
	while (is_prefix(*opcode))
		opcode++;
	for (size_t i = 0; i < G_N_ELEMENTS(privileged); i++) {
		uint8_t last_byte = opcode[strlen(privileged[i].escape)];

		if (g_str_has_prefix(opcode, privileged[i].escape) &&
		    last_byte >= privileged[i].first && last_byte <= privileged[i].last)
			return true;
	}
	return false;
}

static char *describe_system_call(const struct runner_crash *crash, const struct step *step)
{
	char *name = seccomp_syscall_resolve_num_arch(crash->system_call_architecture,
						      crash->system_call);
	struct pmc_fault fault = crash->fault;

	g_snprintf(fault.trap, sizeof(fault.trap), "it made system call %d (%s)",
		   crash->system_call, name ? name : "unknown");
	free(name);
	fault.vector = VECTOR_SYSTEM_CALL;
	fault.offset -= SYSTEM_CALL_LENGTH;
	return fault_describe(&fault, step->image, step->population);
}

static void append_remedy(GString *text, const struct runner_crash *crash, const struct step *step)
{
	const struct pmc_fault *fault = &crash->fault;

	if (crash->signal == SIGSYS)
		g_string_append(text,
				"; a workload can make none, since it must run in ring 0 too");
	else if (crash->signal == SIGALRM)
		g_string_append_printf(text,
				       "; if it needs more than %g s, raise --operation-timeout",
				       step->timeout);
	else if (is_privileged(fault, step->image->file))
		g_string_append(text, "; only ring 0 may execute that instruction, so use "
				      "--privileged with the kernel backend");
	else if (fault->region == PMC_REGION_STACK_GUARD)
		g_string_append_printf(text, "; the stack holds %" PRIu64 " KiB",
				       step->stack_size >> 10);
}

bool crash_explain(const struct runner_crash *crash, const struct step *step, GError **error)
{
	bool is_fault = crash->signal != SIGSYS && crash->signal != SIGALRM && !*crash->fault.trap;
	g_autofree char *description =
		crash->signal == SIGSYS
			? describe_system_call(crash, step)
			: fault_describe(&crash->fault, step->image, step->population);
	g_autoptr(GString) text = g_string_new(description);

	if (is_fault)
		g_string_append_printf(text, " (SIG%s)", sigabbrev_np(crash->signal));
	append_remedy(text, crash, step);
	return fail(error, "%s", text->str);
}
