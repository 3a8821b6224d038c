/* Checksums, in lower-case hexadecimal. */
#ifndef BASE_HASH_H
#define BASE_HASH_H

#include "base/slice.h"

enum hash_kind {
	HASH_MD5,
	HASH_SHA1,
	HASH_SHA224,
	HASH_SHA256,
	HASH_SHA384,
	HASH_SHA512,
	HASH_KIND_COUNT,
};

struct hash;

/* The name that recipes use, such as "sha256". */
const char *hash_name(enum hash_kind kind);
size_t hash_hex_length(enum hash_kind kind);

/* Does ahead, on any thread, the slow part of the first hash_start. That reports any failure. */
void hash_set_up(void);

/* A running checksum. It and its result belong to `arena`; nothing is added after the finish. */
struct hash *hash_start(struct arena *arena, enum hash_kind kind) NEVER_NULL;
void hash_add(struct hash *hash, struct slice bytes);
char *hash_finish(struct hash *hash) NEVER_NULL;

char *hash_of(struct arena *arena, enum hash_kind kind, struct slice bytes) NEVER_NULL;

#endif
