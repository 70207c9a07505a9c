// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include "user/base/output.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define MAX_LINKS 40 /* Linux's own limit */

static bool same_file(const struct stat *a, const struct stat *b)
{
	return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

static bool is_behind(FILE *stream, const struct stat *file)
{
	struct stat open_file;

	return !fstat(fileno(stream), &open_file) && same_file(&open_file, file);
}

/* Unlike realpath(), this follows a link whose target is yet to be made. */
static char *follow_links(const char *path)
{
	char *current = g_strdup(path);

	for (int depth = 0; depth < MAX_LINKS; depth++) {
		g_autofree char *link = g_file_read_link(current, nullptr);
		g_autofree char *folder = g_path_get_dirname(current);

		if (!link)
			break;
		g_free(current);
		current = g_path_is_absolute(link) ? g_strdup(link)
						   : g_build_filename(folder, link, nullptr);
	}
	return current;
}

static char *temporary_name(const char *target)
{
	g_autofree char *folder = g_path_get_dirname(target);

	return g_strdup_printf("%s/.pmcctl-%08x%08x", folder, g_random_int(), g_random_int());
}

/* A nameless file leaves nothing behind after SIGKILL, but NFS and 9p cannot make one. */
static FILE *open_replacement(struct output *output, const struct stat *existing)
{
	g_autofree char *folder = g_path_get_dirname(output->target);
	int descriptor = open(folder, O_TMPFILE | O_WRONLY | O_CLOEXEC, DEFFILEMODE);

	if (descriptor < 0) {
		output->temporary = temporary_name(output->target);
		descriptor = open(output->temporary, O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC,
				  DEFFILEMODE);
	}
	if (descriptor < 0)
		return nullptr;
	/* Only root may keep another's ownership, and FAT has no modes: neither is a failure. */
	if (existing) {
		(void)!fchown(descriptor, existing->st_uid, existing->st_gid);
		fchmod(descriptor, existing->st_mode & ACCESSPERMS);
	}
	return fdopen(descriptor, "w");
}

static FILE *open_stream(struct output *output)
{
	struct stat file;
	bool exists = !stat(output->path, &file);

	if (!strcmp(output->path, "-") || (exists && is_behind(stdout, &file)))
		return stdout;
	if (!exists && (errno != ENOENT || !*output->path))
		return nullptr;
	if (exists && is_behind(stderr, &file))
		return stderr;
	if (exists && !S_ISREG(file.st_mode))
		return fopen(output->path, "we");
	if (exists && access(output->path, W_OK))
		return nullptr;
	output->target = follow_links(output->path);
	return open_replacement(output, exists ? &file : nullptr);
}

struct output *output_open(const char *path, GError **error)
{
	struct output *output = g_new0(struct output, 1);

	output->path = g_strdup(path);
	output->stream = open_stream(output);
	if (output->stream)
		return output;
	g_set_error(error, PMC_ERROR, ERROR_INPUT, "cannot write '%s': %s", path,
		    g_strerror(errno));
	output_free(output);
	return nullptr;
}

static bool replace_target(struct output *output)
{
	int descriptor = fileno(output->stream);

	if (fdatasync(descriptor))
		return false;
	if (!output->temporary) {
		g_autofree char *nameless = g_strdup_printf("/proc/self/fd/%d", descriptor);

		output->temporary = temporary_name(output->target);
		if (linkat(AT_FDCWD, nameless, AT_FDCWD, output->temporary, AT_SYMLINK_FOLLOW))
			return false;
	}
	if (rename(output->temporary, output->target))
		return false;
	g_clear_pointer(&output->temporary, g_free);
	return true;
}

bool output_commit(struct output *output, GError **error)
{
	if (fflush(output->stream) || ferror(output->stream) ||
	    (output->target && !replace_target(output)))
		return fail(error, "cannot write '%s': %s", output->path, g_strerror(errno));
	return true;
}

void output_free(struct output *output)
{
	if (output->stream && output->stream != stdout && output->stream != stderr)
		fclose(output->stream);
	if (output->temporary)
		unlink(output->temporary);
	g_free(output->temporary);
	g_free(output->target);
	g_free(output->path);
	g_free(output);
}

bool same_regular_file(const char *a, const char *b)
{
	struct stat first, second;

	return !stat(a, &first) && !stat(b, &second) && S_ISREG(first.st_mode) &&
	       same_file(&first, &second);
}

bool output_spares(const char *path, const char *input, GError **error)
{
	if (path && input && same_regular_file(path, input))
		return reject(error, "writing '%s' would destroy '%s'; choose another name", path,
			      input);
	return true;
}

static bool same_place(const char *a, const char *b)
{
	g_autofree char *first = g_canonicalize_filename(a, nullptr);
	g_autofree char *second = g_canonicalize_filename(b, nullptr);

	return same_regular_file(a, b) ||
	       (!strcmp(first, second) && !g_file_test(a, G_FILE_TEST_EXISTS));
}

bool outputs_differ(const char *a, const char *b, GError **error)
{
	return !a || !b || !same_place(a, b) ||
	       reject(error, "two outputs go to '%s'; give each its own name", a);
}
