#include "patch/agreement.h"

#include "base/buffer.h"
#include "base/map.h"
#include "patch/match.h"

enum {
	RUN_LENGTH = 4,
	LONGEST_STRING = 200
};

enum column {
	IN_ADDED,
	IN_REMOVED,
	IN_BASE,
	IN_FILE,
	COLUMN_COUNT
};

struct tally {
	uint64_t piece;
	size_t counts[COLUMN_COUNT];
};

struct counter {
	struct map tallies;
	enum grain grain;
};

/* A word, one mark of punctuation, or a string with a run of spaces in it. */
static bool next_token(struct slice *token, struct slice *rest)
{
	size_t length = 1;

	*rest = slice_trim_start(*rest);
	/* Spaces in a string are no layout. */
	if (slice_starts(*rest, "\"")) {
		struct slice line = slice_take(slice_skip(*rest, 1), LONGEST_STRING);
		size_t close = slice_find_byte(slice_take(line, slice_find_byte(line, '\n')), '"');

		if (close != SLICE_NOT_FOUND && slice_contains(slice_take(line, close), "  "))
			length = close + 2;
	}
	while (length < rest->len && is_word_byte(*rest->ptr) && is_word_byte(rest->ptr[length]))
		length++;
	*token = slice_take(*rest, length);
	*rest = slice_skip(*rest, length);
	return token->len > 0;
}

static uint64_t hash_numbers(const uint64_t *numbers, size_t count)
{
	return slice_hash((struct slice){ (const char *)numbers, count * sizeof(*numbers) });
}

/* Only the change's own pieces are tallied; the base and the file add to those. */
static void count_piece(struct counter *counter, uint64_t piece, enum column column)
{
	struct map_entry *entry =
		map_find(&counter->tallies, (struct slice){ (const char *)&piece, sizeof(piece) });

	if (!entry && column > IN_REMOVED)
		return;
	if (!entry) {
		struct tally *tally = ARENA_NEW(counter->tallies.arena, struct tally);

		tally->piece = piece;
		entry = map_insert(&counter->tallies,
				   (struct slice){ (const char *)&tally->piece, sizeof(piece) });
		entry->value = tally;
	}
	((struct tally *)entry->value)->counts[column]++;
}

static void count_line(struct counter *counter, struct slice line, enum column column)
{
	uint64_t state[2] = { 0 };

	if (!line_has_words(line))
		return;
	for (struct slice token; next_token(&token, &line); state[0] = hash_numbers(state, 2))
		state[1] = slice_hash(token);
	count_piece(counter, state[0], column);
}

/* Gives the number of tokens. */
static size_t count_runs(struct counter *counter, struct slice text, enum column column)
{
	uint64_t window[RUN_LENGTH] = { 0 };
	size_t seen = 0, since_word = RUN_LENGTH;

	for (struct slice token; next_token(&token, &text);) {
		for (size_t i = 1; i < RUN_LENGTH; i++)
			window[i - 1] = window[i];
		window[RUN_LENGTH - 1] = slice_hash(token);
		since_word = line_has_words(token) ? 0 : since_word + 1;
		if (++seen >= RUN_LENGTH && since_word < RUN_LENGTH)
			count_piece(counter, hash_numbers(window, RUN_LENGTH), column);
	}
	return seen;
}

static void count_text(struct counter *counter, struct slice text, enum column column)
{
	if (counter->grain == GRAIN_WORDS) {
		for (struct slice token; next_token(&token, &text);)
			if (line_has_words(token))
				count_piece(counter, slice_hash(token), column);
		return;
	}
	/* A changed block too short for a run must still count for something: its lines do. */
	if (counter->grain == GRAIN_TOKENS && count_runs(counter, text, column) >= RUN_LENGTH &&
	    column <= IN_REMOVED)
		return;
	for (struct slice line; slice_next_line(&line, &text);)
		count_line(counter, line, column);
}

/* Counts each block of lines of one role; as a stand-in for the base, the context too. */
static void count_hunks(struct counter *counter, const struct hunks *hunks, enum line_role role,
			enum column column)
{
	struct buffer block = { counter->tallies.arena };

	ARRAY_EACH(const struct hunk, hunk, hunks) {
		ARRAY_EACH(const struct hunk_line, line, &hunk->lines) {
			if (line->role == role ||
			    (line->role == LINE_CONTEXT && column == IN_BASE)) {
				buffer_add(&block, line->text);
			} else if (line->role == LINE_CONTEXT) {
				count_text(counter, buffer_slice(&block), column);
				block.len = 0;
			}
		}
		count_text(counter, buffer_slice(&block), column);
		block.len = 0;
	}
}

static size_t excess(size_t a, size_t b)
{
	return a > b ? a - b : 0;
}

