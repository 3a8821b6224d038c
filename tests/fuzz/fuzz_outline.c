#include <stdlib.h>

#include "fuzz/fuzz.h"
#include "ops/diagnose/outline.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct arena arena = { 0 };
	struct code_outline outline =
		outline_of(&arena, (struct slice){ (const char *)data, size });

	for (size_t number = 1; number <= outline.count; number++) {
		const struct code_line *line = outline_line(&outline, number);

		if (line->statement > number || line->function > number ||
		    code_included(line->code).len > line->code.len)
			abort();
	}
	arena_free(&arena);
	return 0;
}
