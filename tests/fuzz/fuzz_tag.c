/* Names of tags, one a line. */
#include <stdlib.h>

#include "fuzz/fuzz.h"
#include "git/release.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct slice tag, rest = { (const char *)data, size };
	struct arena arena = { 0 };
	struct strings tags = { 0 };

	while (slice_next_field(&tag, &rest, '\n'))
		ARRAY_PUSH(&arena, &tags, slice_string(&arena, tag));
	for (size_t i = 1; i < tags.count; i++)
		if (version_order(tags.items[0], tags.items[i]) !=
		    -version_order(tags.items[i], tags.items[0]))
			abort();
	(void)tags_final_releases(&arena, &tags);
	(void)tags_find_version(&arena, &tags, "1.2", "demo");
	arena_free(&arena);
	return 0;
}
