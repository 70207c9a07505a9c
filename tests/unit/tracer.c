// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* Snippets whose accesses and arithmetic follow from the processor's manual. */
#include "user/base/text.h"
#include "user/model/traffic.h"

#include "tests/unit/support/unit.h"

#define NEAR 8192

/* Lists the accesses near the one prefetch, as "L8@64": a load of 8 bytes, 64 further on. */
struct listing {
	struct trace_sink sink;
	uint64_t origin;
	GString *text;
};

static bool list_accesses(struct trace_sink *sink, const struct access *accesses, size_t count,
			  bool counted, GError **error)
{
	static const char letters[] = { [ACCESS_LOAD] = 'L',
					[ACCESS_STORE] = 'S',
					[ACCESS_MODIFY] = 'M',
					[ACCESS_FLUSH] = 'F',
					[ACCESS_STREAM] = 'N' };
	struct listing *listing = (struct listing *)sink;

	for (const struct access *access = accesses; counted && access < accesses + count;
	     access++) {
		int64_t offset = access->address - listing->origin;

		if (access->kind == ACCESS_PREFETCH)
			listing->origin = access->address;
		else if (ABS(offset) < NEAR)
			g_string_append_printf(listing->text, "%c%u@%ld ", letters[access->kind],
					       access->size, offset);
	}
	return true;
}

static struct specimen *make_specimen(const char *snippet, const char *init, uint64_t operations)
{
	const struct job job = { SNIPPET_WORKLOAD, .operations = operations,
				 .build = {
					 .snippet = snippet, .snippet_init = init, .unroll = 1 } };
	GError *error = nullptr;
	struct specimen *specimen = specimen_new(&job, nullptr, nullptr, &error);

	if (!specimen)
		fail_msg("%s", error->message);
	return specimen;
}

static struct arithmetic expect_accesses(const char *snippet, const char *expected)
{
	OWNED(specimen)
	specimen =
		make_specimen(interned("prefetcht0 [r14]; %s", snippet), "mov [r14 + 8], r14", 1);
	g_autoptr(GString) text = g_string_new(nullptr);
	struct listing listing = { { list_accesses }, .text = text };
	struct arithmetic arithmetic;
	GError *error = nullptr;

	if (!specimen_trace(specimen, 0, &listing.sink, &arithmetic, &error))
		fail_msg("%s", error->message);
	assert_string_equal(g_strchomp(text->str), expected);
	return arithmetic;
}

static void operands_give_address_size_and_direction(void **state)
{
	expect_accesses(
		"mov rax, r14; mov ecx, 3; mov dl, [rax + rcx * 8 - 1]; mov [r14 + 64], ax;"
		"lock add dword ptr [r14 + 128], 1; lea rdx, [r14 + 4]; nop dword ptr [r14];"
		"movups xmm0, [r14 + 1]; fld tbyte ptr [r14]; fstp st(0); cmovz eax, [r14];"
		"clflush [r14 + 70]; movnti [r14 + 256], rax; cmp qword ptr [r14], 0",
		"L1@23 S2@64 M4@128 L16@1 L10@0 L4@0 F1@70 N8@256 L8@0");
}

static void rip_and_fs_relative_operands_are_followed(void **state)
{
	expect_accesses(
		"prefetcht0 [rip + word_of_data]; mov dword ptr [rip + word_of_data + 4], 7;"
		"cmp dword ptr [rip + word_of_data + 4], 7; je 1f; ud2; 1:;"
		".pushsection .bss; .skip 16384; word_of_data: .skip 16384; .popsection",
		"S4@4 L4@4");
	expect_accesses(
		"prefetcht0 [rip + pmc_thread]; mov eax, 8; mov rcx, fs:[rax + 8];"
		"mov rcx, fs:0x28; mov rsp, [rip + probe_stack]; ret; .pushsection .bss; .skip 16384; .popsection",
		"L8@16 L8@40");
}

