#include "fuzz/fuzz.h"
#include "net/url.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct arena arena = { 0 };
	struct slice input = { (const char *)data, size };
	const char *url = slice_string(&arena, input);

	(void)url_for_display(&arena, url);
	(void)url_local_path(&arena, url);
	(void)url_origin(&arena, url);
	(void)url_last_name(&arena, url);
	(void)url_decode(&arena, input);
	arena_free(&arena);
	return 0;
}
