// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include "user/model/trace/instruction.h"

#include <string.h>

#define BYTE_BITS 8
#define LONGEST_TEXT 128

bool instruction_decode(struct instruction *instruction, const uint8_t *text, size_t size,
			uint32_t offset)
{
	ZydisDecoder decoder;

	ZydisDecoderInit(&decoder, ZYDIS_MACHINE_MODE_LONG_64, ZYDIS_STACK_WIDTH_64);
	instruction->offset = offset;
	instruction->bytes = text + offset;
	return ZYAN_SUCCESS(ZydisDecoderDecodeFull(&decoder, text + offset, size - offset,
						   &instruction->decoded, instruction->operands));
}

static const char *name_of(const struct instruction *instruction)
{
	return ZydisMnemonicGetString(instruction->decoded.mnemonic);
}

/* Whether @name starts with one of @stems, after any "v". */
static bool has_stem(const char *name, const char *const *stems)
{
	for (; *stems; stems++)
		if (g_str_has_prefix(name + (*name == 'v'), *stems))
			return true;
	return false;
}
#define HAS_STEM(name, ...) has_stem(name, (const char *const[]){ __VA_ARGS__, nullptr })

const char *instruction_obstacle(const struct instruction *instruction)
{
	const ZydisDecodedInstruction *decoded = &instruction->decoded;
	const ZydisDecodedOperand *operands = instruction->operands;
	const char *name = name_of(instruction);

	if (decoded->meta.branch_type == ZYDIS_BRANCH_TYPE_FAR || HAS_STEM(name, "iret", "xbegin"))
		return "where it leads is not known";
	if (decoded->attributes & ZYDIS_ATTRIB_HAS_SEGMENT_GS || strstr(name, "gsbase") ||
	    HAS_STEM(name, "wrfsbase"))
		return "the tracer needs FS and GS to stay as they are";
	if (HAS_STEM(name, "xsave", "xrstor", "xlat", "enter", "tileload", "tilestore", "clzero",
		     "maskmovq", "maskmovdqu") ||
	    (HAS_STEM(name, "bt") && operands[0].type == ZYDIS_OPERAND_TYPE_MEMORY &&
	     operands[1].type == ZYDIS_OPERAND_TYPE_REGISTER))
		return "its operands do not show which bytes it touches";
	return nullptr;
}

/* 0 for an operand that only names an address. */
static enum access_kind kind_of(const struct instruction *instruction,
				const ZydisDecodedOperand *operand)
{
	const char *name = name_of(instruction);
	bool writes = operand->actions & ZYDIS_OPERAND_ACTION_MASK_WRITE;

	if (operand->type != ZYDIS_OPERAND_TYPE_MEMORY ||
	    (operand->mem.type != ZYDIS_MEMOP_TYPE_MEM &&
	     operand->mem.type != ZYDIS_MEMOP_TYPE_VSIB) ||
	    HAS_STEM(name, "nop", "clwb", "cldemote", "bnd"))
		return 0;
	if (HAS_STEM(name, "prefetch"))
		return ACCESS_PREFETCH;
	if (HAS_STEM(name, "clflush"))
		return ACCESS_FLUSH;
	if (writes && HAS_STEM(name, "movnt", "movdir"))
		return ACCESS_STREAM;
	return (operand->actions & ZYDIS_OPERAND_ACTION_MASK_READ ? ACCESS_LOAD : 0) |
	       (writes ? ACCESS_STORE : 0);
}

static unsigned int register_bytes(ZydisRegister name)
{
	return ZydisRegisterGetWidth(ZYDIS_MACHINE_MODE_LONG_64, name) / BYTE_BITS;
}

/* The names end in the sizes of index and element: vgatherdpd, vpgatherqd, vscatterqps. */
static struct lanes indexed_lanes(const struct instruction *instruction,
				  const ZydisDecodedOperand *operand)
{
	const char *name = name_of(instruction);
	char index = name[strlen(name) - (name[1] == 'p' ? strlen("qd") : strlen("dpd"))];
	struct lanes lanes = { .size = operand->size / BYTE_BITS,
			       .index_size = index == 'q' ? sizeof(uint64_t) : sizeof(uint32_t),
			       .scale = operand->mem.scale };

	lanes.count = instruction->decoded.avx.vector_length / BYTE_BITS /
		      MAX(lanes.size, lanes.index_size);
	return lanes;
}

/* Other masked instructions are taken to read their whole operand. */
static void find_lanes(const struct instruction *instruction, const ZydisDecodedOperand *operand,
		       struct memory_use *use)
{
	ZydisRegister opmask = instruction->decoded.avx.mask.reg;
	bool has_opmask = opmask > ZYDIS_REGISTER_K0 && opmask <= ZYDIS_REGISTER_K7;
	const char *name = name_of(instruction);
	bool packed = strstr(name, "compress") || strstr(name, "expand");

