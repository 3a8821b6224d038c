#include "net/checksum.h"

#include <string.h>

int checksums_check_form(const struct checksums *checksums, const char *name, struct error *err)
{
	ARRAY_EACH(const struct checksum, checksum, checksums) {
		size_t digits = strspn(checksum->hex, "0123456789abcdefABCDEF");

		if (checksum->hex[digits] || digits != hash_hex_length(checksum->kind))
			return error_input(
				err,
				"the %s of %s is '%s', not %zu hexadecimal digits; correct "
				"the recipe",
				hash_name(checksum->kind), name, checksum->hex,
				hash_hex_length(checksum->kind));
	}
	return 0;
}

static int add_to_each(void *data, struct slice piece, struct error *err)
{
	struct hash **hashes = data;

	(void)err;
	for (size_t kind = 0; kind < HASH_KIND_COUNT; kind++)
		if (hashes[kind])
			hash_add(hashes[kind], piece);
	return 0;
}

int checksums_measure(struct measures *out, struct arena *arena, const struct stream *file,
		      const struct checksums *kinds, struct error *err)
{
	struct hash *hashes[HASH_KIND_COUNT] = { [HASH_SHA256] = hash_start(arena, HASH_SHA256) };

	ARRAY_EACH(const struct checksum, checksum, kinds)
		if (!hashes[checksum->kind])
			hashes[checksum->kind] = hash_start(arena, checksum->kind);
	if (stream_each_piece(file, add_to_each, hashes, err))
		return -1;
	for (size_t kind = 0; kind < HASH_KIND_COUNT; kind++)
		out->hex[kind] = hashes[kind] ? hash_finish(hashes[kind]) : NULL;
	return 0;
}

struct checksums checksums_as_measured(struct arena *arena, const struct checksums *checksums,
				       const struct measures *measures)
{
	struct checksums measured = { 0 };

	ARRAY_EACH(const struct checksum, checksum, checksums)
		ARRAY_PUSH(arena, &measured,
			   (struct checksum){ checksum->kind, measures->hex[checksum->kind],
					      checksum->place });
	return measured;
}

int checksums_compare(const struct checksums *expected, const struct measures *found,
		      const char *name, const char *prefix, struct error *err)
{
	ARRAY_EACH(const struct checksum, checksum, expected)
		if (!slice_is_caseless(slice_of(checksum->hex), found->hex[checksum->kind]))
			return error_set(
				err, STATUS_CHECKSUM,
				"%s has the %s%s %s, but the recipe expects %s; find out why "
				"they differ before you change the recipe",
				name, prefix, hash_name(checksum->kind), found->hex[checksum->kind],
				checksum->hex);
	return 0;
}
