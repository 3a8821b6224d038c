/* What every operation is given: memory, the cache, and a way to reach the user while it works. */
#ifndef BASE_CONTEXT_H
#define BASE_CONTEXT_H

#include "base/slice.h"

/* Any member may be NULL, and may be called from any thread. */
struct observer {
	/* One line that cannot wait for the report, such as a retry or a wait for a lock. */
	void (*notice)(const char *message);
	/* A transfer; `total` is 0 while unknown. A NULL label says that it has ended. */
	void (*progress)(const char *label, uint64_t done, uint64_t total);
	/* What a script has just printed. */
	void (*output)(struct slice bytes);
};

struct context {
	struct arena *arena; /* owns the results */
	const char *cache;   /* a folder that may not exist yet */
	bool offline;
	struct observer observer;
};

void context_notice(const struct context *context, const char *format, ...) PRINTF_LIKE(2, 3);
void context_progress(const struct context *context, const char *label, uint64_t done,
		      uint64_t total);

#endif
