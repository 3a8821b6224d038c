#include "ops/diagnose/revision.h"

#include "base/buffer.h"
#include "git/text.h"
#include "ops/diagnose/words.h"

enum {
	ADJACENT_LINES = 3, /* a diff's context */
	NEARBY_LINES = 20,
	OVERLOAD_LINES = 100,
	SHORTEST_TRACEABLE = 12, /* a shorter line, such as "return 0;", is found anywhere */
};

static struct slice code_at(const struct code_outline *outline, size_t line)
{
	return outline_line(outline, line)->code;
}

/* The code of some lines, without white space and the backslashes that join them. */
static struct slice squeeze(struct arena *arena, const struct code_outline *outline, size_t start,
			    size_t count)
{
	struct buffer squeezed = { arena };

	for (size_t line = start; line < start + count; line++) {
		struct slice code = code_at(outline, line);

		slice_eat_end(&code, "\\");
		for (struct slice word; slice_next_word(&word, &code);)
			buffer_add(&squeezed, word);
	}
	return buffer_slice(&squeezed);
}

static size_t count_code(const struct code_outline *outline, size_t start, size_t count)
{
	size_t found = 0;

	for (size_t line = start; line < start + count; line++)
		found += code_at(outline, line).len > 0;
	return found;
}

int revision_between(struct revision *out, struct arena *arena, const struct version *before,
		     const struct version *after, struct error *err)
{
	struct hunks hunks = { 0 };

	*out = (struct revision){ &before->outline, &after->outline };
	if (diff_hunks(&hunks, arena, before->text, after->text, 0, err))
		return -1;
	ARRAY_EACH(const struct hunk, hunk, &hunks) {
		struct changed_run run = { .old_start = hunk->old_start + 1,
					   .new_start = hunk->new_start + 1 };

		ARRAY_EACH(const struct hunk_line, line, &hunk->lines) {
			run.old_count += line->role != LINE_ADDED;
			run.new_count += line->role != LINE_REMOVED;
		}
		run.is_cosmetic =
			slice_equal(squeeze(arena, out->before, run.old_start, run.old_count),
				    squeeze(arena, out->after, run.new_start, run.new_count));
		if (!run.is_cosmetic)
			out->size += MAX(count_code(out->before, run.old_start, run.old_count), 1);
		ARRAY_PUSH(arena, out, run);
	}
	return 0;
}

/* The share of the identifiers of each that the other has, from 0 to 1. */
static double likeness(struct slice a, struct slice b)
{
	size_t all = 0, shared = 0;
	struct slice word;

	for (struct slice rest = a; next_identifier(&word, &rest); all++)
		shared += has_identifier(b, word);
	for (struct slice rest = b; next_identifier(&word, &rest); all++)
		shared += has_identifier(a, word);
	return all ? (double)shared / (double)all : 0;
}

static size_t most_like(const struct revision *revision, const struct changed_run *run,
			struct slice code)
{
	double best = run->is_cosmetic ? 0 : 0.5;
	size_t found = 0;

	for (size_t line = run->new_start; line < run->new_start + run->new_count; line++) {
		double like = likeness(code, code_at(revision->after, line));

		if (like > best) {
			best = like;
			found = line;
		}
	}
	return found;
}

static size_t find_added(const struct revision *revision, const struct changed_run *run,
			 struct slice code)
{
	for (size_t line = run->new_start; line < run->new_start + run->new_count; line++)
		if (slice_equal(code_at(revision->after, line), code))
			return line;
	return 0;
}

/* For a line that `own` replaces. */
static struct fate trace(const struct revision *revision, const struct changed_run *own,
			 size_t line)
{
	struct slice code = code_at(revision->before, line);
	size_t moved = find_added(revision, own, code);

	ARRAY_EACH(const struct changed_run, run, revision)
		if (!moved && code.len >= SHORTEST_TRACEABLE)
			moved = find_added(revision, run, code);
	if (moved)
		return (struct fate){ REACH_NONE, moved };
	return (struct fate){ own->is_cosmetic ? REACH_NONE : REACH_LINE,
			      most_like(revision, own, code) };
}

/* Whether the code assigns to a name that `user` has. */
static bool assigns_for(struct slice code, struct slice user)
{
	for (struct slice name; next_identifier(&name, &code);) {
		struct slice rest = slice_trim_start(code);

		if (slice_eat(&rest, "=") && !slice_starts(rest, "=") && has_identifier(user, name))
			return true;
	}
	return false;
}

/* For another line of the same function. */
static enum reach reach_in_function(const struct code_line *changed, const struct code_line *target,
				    bool is_earlier)
{
	if (changed->statement == target->function)
		return REACH_SIGNATURE;
	return is_earlier && assigns_for(changed->code, target->code) ? REACH_OPERAND
								      : REACH_FUNCTION;
}

