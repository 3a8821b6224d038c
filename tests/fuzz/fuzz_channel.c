/* The input is a line of a list of feedstocks, a shard, and a line of `check --json`. */
#include "cli/tally.h"
#include "fuzz/fuzz.h"
#include "ops/channel.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct arena arena = { 0 };
	struct slice input = { (const char *)data, size }, path, version;
	struct ledger ledger = { { &arena } };
	struct result result;
	struct shard shard;
	struct error err;

	member_line_parse(&path, &version, input);
	(void)shard_parse(&shard, slice_string(&arena, input));
	if (!result_of_line(&result, &arena, input, &err)) {
		ledger_add(&ledger, &result);
		json_decref(ledger_json(&ledger, true));
	}
	arena_free(&arena);
	return 0;
}
