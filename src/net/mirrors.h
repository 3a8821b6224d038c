/* Fills one file from the first of several URLs that gives the right bytes. */
#ifndef NET_MIRRORS_H
#define NET_MIRRORS_H

#include "net/download.h"

#define DOWNLOAD_SIZE_LIMIT ((uint64_t)32 * 1024 * MIB)

struct mirror_result {
	struct download download;
	bool is_local; /* a file on this machine served, and `partial` was not used */
};

/*
 * Tries each mirror, then again those whose failure may pass. Remote ones write to `partial`, and
 * go on from what it holds if a checksum can judge the result. With no `partial` they are left out.
 */
int mirrors_fetch(struct mirror_result *out, const struct context *context,
		  const struct download_request *request, struct stream *partial,
		  struct error *err);

#endif
