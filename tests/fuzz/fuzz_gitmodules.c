#include "fuzz/fuzz.h"
#include "git/gitmodules.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct arena arena = { 0 };
	struct slice input = { (const char *)data, size };
	struct submodules submodules = gitmodules_parse(&arena, input);

	ARRAY_EACH(const struct submodule, submodule, &submodules)
		if (submodule->path && submodule->url)
			(void)submodule_location(&arena, submodule->path, submodule->url);
	arena_free(&arena);
	return 0;
}