	if (operand->mem.type == ZYDIS_MEMOP_TYPE_VSIB) {
		use->lanes = indexed_lanes(instruction, operand);
		use->mask = has_opmask ? opmask : instruction->operands[2].reg.value;
	} else if (strstr(name, "maskmov") ||
		   (has_opmask &&
		    (packed || HAS_STEM(name, "mova", "movu", "movdq", "movsd", "movss")))) {
		use->lanes = (struct lanes){ operand->element_count,
					     operand->element_size / BYTE_BITS, .packed = packed };
		use->mask = has_opmask ? opmask : instruction->operands[1].reg.value;
	}
	use->lanes.mask_is_vector = use->mask && register_bytes(use->mask) > sizeof(uint64_t);
}

/* A push writes below RSP, a pop works out its destination after moving RSP, LEAVE pops at RBP. */
static void allow_for_stack(const struct instruction *instruction,
			    const ZydisDecodedOperand *operand, struct memory_use *use)
{
	bool hidden = operand->visibility == ZYDIS_OPERAND_VISIBILITY_HIDDEN;

	if (hidden && instruction->decoded.mnemonic == ZYDIS_MNEMONIC_LEAVE)
		use->address.base = ZYDIS_REGISTER_RBP;
	if (use->address.base != ZYDIS_REGISTER_RSP || use->kind != ACCESS_STORE)
		return;
	if (hidden)
		use->address.disp.value -= use->size;
	else if (instruction->decoded.mnemonic == ZYDIS_MNEMONIC_POP)
		use->address.disp.value += use->size;
}

size_t instruction_memory(const struct instruction *instruction, struct memory_use *uses)
{
	size_t count = 0;

	for (size_t i = 0; i < instruction->decoded.operand_count; i++) {
		const ZydisDecodedOperand *operand = &instruction->operands[i];
		struct memory_use use = { kind_of(instruction, operand) };

		if (!use.kind)
			continue;
		use.size =
			use.kind & (ACCESS_PREFETCH | ACCESS_FLUSH) ? 1 : operand->size / BYTE_BITS;
		use.address = operand->mem;
		allow_for_stack(instruction, operand, &use);
		find_lanes(instruction, operand, &use);
		uses[count] = use;
		if (count && use.kind == ACCESS_LOAD && uses[0].kind != ACCESS_LOAD) {
			uses[count] = uses[0];
			uses[0] = use;
		}
		count++;
	}
	return count;
}

static struct arithmetic x87_arithmetic(const char *name)
{
	const char *stem = name + (name[1] == 'i' ? strlen("fi") : strlen("f"));

	return (struct arithmetic){
		.flops = HAS_STEM(stem, "add", "sub", "mul", "div", "sqrt"),
		.comparisons = HAS_STEM(stem, "com", "ucom", "tst"),
	};
}

/* As Intel's FP_ARITH_INST_RETIRED counts them. A name ends in ss, sd, sh, ps, pd or ph. */
struct arithmetic instruction_arithmetic(const struct instruction *instruction)
{
	const ZydisDecodedInstruction *decoded = &instruction->decoded;
	const char *name = name_of(instruction), *suffix = name + strlen(name) - strlen("pd");
	const unsigned int sse_bits = 128, half_bits = 16;
	bool fused = HAS_STEM(name, "fmadd", "fmsub", "fnmadd", "fnmsub");
	struct arithmetic work = {};
	unsigned int lanes = 1;

	if (decoded->meta.category == ZYDIS_CATEGORY_X87_ALU)
		return x87_arithmetic(name);
	if (!strchr("sp", suffix[0]) || !strchr("hsd", suffix[1]) ||
	    decoded->meta.category == ZYDIS_CATEGORY_STRINGOP)
		return work;
	if (suffix[0] == 'p')
		lanes = MAX(decoded->avx.vector_length, sse_bits) /
			(half_bits << strcspn("hsd", &suffix[1]));
	if (HAS_STEM(name, "cmp", "comi", "ucomi"))
		work.comparisons = lanes;
	else if (fused || HAS_STEM(name, "dpp"))
		work.flops = 2 * lanes;
	else if (HAS_STEM(name, "add", "sub", "mul", "div", "sqrt", "min", "max", "hadd", "hsub",
			  "rcp", "rsqrt"))
		work.flops = lanes;
	work.single = suffix[1] != 'd' ? work.flops : 0;
	work.vector = lanes > 1 ? work.flops : 0;
	work.fused = fused ? work.flops : 0;
	return work;
}

const char *instruction_text(const uint8_t *text, size_t size, uint32_t offset)
{
	struct instruction instruction;
	ZydisFormatter formatter;
	char words[LONGEST_TEXT];

	if (offset >= size || !instruction_decode(&instruction, text, size, offset))
		return "?";
	ZydisFormatterInit(&formatter, ZYDIS_FORMATTER_STYLE_INTEL);
	ZydisFormatterSetProperty(&formatter, ZYDIS_FORMATTER_PROP_HEX_UPPERCASE, false);
	ZydisFormatterFormatInstruction(&formatter, &instruction.decoded, instruction.operands,
					instruction.decoded.operand_count_visible, words,
					sizeof(words), ZYDIS_RUNTIME_ADDRESS_NONE, nullptr);
	return g_intern_string(words);
}
