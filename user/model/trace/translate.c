// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include "user/model/trace/translate.h"

#include "user/image/flatten.h"
#include "user/model/trace/emit.h"
#include "user/runner/trace.h"

#define LARGEST_CODE (1U << 29)
#define REPEATED (ZYDIS_ATTRIB_HAS_REP | ZYDIS_ATTRIB_HAS_REPE | ZYDIS_ATTRIB_HAS_REPNE)

/* Straight-line code of ours, whose accesses are not the workload's. */
struct routine {
	uint32_t start, end;
	uint32_t last_call, after_last_call;
};

struct translator {
	const struct pmc_image *file;
	const uint8_t *text;
	bool arithmetic;
	struct routine enter, probe;
	struct emitter emitter;
	GArray *sites;
	uint32_t *places; /* of each original offset's translation; 0 is the lost jump's */
};

static bool decode(const struct translator *translator, uint32_t offset,
		   struct instruction *instruction)
{
	return instruction_decode(instruction, translator->text, translator->file->text_size,
				  offset);
}

static struct routine survey_routine(const struct translator *translator, uint32_t start)
{
	struct routine routine = { start, start };
	struct instruction instruction;

	while (decode(translator, routine.end, &instruction)) {
		routine.end += instruction.decoded.length;
		if (instruction.decoded.mnemonic == ZYDIS_MNEMONIC_RET)
			break;
		if (instruction.decoded.mnemonic == ZYDIS_MNEMONIC_CALL) {
			routine.last_call = instruction.offset;
			routine.after_last_call = routine.end;
		}
	}
	return routine;
}

static bool within(const struct routine *routine, uint32_t offset)
{
	return offset >= routine->start && offset < routine->end;
}

static uint32_t add_site(struct translator *translator, struct site site)
{
	g_array_append_val(translator->sites, site);
	return translator->sites->len - 1;
}

static void mark(struct translator *translator, struct site site)
{
	emit_mark(&translator->emitter, add_site(translator, site));
}

static void record_use(struct translator *translator, const struct instruction *instruction,
		       const struct memory_use *use, struct site site)
{
	struct emitter *emitter = &translator->emitter;

	site.access.size = use->size;
	site.access.kind = use->kind;
	site.is_thread_local = use->address.segment == ZYDIS_REGISTER_FS;
	site.lanes = use->lanes;
	site.role = use->lanes.count ? SITE_LANES : SITE_ACCESS;
	if (use->lanes.count) {
		uint32_t payload = add_site(
			translator, (struct site){ .role = SITE_PAYLOAD, .offset = site.offset });

		emit_register(emitter, use->mask, use->lanes.count, payload);
		if (use->lanes.index_size)
			emit_register(emitter, use->address.index, use->lanes.count, payload);
	}
	emit_address(emitter, instruction, use, add_site(translator, site));
}

static void record_effects(struct translator *translator, const struct instruction *instruction)
{
	struct site site = { .access = { .instruction = translator->sites->len },
			     .role = SITE_ARITHMETIC,
			     .offset = instruction->offset,
			     .arithmetic = instruction_arithmetic(instruction) };
	struct memory_use uses[ZYDIS_MAX_OPERAND_COUNT];
	size_t count = instruction_memory(instruction, uses);

	if (!count && (site.arithmetic.flops || site.arithmetic.comparisons)) {
		uint32_t number = add_site(translator, site);

		if (translator->arithmetic)
			emit_mark(&translator->emitter, number);
	}
	for (size_t i = 0; i < count; i++) {
		record_use(translator, instruction, &uses[i], site);
		site.arithmetic = (struct arithmetic){};
	}
}

