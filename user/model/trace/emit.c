// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include "user/model/trace/emit.h"

#include "user/runner/trace.h"

#define WORD sizeof(uint64_t)
#define NEAR_JUMP_SIZE 5
#define SHORT_JUMP_SIZE 2
#define PREFIX_REPNE 0xf2
#define PREFIX_REP 0xf3
#define NARROW_MASK_LANES 16 /* all that AVX-512F alone can store */

typedef ZydisEncoderOperand operand;

static operand reg(ZydisRegister name)
{
	return (operand){ ZYDIS_OPERAND_TYPE_REGISTER, .reg = { name } };
}
#define RAX reg(ZYDIS_REGISTER_RAX)
#define RSP reg(ZYDIS_REGISTER_RSP)

static operand immediate(int64_t value)
{
	return (operand){ ZYDIS_OPERAND_TYPE_IMMEDIATE, .imm = { .s = value } };
}

static operand memory(ZydisRegister base, int64_t displacement, size_t size)
{
	return (operand){ ZYDIS_OPERAND_TYPE_MEMORY,
			  .mem = { base, .displacement = displacement, .size = size } };
}
#define FIELD(name) memory(ZYDIS_REGISTER_NONE, offsetof(struct trace_area, name), WORD)

static void encode(struct emitter *emitter, ZydisEncoderRequest request)
{
	uint8_t bytes[ZYDIS_MAX_INSTRUCTION_LENGTH];
	ZyanUSize length = sizeof(bytes);

	request.machine_mode = ZYDIS_MACHINE_MODE_LONG_64;
	while (request.operands[request.operand_count].type)
		request.operand_count++;
	if (ZYAN_SUCCESS(ZydisEncoderEncodeInstruction(&request, bytes, &length)))
		g_byte_array_append(emitter->code, bytes, length);
	else
		emitter->failed = true;
}
#define ENCODE(emitter, name, ...)                                                                 \
	encode(emitter, (ZydisEncoderRequest){ .mnemonic = ZYDIS_MNEMONIC_##name, __VA_ARGS__ })
#define EMIT(emitter, name, ...) ENCODE(emitter, name, .operands = { __VA_ARGS__ })
/* For an instruction with a FIELD() among its operands. */
#define EMIT_GS(emitter, name, ...)                                                                \
	ENCODE(emitter, name, .prefixes = ZYDIS_ATTRIB_HAS_SEGMENT_GS, .operands = { __VA_ARGS__ })
#define EMIT_JUMP(emitter, bits, distance)                                                         \
	ENCODE(emitter, JMP, .branch_width = ZYDIS_BRANCH_WIDTH_##bits,                            \
	       .operands = { immediate(distance) })

/* For the instruction just written, whose displacement starts @back bytes from its end. */
static void add_fixup(struct emitter *emitter, size_t back, int64_t target, bool translated)
{
	struct fixup fixup = { emitter->code->len - back, emitter->code->len, target, translated };

	g_array_append_val(emitter->fixups, fixup);
}

static int64_t end_of(const struct instruction *instruction)
{
	return (int64_t)instruction->offset + instruction->decoded.length;
}

static void save_rax(struct emitter *emitter)
{
	EMIT_GS(emitter, MOV, FIELD(saved_rax), RAX);
}

/* Also restores RAX. */
static void record_rax(struct emitter *emitter, uint32_t site)
{
	EMIT_GS(emitter, MOV, FIELD(saved_rsp), RSP);
	EMIT_GS(emitter, MOV, RSP, FIELD(stack_top));
	EMIT(emitter, PUSH, immediate(site));
	EMIT_GS(emitter, CALL, FIELD(record_hook));
	EMIT_GS(emitter, MOV, RSP, FIELD(saved_rsp));
}

/* Leaves out a segment's base, and a vector of indices. */
static void load_address(struct emitter *emitter, const struct instruction *instruction,
			 const ZydisDecodedOperandMem *address)
{
	operand source = memory(address->base, address->disp.value, WORD);

	if (address->type != ZYDIS_MEMOP_TYPE_VSIB && address->index) {
		source.mem.index = address->index;
		source.mem.scale = address->scale;
	}
	if (!source.mem.base && !source.mem.index) {
		EMIT(emitter, MOV, RAX, immediate(address->disp.value));
		return;
	}
	source.mem.size = instruction->decoded.address_width / CHAR_BIT;
	if (address->base == ZYDIS_REGISTER_RSP)
		source.mem.size = WORD;
	EMIT(emitter, LEA, RAX, source);
	if (address->base == ZYDIS_REGISTER_RIP)
		add_fixup(emitter, sizeof(int32_t), end_of(instruction) + address->disp.value,
			  false);
}

void emit_mark(struct emitter *emitter, uint32_t site)
{
	save_rax(emitter);
	record_rax(emitter, site);
}

void emit_address(struct emitter *emitter, const struct instruction *instruction,
		  const struct memory_use *use, uint32_t site)
{
	save_rax(emitter);
	load_address(emitter, instruction, &use->address);
	record_rax(emitter, site);
}

void emit_word(struct emitter *emitter, size_t field, uint32_t site)
{
	save_rax(emitter);
	EMIT_GS(emitter, MOV, RAX, memory(ZYDIS_REGISTER_NONE, field, WORD));
	record_rax(emitter, site);
}

void emit_register(struct emitter *emitter, ZydisRegister name, unsigned int lanes, uint32_t site)
{
	const size_t spill = offsetof(struct trace_area, spill), avx_registers = 16;
	size_t size = ZydisRegisterGetWidth(ZYDIS_MACHINE_MODE_LONG_64, name) / CHAR_BIT;
	operand place = memory(ZYDIS_REGISTER_NONE, spill, size);

	if (size == WORD && lanes <= NARROW_MASK_LANES)
		EMIT_GS(emitter, KMOVW, memory(ZYDIS_REGISTER_NONE, spill, sizeof(uint16_t)),
			reg(name));
	else if (size == WORD)
		EMIT_GS(emitter, KMOVQ, place, reg(name));
	else if (size < TRACE_VECTOR_WORDS * WORD &&
		 (size_t)ZydisRegisterGetId(name) < avx_registers)
		EMIT_GS(emitter, VMOVDQU, place, reg(name));
	else
		EMIT_GS(emitter, VMOVDQU64, place, reg(ZYDIS_REGISTER_K0), reg(name));
	for (size_t done = 0; done < size; done += WORD)
		emit_word(emitter, spill + done, site);
}

void emit_trap(struct emitter *emitter)
{
	ENCODE(emitter, UD2);
}

void emit_jump(struct emitter *emitter, int64_t target)
{
	EMIT_JUMP(emitter, 32, 0);
	add_fixup(emitter, sizeof(int32_t), target, true);
}

static void copy(struct emitter *emitter, const struct instruction *instruction)
{
	const ZydisDecodedInstruction *decoded = &instruction->decoded;

	g_byte_array_append(emitter->code, instruction->bytes, decoded->length);
	for (size_t i = 0; i < decoded->operand_count; i++)
		if (instruction->operands[i].type == ZYDIS_OPERAND_TYPE_MEMORY &&
		    instruction->operands[i].mem.base == ZYDIS_REGISTER_RIP)
			add_fixup(emitter, decoded->length - decoded->raw.disp.offset,
				  end_of(instruction) + decoded->raw.disp.value, false);
}

/* Some conditions have only a short form, so each leads to a near jump that is otherwise skipped.
 */
static void branch(struct emitter *emitter, const struct instruction *instruction, int64_t target)
{
	const size_t size = instruction->decoded.raw.imm[0].size / CHAR_BIT;
	const int32_t taken = SHORT_JUMP_SIZE;

	copy(emitter, instruction);
	memcpy(emitter->code->data + emitter->code->len - size, &taken, size);
	EMIT_JUMP(emitter, 8, NEAR_JUMP_SIZE);
	emit_jump(emitter, target);
}

/* The workload sees its original return address. RAX stays as it is. */
static void push_return_address(struct emitter *emitter, const struct instruction *instruction)
{
	EMIT_GS(emitter, MOV, FIELD(target), RAX);
	EMIT(emitter, LEA, RAX, memory(ZYDIS_REGISTER_RIP, 0, WORD));
	add_fixup(emitter, sizeof(int32_t), end_of(instruction), false);
	EMIT(emitter, PUSH, RAX);
	EMIT_GS(emitter, MOV, RAX, FIELD(target));
}

static void load_target(struct emitter *emitter, const struct instruction *instruction)
{
	const ZydisDecodedOperand *target = &instruction->operands[0];

	if (instruction->decoded.mnemonic == ZYDIS_MNEMONIC_RET) {
		EMIT(emitter, POP, RAX);
		if (instruction->decoded.operand_count_visible)
			EMIT(emitter, LEA, RSP,
			     memory(ZYDIS_REGISTER_RSP, target->imm.value.u, WORD));
	} else if (target->type == ZYDIS_OPERAND_TYPE_REGISTER) {
		EMIT(emitter, MOV, RAX, reg(target->reg.value));
	} else {
		load_address(emitter, instruction, &target->mem);
		ENCODE(emitter, MOV,
		       .prefixes = instruction->decoded.attributes & ZYDIS_ATTRIB_HAS_SEGMENT_FS,
		       .operands = { RAX, memory(ZYDIS_REGISTER_RAX, 0, WORD) });
	}
}

bool emit_instruction(struct emitter *emitter, const struct instruction *instruction)
{
	const ZydisDecodedInstruction *decoded = &instruction->decoded;
	int64_t target = end_of(instruction) + decoded->raw.imm[0].value.s;
	bool direct = decoded->raw.imm[0].is_relative;
	bool calls = decoded->mnemonic == ZYDIS_MNEMONIC_CALL;

	if (!calls && decoded->mnemonic != ZYDIS_MNEMONIC_JMP &&
	    decoded->mnemonic != ZYDIS_MNEMONIC_RET) {
		if (direct)
			branch(emitter, instruction, target);
		else
			copy(emitter, instruction);
		return true;
	}
	if (!direct) {
		save_rax(emitter);
		load_target(emitter, instruction);
	}
	if (calls)
		push_return_address(emitter, instruction);
	if (direct)
		emit_jump(emitter, target);
	else
		EMIT_GS(emitter, JMP, FIELD(jump_hook));
	return false;
}

size_t emit_repeat_head(struct emitter *emitter, const struct instruction *instruction)
{
	if (instruction->decoded.address_width == WORD * CHAR_BIT)
		EMIT(emitter, JRCXZ, immediate(SHORT_JUMP_SIZE));
	else
		emitter->failed = true;
	EMIT_JUMP(emitter, 8, NEAR_JUMP_SIZE);
	emit_jump(emitter, end_of(instruction));
	return emitter->code->len;
}

void emit_repeat_tail(struct emitter *emitter, const struct instruction *instruction, size_t head)
{
	const ZydisDecodedInstruction *decoded = &instruction->decoded;
	bool compares = decoded->cpu_flags->modified & ZYDIS_CPUFLAG_ZF;

	for (size_t i = 0; i < decoded->length; i++)
		if (instruction->bytes[i] != PREFIX_REP && instruction->bytes[i] != PREFIX_REPNE)
			g_byte_array_append(emitter->code, &instruction->bytes[i], 1);
	if (!compares)
		EMIT(emitter, LOOP, immediate(SHORT_JUMP_SIZE));
	else if (decoded->attributes & ZYDIS_ATTRIB_HAS_REPNE)
		EMIT(emitter, LOOPNE, immediate(SHORT_JUMP_SIZE));
	else
		EMIT(emitter, LOOPE, immediate(SHORT_JUMP_SIZE));
	EMIT_JUMP(emitter, 8, NEAR_JUMP_SIZE);
	EMIT_JUMP(emitter, 32, (int64_t)head - emitter->code->len - NEAR_JUMP_SIZE);
}