void agreement_measure(struct agreement *total, const struct hunks *hunks, const struct slice *base,
		       struct slice file, enum grain grain)
{
	struct arena scratch = { 0 };
	struct counter counter = { { &scratch }, grain };

	count_hunks(&counter, hunks, LINE_ADDED, IN_ADDED);
	count_hunks(&counter, hunks, LINE_REMOVED, IN_REMOVED);
	if (base)
		count_text(&counter, *base, IN_BASE);
	else
		count_hunks(&counter, hunks, LINE_REMOVED, IN_BASE);
	count_text(&counter, file, IN_FILE);
	ARRAY_EACH(const struct map_entry, entry, &counter.tallies) {
		const size_t *counts = ((const struct tally *)entry->value)->counts;
		size_t added = excess(counts[IN_ADDED], counts[IN_REMOVED]);
		size_t removed = excess(counts[IN_REMOVED], counts[IN_ADDED]);
		size_t added_in = MIN(added, excess(counts[IN_FILE], counts[IN_BASE]));

		total->added += added;
		total->added_in += added_in;
		total->removed += removed;
		total->removed_out += MIN(removed, excess(counts[IN_BASE], counts[IN_FILE]));
		total->novel += counts[IN_BASE] ? 0 : added;
		total->novel_in += counts[IN_BASE] ? 0 : added_in;
	}
	arena_free(&scratch);
}

/* Each token between two spaces, so that one text is found in another only as whole tokens. */
static void add_tokens(struct buffer *out, struct slice text)
{
	if (!out->len)
		buffer_add_byte(out, ' ');
	for (struct slice token; next_token(&token, &text);) {
		buffer_add(out, token);
		buffer_add_byte(out, ' ');
	}
}

static struct slice tokens_of(struct arena *arena, struct run run)
{
	struct buffer tokens = { arena };

	for (size_t i = 0; i < run.count; i++)
		add_tokens(&tokens, run.lines[i]);
	return buffer_slice(&tokens);
}

static size_t occurrences(struct slice text, struct slice needle)
{
	size_t count = 0;

	for (size_t at; needle.len > 1 && (at = slice_find(text, needle)) != SLICE_NOT_FOUND;
	     count++)
		text = slice_skip(text, at + needle.len - 1);
	return count;
}

/* The core, out to the nearest line with words on each side; nothing if a side has none. */
static struct run framed_core(const struct side *side)
{
	size_t first = side->lead, end = side->run.count - side->trail;

	while (first > 0 && !line_has_words(side->run.lines[first - 1]))
		first--;
	while (end < side->run.count && !line_has_words(side->run.lines[end]))
		end++;
	if (!first || end == side->run.count)
		return (struct run){ 0 };
	return (struct run){ side->run.lines + first - 1, end - first + 2 };
}

static bool has_traded(struct arena *arena, struct run old, struct run new, struct slice base,
		       struct slice file)
{
	struct slice lost = tokens_of(arena, old), gained = tokens_of(arena, new);

	if (occurrences(file, gained) <= occurrences(base, gained))
		return false;
	/* The old text may be a part of the new, and so be found again. */
	return !run_count_worded(old) ||
	       occurrences(file, lost) < occurrences(base, lost) + occurrences(gained, lost);
}

bool hunk_is_in_reflowed(const struct hunk *hunk, struct slice base, struct slice file)
{
	struct arena scratch = { 0 };
	struct side old = side_of(&scratch, hunk, LINE_REMOVED),
		    new = side_of(&scratch, hunk, LINE_ADDED);

	base = tokens_of(&scratch, (struct run){ &base, 1 });
	file = tokens_of(&scratch, (struct run){ &file, 1 });
	bool is_in = has_traded(&scratch, framed_core(&old), framed_core(&new), base, file) ||
		     (run_count_worded(side_core(&new)) >= TELLING_LINES &&
		      has_traded(&scratch, side_core(&old), side_core(&new), base, file));

	arena_free(&scratch);
	return is_in;
}

unsigned texts_similarity(struct slice a, struct slice b)
{
	struct arena scratch = { 0 };
	struct counter counter = { { &scratch }, GRAIN_LINES };
	size_t shared = 0, all = 0;

	count_text(&counter, a, IN_ADDED);
	count_text(&counter, b, IN_REMOVED);
	ARRAY_EACH(const struct map_entry, entry, &counter.tallies) {
		const size_t *counts = ((const struct tally *)entry->value)->counts;

		shared += 2 * MIN(counts[IN_ADDED], counts[IN_REMOVED]);
		all += counts[IN_ADDED] + counts[IN_REMOVED];
	}
	arena_free(&scratch);
	return all ? (unsigned)(100 * shared / all) : 0;
}
