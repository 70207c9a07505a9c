/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* What one x86 instruction does to memory, and what it computes. */
#pragma once

#include "user/model/trace/access.h"

#include <Zydis/Zydis.h>

struct instruction {
	uint32_t offset; /* within the image */
	const uint8_t *bytes;
	ZydisDecodedInstruction decoded;
	ZydisDecodedOperand operands[ZYDIS_MAX_OPERAND_COUNT];
};

/* Floating-point work, counted lane by lane. Masked lanes count too, as they do in a PMU. */
struct arithmetic {
	uint64_t flops;			/* a fused multiply-add is two */
	uint64_t single, vector, fused; /* of those; each is a share of the whole */
	uint64_t comparisons;		/* not among the flops */
};

/* How a gather, a scatter or a masked move picks its lanes. */
struct lanes {
	uint8_t count; /* 0 for any other access */
	uint8_t size;
	uint8_t index_size, scale; /* 0 without a vector of indices */
	bool mask_is_vector;	   /* so a lane's top bit selects it */
	bool packed;		   /* the selected lanes lie side by side */
};

struct memory_use {
	enum access_kind kind;
	uint16_t size;
	ZydisDecodedOperandMem address; /* as it stands before the instruction runs */
	struct lanes lanes;
	ZydisRegister mask;
};

/* False where the bytes at @offset are no instruction. */
bool instruction_decode(struct instruction *instruction, const uint8_t *text, size_t size,
			uint32_t offset);

/* Why its accesses or its successor cannot be known, or null. */
const char *instruction_obstacle(const struct instruction *instruction);

/* Fills @uses, which has room for one an operand, with the reads first. Gives their number. */
size_t instruction_memory(const struct instruction *instruction, struct memory_use *uses);

struct arithmetic instruction_arithmetic(const struct instruction *instruction);

/* The instruction at @offset in Intel's syntax. Interned. */
const char *instruction_text(const uint8_t *text, size_t size, uint32_t offset);
