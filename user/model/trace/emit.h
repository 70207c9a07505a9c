/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* Writes the machine code of a translation. Nothing that it adds changes a flag. */
#pragma once

#include "user/model/trace/instruction.h"

/* A 32-bit displacement that is filled in once everything has its place. */
struct fixup {
	uint32_t field, origin; /* in the code: where it lies, and what it counts from */
	int64_t target;		/* an offset in the original image */
	bool translated;	/* so it leads to the translation of what lies there */
};

struct emitter {
	GByteArray *code;
	GArray *fixups;
	bool failed; /* to encode something */
};

/* Each adds a record for @site: of no value, of the address of @use, of a word of the area. */
void emit_mark(struct emitter *emitter, uint32_t site);
void emit_address(struct emitter *emitter, const struct instruction *instruction,
		  const struct memory_use *use, uint32_t site);
void emit_word(struct emitter *emitter, size_t field, uint32_t site);

/* A record for each word of a vector or mask register, of which @lanes matter. */
void emit_register(struct emitter *emitter, ZydisRegister name, unsigned int lanes, uint32_t site);

void emit_trap(struct emitter *emitter);
void emit_jump(struct emitter *emitter, int64_t target);

/* Does what @instruction does, but stays within the translation. Gives whether it may fall through.
 */
bool emit_instruction(struct emitter *emitter, const struct instruction *instruction);

/* A repeated string instruction becomes a loop. The records of one round go between these. */
size_t emit_repeat_head(struct emitter *emitter, const struct instruction *instruction);
void emit_repeat_tail(struct emitter *emitter, const struct instruction *instruction, size_t head);
