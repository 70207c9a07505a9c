// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* A singly linked list, scanned from its oldest member. */
#include "support/point.h"

struct node {
	struct node *next;
	double point[OBJECTIVES];
};

struct list {
	struct node *head;
	size_t size;
};

void *archive_create(unsigned objectives)
{
	(void)objectives;
	return calloc(1, sizeof(struct list));
}

bool archive_insert(void *archive, const double *point)
{
	struct list *list = archive;
	struct node **link = &list->head;
	struct node *node;

	while ((node = *link)) {
		PMC_COUNT(visits, 1);
		switch (compare(node->point, point)) {
		case MEMBER_COVERS:
			return false;
		case CANDIDATE_DOMINATES:
			*link = node->next;
			free(node);
			list->size--;
			break;
		case INCOMPARABLE:
			link = &node->next;
			break;
		}
	}

	node = malloc(sizeof(*node));
	node->next = NULL;
	copy_point(node->point, point);
	*link = node;
	list->size++;
	return true;
}

size_t archive_size(const void *archive)
{
	const struct list *list = archive;

	return list->size;
}

void archive_export(const void *archive, double *points)
{
	const struct list *list = archive;

	for (const struct node *node = list->head; node; node = node->next)
		points = copy_point(points, node->point);
}
