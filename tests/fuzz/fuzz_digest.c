#include <stdlib.h>

#include "archive/digest.h"
#include "fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct arena arena = { 0 };
	struct slice input = { (const char *)data, size };
	struct catalogue first = { { &arena } }, second = { { &arena } };

	if (digest_decode_records(&first, input) &&
	    (!digest_decode(&second, digest_encode(&arena, &first, "00"), "00") ||
	     second.entries.count != first.entries.count))
		abort();
	(void)catalogue_lone_folder(&first);
	arena_free(&arena);
	return 0;
}