/* Gives whether it may fall through. */
static bool rewrite(struct translator *translator, const struct instruction *instruction)
{
	struct emitter *emitter = &translator->emitter;
	uint32_t offset = instruction->offset;

	if (offset == translator->probe.last_call)
		mark(translator, (struct site){ .role = SITE_BEGIN });
	if (offset == translator->probe.after_last_call)
		mark(translator, (struct site){ .role = SITE_END });
	if (instruction->decoded.meta.category == ZYDIS_CATEGORY_STRINGOP &&
	    instruction->decoded.attributes & REPEATED) {
		size_t head = emit_repeat_head(emitter, instruction);

		record_effects(translator, instruction);
		emit_repeat_tail(emitter, instruction, head);
		return true;
	}
	if (!within(&translator->enter, offset) && !within(&translator->probe, offset))
		record_effects(translator, instruction);
	return emit_instruction(emitter, instruction);
}

/* An obstacle is an error only if it is reached, so it becomes a trap that names it. */
static bool translate_instruction(struct translator *translator, uint32_t *offset)
{
	struct emitter *emitter = &translator->emitter;
	struct site trap = { .role = SITE_OBSTACLE, .offset = *offset };
	size_t start = emitter->code->len, fixups = emitter->fixups->len;
	struct instruction instruction;
	bool known = decode(translator, *offset, &instruction), goes_on = false;

	translator->places[*offset] = start;
	*offset += known ? instruction.decoded.length : 1;
	trap.obstacle = known ? instruction_obstacle(&instruction) : "the decoder does not know it";
	if (!trap.obstacle)
		goes_on = rewrite(translator, &instruction);
	if (emitter->failed)
		trap.obstacle = "it has an unusual form";
	if (!trap.obstacle)
		return goes_on;
	emitter->failed = false;
	g_byte_array_set_size(emitter->code, start);
	g_array_set_size(emitter->fixups, fixups);
	mark(translator, trap);
	emit_trap(emitter);
	return false;
}

/* Translates from @offset until the code leaves or joins what is done. Gives where it stopped. */
static uint32_t translate_run(struct translator *translator, uint32_t offset)
{
	while (offset < translator->file->text_size && !translator->places[offset] &&
	       translator->emitter.code->len < LARGEST_CODE)
		if (!translate_instruction(translator, &offset))
			return offset;
	emit_jump(&translator->emitter, offset);
	return offset + 1;
}

/* Where the constants start. */
static uint32_t code_size(const struct image *image)
{
	g_autoptr(Elf) elf = elf_open(image->elf);
	uint32_t size = 0;
	GElf_Shdr header;

	for (Elf_Scn *section = nullptr; (section = elf_nextscn(elf, section));)
		if (gelf_getshdr(section, &header)->sh_flags & SHF_EXECINSTR)
			size = MAX(size, header.sh_addr + header.sh_size - LINK_BASE);
	return MIN(size, image->file->text_size);
}

/*
 * One sweep finds what compilers write. Data among the code can put it out of step, so it is
 * followed by a run from every other place that a branch or an address leads to.
 */
static void translate_code(struct translator *translator, uint32_t size)
{
	struct emitter *emitter = &translator->emitter;

	emit_word(emitter, offsetof(struct trace_area, target),
		  add_site(translator, (struct site){ .role = SITE_LOST }));
	emit_trap(emitter);
	for (uint32_t offset = 0; offset < size;)
		offset = translate_run(translator, offset);
	translate_run(translator, translator->enter.start);
	for (size_t i = 0; i < emitter->fixups->len && emitter->code->len < LARGEST_CODE; i++) {
		struct fixup fixup = g_array_index(emitter->fixups, struct fixup, i);
		uint32_t limit = fixup.translated ? translator->file->text_size : size;

		if ((uint64_t)fixup.target < limit && !translator->places[fixup.target])
			translate_run(translator, fixup.target);
	}
}