/* How near the code among some lines of a version comes to another line of it. */
static enum reach reach_of_lines(const struct code_outline *outline, size_t start, size_t count,
				 size_t line)
{
	const struct code_line *target = outline_line(outline, line);
	enum reach reach = REACH_NONE;

	for (size_t each = start; line && each < start + count; each++) {
		const struct code_line *changed = outline_line(outline, each);
		size_t distance = each > line ? each - line : line - each;

		if (!changed->code.len)
			continue;
		if (changed->statement == target->statement && distance <= NEARBY_LINES)
			return REACH_STATEMENT;
		if (target->function && changed->function == target->function)
			reach = MAX(reach, reach_in_function(changed, target, each < line));
		if (distance <= NEARBY_LINES)
			reach = MAX(reach,
				    distance <= ADJACENT_LINES ? REACH_ADJACENT : REACH_NEARBY);
	}
	return reach;
}

static size_t count_overloads(const struct code_outline *outline, struct slice name)
{
	size_t count = 0;

	ARRAY_EACH(const struct code_line, line, outline)
		count += slice_equal(line->defines, name);
	return count;
}

/* Overloads are written together; a namesake far away is another class's. */
static bool gains_overload(const struct revision *revision, size_t line)
{
	size_t function = outline_line(revision->after, line)->function;
	struct slice name = outline_line(revision->after, function)->defines;

	ARRAY_EACH(const struct changed_run, run, revision)
		for (size_t added = run->new_start;
		     name.len && added < run->new_start + run->new_count; added++)
			if (added != function &&
			    MAX(added, function) - MIN(added, function) <= OVERLOAD_LINES &&
			    slice_equal(outline_line(revision->after, added)->defines, name))
				return count_overloads(revision->after, name) >
				       count_overloads(revision->before, name);
	return false;
}

struct fate revision_fate(const struct revision *revision, size_t line)
{
	struct fate fate = { REACH_NONE, line };

	if (!line)
		return fate;
	ARRAY_EACH(const struct changed_run, run, revision) {
		if (line >= run->old_start + run->old_count)
			fate.line = line - (run->old_start + run->old_count) + run->new_start +
				    run->new_count;
		else if (line >= run->old_start)
			fate = trace(revision, run, line);
	}
	const struct code_line *old = outline_line(revision->before, line);
	const struct code_line *new = outline_line(revision->after, fate.line);

	if (fate.reach == REACH_NONE && fate.line && old->guard != new->guard)
		fate.reach = old->conditions == new->conditions ? REACH_CONDITION : REACH_GUARD;
	if (fate.reach == REACH_NONE && gains_overload(revision, fate.line))
		fate.reach = REACH_OVERLOAD;
	ARRAY_EACH(const struct changed_run, run, revision) {
		if (run->is_cosmetic)
			continue;
		enum reach removed =
			reach_of_lines(revision->before, run->old_start, run->old_count, line);
		enum reach added =
			reach_of_lines(revision->after, run->new_start, run->new_count, fate.line);

		fate.reach = MAX(fate.reach, MAX(removed, added));
	}
	/* An error at a closing brace, such as a missing return, is about all that it closes. */
	if (slice_is(old->code, "}") && fate.reach == REACH_FUNCTION)
		fate.reach = REACH_STATEMENT;
	return fate;
}

static size_t count_mentions(const struct code_outline *outline, size_t start, size_t count,
			     struct slice identifier)
{
	size_t found = 0;

	for (size_t line = start; line < start + count; line++)
		found += has_identifier(code_at(outline, line), identifier);
	return found;
}

struct mentions revision_mentions(const struct revision *revision, struct slice identifier)
{
	struct mentions mentions = { 0 };

	ARRAY_EACH(const struct changed_run, run, revision) {
		if (run->is_cosmetic)
			continue;
		mentions.removed += count_mentions(revision->before, run->old_start, run->old_count,
						   identifier);
		mentions.added +=
			count_mentions(revision->after, run->new_start, run->new_count, identifier);
	}
	return mentions;
}

static bool includes(const struct code_outline *outline, struct slice header, uint64_t guard)
{
	ARRAY_EACH(const struct code_line, line, outline)
		if ((!line->guard || line->guard == guard) &&
		    slice_equal(code_included(line->code), header))
			return true;
	return false;
}

struct slices revision_new_includes(const struct revision *revision, struct arena *arena)
{
	struct slices headers = { 0 };

	ARRAY_EACH(const struct code_line, line, revision->after) {
		struct slice header = code_included(line->code);

		if (header.len && !includes(revision->before, header, line->guard))
			ARRAY_PUSH(arena, &headers, header);
	}
	return headers;
}