static void the_stack_is_traced_and_never_disturbed(void **state)
{
	expect_accesses(
		"mov rsp, r14; mov qword ptr [rsp - 64], 5; push rax; push qword ptr [rsp];"
		"pop qword ptr [rsp + 32]; call 1f; jmp 2f; 1: ret 8; 2: lea rbp, [r14 + 256]; leave;"
		"cmp qword ptr [r14 - 64], 5; je 3f; ud2; 3:",
		"S8@-64 S8@-8 L8@-8 S8@-16 L8@-16 S8@24 S8@-16 L8@-16 L8@256 L8@-64");
}

static void indirect_branches_keep_their_addresses(void **state)
{
	expect_accesses(
		"lea rsp, [r14 + 128]; lea rax, [rip + 1f]; mov [r14], rax; call [r14]; 2: ud2;"
		"1: pop rcx; lea rdx, [rip + 2b]; cmp rcx, rdx; jne 2b; lea rax, [rip + 3f]; jmp rax;"
		".byte 0x48, 0xb8; 3: mov cl, [r14 + 1]; .fill 8, 1, 0x90",
		"S8@0 L8@0 S8@120 L8@120 L1@1");
}

static void a_repeated_string_instruction_is_an_access_a_round(void **state)
{
	expect_accesses(
		"mov rsi, r14; lea rdi, [r14 + 64]; mov ecx, 2; rep movsq; rep stosb;"
		"std; mov ecx, 2; rep stosw; cld;"
		"lea rdi, [r14 + 512]; mov byte ptr [rdi + 2], 9; mov al, 9; mov ecx, 100; repne scasb;"
		"cmp ecx, 97; je 1f; ud2; 1:",
		"L8@0 S8@64 L8@8 S8@72 S2@80 S2@78 S1@514 L1@512 L1@513 L1@514");
}

static void gathers_and_masks_touch_only_their_lanes(void **state)
{
	if (!__builtin_cpu_supports("avx2"))
		skip();
	expect_accesses(
		"mov rax, 0x0706fb040302ff10; vmovq xmm0, rax; vpmovsxbd ymm1, xmm0; vpmovsxbq ymm4, xmm0;"
		"vpcmpeqd ymm2, ymm2, ymm2; vgatherdpd ymm3, [r14 + xmm1 * 8 + 1], ymm2;"
		"vmovdqa ymm2, ymm1; vpgatherdd ymm3, [r14 + ymm1 * 4], ymm2;"
		"vpcmpeqd ymm2, ymm2, ymm2; vgatherqps xmm3, [r14 + ymm4 * 4], xmm2;"
		"vpcmpeqd ymm2, ymm2, ymm2; vpgatherdq xmm3, [r14 + xmm1 * 2], xmm2;"
		"vmaskmovps ymm3, ymm1, [r14]; vpmaskmovq [r14], ymm4, ymm3; vpmaskmovd ymm3, ymm2, [r14]",
		"L8@129 L8@-7 L8@17 L8@25 L4@-4 L4@-20 L4@64 L4@-4 L4@8 L4@12 L8@32 L8@-2 L20@4 S8@8");
}

static void avx512_masks_do_too(void **state)
{
	if (!__builtin_cpu_supports("avx512vl") || !__builtin_cpu_supports("avx512bw"))
		skip();
	expect_accesses(
		"mov rax, 0x0706fb040302ff10; vmovq xmm0, rax; vpmovsxbq zmm17, xmm0; vpmovsxbd ymm18, xmm0;"
		"mov eax, 0x82; kmovw k1, eax; vscatterqpd [r14 + zmm17 * 8]{k1}, zmm1;"
		"kmovw k1, eax; vgatherdpd zmm1{k1}, [r14 + ymm18 * 8];"
		"kmovw k1, eax; vmovupd zmm1{k1}{z}, [r14]; vcompresspd [r14]{k1}, zmm1;"
		"shl rax, 40; kmovq k2, rax; vmovdqu8 [r14]{k2}, zmm1; vaddpd zmm1, zmm1, [r14 + 64]{1to8}",
		"S8@-8 S8@56 L8@-8 L8@56 L56@8 S16@0 S7@41 L8@64");
}