/* @original is the original image's distance from the code. */
static void apply_fixups(const struct translator *translator, int64_t original)
{
	const struct emitter *emitter = &translator->emitter;

	for (size_t i = 0; i < emitter->fixups->len; i++) {
		const struct fixup *fixup = &g_array_index(emitter->fixups, struct fixup, i);
		int64_t target = original + fixup->target;
		int32_t distance;

		if (fixup->translated)
			target = (uint64_t)fixup->target < translator->file->text_size
					 ? translator->places[fixup->target]
					 : 0;
		distance = target - fixup->origin;
		memcpy(emitter->code->data + fixup->field, &distance, sizeof(distance));
	}
}

/* Makes @file, which holds an image's content @shift bytes further on, describe that. */
static void shift_image(struct pmc_image *file, uint32_t shift)
{
	uint32_t entries[sizeof(file->entries) / sizeof(uint32_t)], *relocations;
	char *content = (char *)(file + 1);

	file->text_size += shift;
	file->file_size += shift;
	file->memory_size += shift;
	file->control += shift;
	file->thread_pointer += shift;
	memcpy(entries, &file->entries, sizeof(entries));
	for (size_t i = 0; i < G_N_ELEMENTS(entries); i++)
		entries[i] += shift;
	memcpy(&file->entries, entries, sizeof(entries));
	relocations = (uint32_t *)(content + file->file_size);
	for (size_t i = 0; i < file->relocations; i++) {
		uint64_t addend;

		relocations[i] += shift;
		memcpy(&addend, content + relocations[i], sizeof(addend));
		addend += shift;
		memcpy(content + relocations[i], &addend, sizeof(addend));
	}
}

static bool assemble(const struct translator *translator, struct translation *translation,
		     GError **error)
{
	const GByteArray *code = translator->emitter.code;
	uint64_t table_size = translator->file->text_size * sizeof(uint32_t);
	uint64_t shift = (table_size + code->len + PMC_PAGE_SIZE - 1) & -PMC_PAGE_SIZE;
	struct image *image = &translation->image;
	char *content;

	if (code->len >= LARGEST_CODE || shift + translator->file->memory_size > INT32_MAX)
		return reject(error, "%s has too much code and too many constants to be traced",
			      image->name);
	image->file = allocate_array(image->file_size + shift, 1, "the traced image", error);
	if (!image->file)
		return false;
	translation->code = table_size;
	translation->original = shift;
	apply_fixups(translator, shift - table_size);
	content = mempcpy(image->file, translator->file, sizeof(*image->file));
	memcpy(mempcpy(content, translator->places, table_size), code->data, code->len);
	memcpy(content + shift, translator->text, image->file_size - sizeof(*image->file));
	image->file_size += shift;
	shift_image(image->file, shift);
	image->file->entries.enter = table_size + translator->places[translator->enter.start];
	return true;
}

struct translation *translate(const struct image *original, bool arithmetic, GError **error)
{
	const struct pmc_image *file = original->file;
	OWNED(translation) translation = g_new(struct translation, 1);
	g_autoptr(GByteArray) code = g_byte_array_new();
	g_autoptr(GArray) fixups = g_array_new(false, false, sizeof(struct fixup));
	g_autofree uint32_t *places =
		allocate_array(file->text_size, sizeof(*places), "the traced image", error);
	struct translator translator = { file,
					 image_text(original),
					 arithmetic,
					 .emitter = { code, fixups },
					 .sites = g_array_new(false, false, sizeof(struct site)),
					 .places = places };

	*translation = (struct translation){ *original, .sites = translator.sites };
	translation->image.file = nullptr;
	if (!places)
		return nullptr;
	translator.enter = survey_routine(&translator, file->entries.enter);
	translator.probe =
		survey_routine(&translator, file->entries.probes[PMC_TARGET_OPERATION][0]);
	translate_code(&translator, code_size(original));
	return assemble(&translator, translation, error) ? g_steal_pointer(&translation) : nullptr;
}

void translation_free(struct translation *translation)
{
	g_free(translation->image.file);
	g_array_unref(translation->sites);
	g_free(translation);
}
