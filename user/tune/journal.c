// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* The file is a series of entries, each followed by a config's levels and its failure's text. */
#include "user/tune/journal.h"

#include "user/image/cache.h"

#include <errno.h>
#include <sys/file.h>
#include <unistd.h>

#define LONGEST_FAILURE 4096

struct journal {
	char *path;
	FILE *file;
};

struct entry {
	uint32_t finishes; /* the run ended here, and nothing else in the entry counts */
	uint32_t failure_size;
	double values[MAX_GOALS], seconds, joules;
};

static void digest_text(GChecksum *digest, const char *text)
{
	g_checksum_update(digest, (const guchar *)text, strlen(text) + 1);
}

static char *journal_path(const struct tunable *subject)
{
	g_autoptr(GChecksum) digest = g_checksum_new(G_CHECKSUM_SHA256);
	g_autofree char *name = nullptr;

	digest_text(digest, PMCBENCH_VERSION);
	digest_text(digest, g_get_host_name());
	digest_text(digest, subject->fingerprint);
	g_checksum_update(digest, (guchar *)subject->rig->cores->data,
			  subject->rig->cores->len * sizeof(struct core));
	for (size_t i = 0; i < subject->goals.count; i++)
		digest_text(digest, subject->goals.each[i].name);
	for (size_t i = 0; i < subject->space->knobs->len; i++) {
		const struct knob *knob = space_knob(subject->space, i);

		digest_text(digest, knob->name);
		for (size_t index = 0; index < knob->levels->len; index++) {
			const struct level *level = knob_level(knob, index);

			g_checksum_update(digest, (guchar *)&level->number, sizeof(level->number));
			digest_text(digest, level->text ? level->text : "");
		}
	}
	name = g_strconcat("tune/", g_checksum_get_string(digest), nullptr);
	return cache_path(name);
}

static bool read_entry(FILE *file, const struct space *space, struct entry *entry,
		       struct config *config, char *failure)
{
	if (fread(entry, sizeof(*entry), 1, file) != 1 || entry->failure_size > LONGEST_FAILURE)
		return false;
	if (entry->finishes)
		return true;
	if (fread(config->level, sizeof(*config->level), config->count, file) != config->count ||
	    fread(failure, 1, entry->failure_size, file) != entry->failure_size)
		return false;
	failure[entry->failure_size] = '\0';
	for (size_t i = 0; i < config->count; i++)
		if (config->level[i] >= space_levels(space, i))
			return false;
	return entry->seconds > 0; /* a power cut may leave zeros */
}

/* Gives where the last whole reading ends. */
static long replay(FILE *file, struct history *history, bool *finished)
{
	const struct space *space = history->subject->space;
	g_autofree struct config *config = config_new(space->knobs->len);
	char failure[LONGEST_FAILURE + 1];
	struct entry entry;
	long end = 0;

	fseek(file, 0, SEEK_SET);
	while (read_entry(file, space, &entry, config, failure) && !entry.finishes) {
		struct reading reading = {
			.failure = entry.failure_size ? g_intern_string(failure) : nullptr,
			.seconds = entry.seconds,
			.joules = entry.joules,
		};

		memcpy(reading.values, entry.values, sizeof(reading.values));
		history_add(history, config, &reading);
		end = ftell(file);
	}
	*finished = !feof(file) && entry.finishes;
	return end;
}

static bool refuse(const struct journal *journal, GError **error)
{
	return fail(error, "cannot keep the readings in %s: %s; set PMCCTL_CACHE to another folder",
		    journal->path, g_strerror(errno));
}

static bool attach(struct journal *journal, struct history *history, enum resume resume,
		   GError **error)
{
	g_autofree char *folder = g_path_get_dirname(journal->path);
	bool finished;
	long end;

	g_mkdir_with_parents(folder, S_IRWXU);
	journal->file = fopen(journal->path, "a+e");
	if (!journal->file)
		return refuse(journal, error);
	if (flock(fileno(journal->file), LOCK_EX | LOCK_NB) && errno == EWOULDBLOCK)
		return fail(
			error,
			"another pmcctl is tuning the same problem; wait until it has finished");
	end = replay(journal->file, history, &finished);
	if (resume == RESUME_NEVER || (finished && resume != RESUME_ALWAYS)) {
		g_hash_table_remove_all(history->evaluations);
		end = 0;
	}
	return (!fseek(journal->file, end, SEEK_SET) && !ftruncate(fileno(journal->file), end)) ||
	       refuse(journal, error);
}

struct journal *journal_open(struct history *history, enum resume resume, struct observer *observer,
			     GError **error)
{
	OWNED(journal) journal = g_new0(struct journal, 1);

	journal->path = journal_path(history->subject);
	if (!attach(journal, history, resume, error))
		return nullptr;
	if (g_hash_table_size(history->evaluations))
		observer_notice(
			observer,
			"Resuming with %u settings measured earlier; --resume never starts afresh",
			g_hash_table_size(history->evaluations));
	return g_steal_pointer(&journal);
}

void journal_free(struct journal *journal)
{
	if (journal->file)
		fclose(journal->file);
	g_free(journal->path);
	g_free(journal);
}

static bool flush(struct journal *journal, GError **error)
{
	return (!fflush(journal->file) && !ferror(journal->file)) || refuse(journal, error);
}

bool journal_append(struct journal *journal, const struct config *config,
		    const struct reading *reading, GError **error)
{
	const char *failure = reading->failure ? reading->failure : "";
	struct entry entry = { .failure_size = strnlen(failure, LONGEST_FAILURE),
			       .seconds = reading->seconds,
			       .joules = reading->joules };

	memcpy(entry.values, reading->values, sizeof(entry.values));
	fwrite(&entry, sizeof(entry), 1, journal->file);
	fwrite(config->level, sizeof(*config->level), config->count, journal->file);
	fwrite(failure, 1, entry.failure_size, journal->file);
	return flush(journal, error);
}

bool journal_finish(struct journal *journal, GError **error)
{
	fwrite(&(struct entry){ .finishes = true }, sizeof(struct entry), 1, journal->file);
	return flush(journal, error);
}