/* Enough rounds to fill the trace's area at every point of the loop. */
static void flags_and_registers_survive(void **state)
{
	expect_accesses(
		"mov ecx, 300000; lea rdx, [rip + 2f]; movq xmm1, rdx; mov r11, rcx; mov rsi, rcx;"
		"1: mov eax, 0x7fffffff; add eax, 1; stc; mov bl, [rdi]; mov bl, [rdi]; mov bl, [rdi]; jmp rdx;"
		"2: jno 3f; jnc 3f; jns 3f; jz 3f; cmp eax, 0x80000000; jne 3f; dec r11; loop 1b;"
		"movq rax, xmm1; cmp rax, rdx; jne 3f; test r11, r11; jnz 3f; cmp rsi, 300000; je 4f; 3: ud2; 4:",
		"");
}

static void arithmetic_is_counted_by_the_lane(void **state)
{
	struct arithmetic work;

	if (!__builtin_cpu_supports("fma"))
		skip();
	work = expect_accesses(
		"addsd xmm0, xmm1; mulps xmm0, [r14]; vfmadd231pd ymm0, ymm1, ymm2; sqrtss xmm0, xmm0;"
		"vcmpltpd ymm0, ymm1, ymm2; ucomisd xmm0, xmm1; vxorpd ymm0, ymm0, ymm0; paddd xmm0, xmm0;"
		"pminsd xmm0, xmm0; add eax, 1; fldz; fadd st, st; fstp st(0)",
		"L16@0");
	assert_int_equal(work.flops, 1 + 4 + 8 + 1 + 1);
	assert_int_equal(work.single, 4 + 1);
	assert_int_equal(work.vector, 4 + 8);
	assert_int_equal(work.fused, 8);
	assert_int_equal(work.comparisons, 4 + 1);
}

/* A copy loads both arrays, since a store that misses loads its line, and writes one back. */
static void a_copy_moves_three_lines_for_one_until_it_fits(void **state)
{
	const uint64_t bytes = 64 << 10, frame = 256;
	const struct description machine = { "", 64, 4096, 2,
					     .caches = { { 32 << 10, 8 }, { 1 << 20, 8 } } };
	OWNED(specimen) specimen = make_specimen("mov ecx, 8192; rep movsq", nullptr, 3);
	struct traffic traffic;

	assert_true(traffic_trace(specimen, &machine, 2, &traffic, nullptr));
	assert_int_equal(traffic.operations, 1);
	assert_in_range(traffic.levels[0].loaded, bytes, bytes + frame);
	assert_in_range(traffic.levels[0].stored, bytes, bytes + frame);
	assert_in_range(traffic.levels[1].loaded, 2 * bytes, 2 * bytes + frame);
	assert_in_range(traffic.levels[1].stored, bytes - frame, bytes + frame);
	assert_int_equal(traffic.levels[2].loaded + traffic.levels[2].stored, 0);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(operands_give_address_size_and_direction),
		cmocka_unit_test(rip_and_fs_relative_operands_are_followed),
		cmocka_unit_test(the_stack_is_traced_and_never_disturbed),
		cmocka_unit_test(indirect_branches_keep_their_addresses),
		cmocka_unit_test(a_repeated_string_instruction_is_an_access_a_round),
		cmocka_unit_test(gathers_and_masks_touch_only_their_lanes),
		cmocka_unit_test(avx512_masks_do_too),
		cmocka_unit_test(flags_and_registers_survive),
		cmocka_unit_test(arithmetic_is_counted_by_the_lane),
		cmocka_unit_test(a_copy_moves_three_lines_for_one_until_it_fits),
	};

	return cmocka_run_group_tests(tests, nullptr, nullptr);
}
