// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include "user/lib/region/thread.h"

#include <errno.h>
#include <fcntl.h>
#include <link.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#define THREAD_NAME_SIZE 16
#define COMPLAINT_SIZE 512
#define FNV_PRIME 0x100000001b3

/* The marks take no handle, so this much must be global. */
INITIAL_EXEC thread_local struct marked_thread *pmc_marked_thread;
INITIAL_EXEC thread_local bool pmc_unwatched;
INITIAL_EXEC static thread_local uint64_t begun_before_fork;
static pthread_once_t once = PTHREAD_ONCE_INIT;
static pthread_key_t exit_key;
static struct ledger *ledger;
static uintptr_t constants_start, constants_size;

static void detach(void *data)
{
	struct marked_thread *thread = data;

	for (unsigned int i = 0; i < thread->gauge_count; i++)
		pmc_gauge_close(&thread->gauges[i]);
	free(thread);
	pmc_marked_thread = nullptr;
}

/* The entries and the counters are the parent's, so a child starts afresh. */
static void after_fork(void)
{
	struct marked_thread *thread = pmc_marked_thread;

	if (!thread)
		return;
	begun_before_fork += thread->innermost->depth + thread->unrecorded;
	pthread_setspecific(exit_key, nullptr);
	pmc_marked_thread = nullptr;
}

bool pmc_thread_end_inherited(void)
{
	if (!begun_before_fork)
		return false;
	begun_before_fork--;
	return true;
}

static const char *map_ledger(const char *path)
{
	int file = open(path, O_RDWR | O_CLOEXEC);
	struct ledger *mapping;
	uint64_t magic;

	if (file < 0)
		return strerror(errno);
	if (read(file, &magic, sizeof(magic)) != sizeof(magic) || magic != LEDGER_MAGIC) {
		close(file);
		return "that pmcctl is of another version";
	}
	mapping = mmap(nullptr, LEDGER_SIZE, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
	close(file);
	if (mapping == MAP_FAILED || pthread_key_create(&exit_key, detach) ||
	    pthread_atfork(nullptr, nullptr, after_fork))
		return "too little memory";
	ledger = mapping;
	return nullptr;
}

/* The read-only start of the executable, where its string literals lie. Libraries can go away. */
static int find_constants(struct dl_phdr_info *program, size_t size [[maybe_unused]],
			  void *data [[maybe_unused]])
{
	for (size_t i = 0; i < program->dlpi_phnum; i++) {
		const Elf64_Phdr *segment = &program->dlpi_phdr[i];
		uintptr_t start = program->dlpi_addr + segment->p_vaddr;

		if (segment->p_type != PT_LOAD)
			continue;
		if (segment->p_flags & PF_W)
			break;
		if (!constants_start)
			constants_start = start;
		constants_size = start + segment->p_memsz - constants_start;
	}
	return true;
}

static void open_ledger(void)
{
	int program_errno = errno;
	const char *path = secure_getenv(LEDGER_VARIABLE);
	const char *obstacle = path ? map_ledger(path) : nullptr;

	/* There is no other way to reach the user. */
	if (obstacle)
		fprintf(stderr, "pmcbench: regions are not counted: cannot reach pmcctl stat: %s\n",
			obstacle);
	if (ledger)
		dl_iterate_phdr(find_constants, nullptr);
	errno = program_errno;
}

static struct ledger_entry *add_entry(enum entry_kind kind, const char *name,
				      struct ledger_entry *outer)
{
	size_t length = strlen(name);
	size_t size = (sizeof(struct ledger_entry) + length + ENTRY_ALIGNMENT) & -ENTRY_ALIGNMENT;
	uint64_t offset = atomic_fetch_add(&ledger->used, size);
	struct ledger_entry *entry;

	if (offset + size > LEDGER_SIZE)
		return nullptr;
	entry = (struct ledger_entry *)((char *)ledger + offset);
	*entry = (struct ledger_entry){
		.parent = outer ? (char *)outer - (char *)ledger : 0,
		.kind = kind,
		.thread_id = outer ? outer->thread_id : syscall(SYS_gettid),
		.outer = outer,
		.guess = &entry->first_inner,
		.depth = outer ? outer->depth + 1 : 0,
	};
	memcpy(entry->name, name, length + 1);
	while (!atomic_compare_exchange_weak(&ledger->last, &entry->previous, offset))
		continue;
	return entry;
}

static struct marked_thread *new_thread(void)
{
	char name[THREAD_NAME_SIZE] = "";
	struct marked_thread *thread = calloc(1, sizeof(*thread));

	prctl(PR_GET_NAME, name);
	if (thread)
		thread->innermost = thread->root = add_entry(ENTRY_THREAD, name, nullptr);
	if (!thread || !thread->root) {
		free(thread);
		return nullptr;
	}
	thread->gauge_count = ledger->event_count;
	for (size_t i = 0; i < thread->gauge_count; i++) {
		pmc_gauge_open(&thread->gauges[i], &ledger->events[i], &thread->root->errors[i]);
		if (thread->gauges[i].method != GAUGE_RING)
			thread->first_ring = i + 1;
	}
	pthread_setspecific(exit_key, thread);
	return thread;
}

struct marked_thread *pmc_thread_attach(void)
{
	int program_errno;

	pthread_once(&once, open_ledger);
	pmc_unwatched = !ledger;
	if (!ledger)
		return nullptr;
	program_errno = errno;
	pmc_marked_thread = new_thread();
	errno = program_errno;
	return pmc_marked_thread;
}

static struct ledger_entry **find_bucket(struct marked_thread *thread, const char *name)
{
	uint64_t hash = (uintptr_t)thread->innermost / ENTRY_ALIGNMENT;

	for (; *name; name++)
		hash = (hash ^ (unsigned char)*name) * FNV_PRIME;
	return &thread->buckets[hash % BUCKETS];
}

struct ledger_entry *pmc_thread_find(struct marked_thread *thread, const char *name)
{
	struct ledger_entry **bucket = find_bucket(thread, name), *region;

	for (region = *bucket; region; region = region->next_in_bucket)
		if (region->outer == thread->innermost && !strcmp(region->name, name))
			return region;
	if (thread->innermost->depth == LEDGER_DEPTH) {
		pmc_thread_complain(thread, "region '%s' is not counted: it lies more than %d deep",
				    name, LEDGER_DEPTH);
		return nullptr;
	}
	region = add_entry(ENTRY_REGION, name, thread->innermost);
	if (region) {
		region->literal =
			(uintptr_t)name - constants_start < constants_size ? name : nullptr;
		region->next_in_bucket = *bucket;
		*bucket = region;
	}
	return region;
}

void pmc_thread_complain(struct marked_thread *thread, const char *format, ...)
{
	char text[COMPLAINT_SIZE];
	const struct ledger_entry *complaint;
	va_list arguments;

	if (thread->complaint_count == MOST_COMPLAINTS)
		return;
	va_start(arguments, format);
	vsnprintf(text, sizeof(text), format, arguments);
	va_end(arguments);
	for (size_t i = 0; i < thread->complaint_count; i++)
		if (!strcmp(thread->complaints[i]->name, text))
			return;
	complaint = add_entry(ENTRY_COMPLAINT, text, thread->root);
	if (complaint)
		thread->complaints[thread->complaint_count++] = complaint;
}
