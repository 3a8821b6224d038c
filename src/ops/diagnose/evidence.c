#include "ops/diagnose/evidence.h"

#include <math.h>

#include "base/buffer.h"

/*
 * A small change to the failing line convinces by itself; any other signal needs a second one.
 * Within that rule the weights are round numbers, in the order of how seldom a signal is chance.
 */
#define PLACE_WEIGHT 4.0
#define NAME_WEIGHT 2.0
#define COVERAGE_WEIGHT 1.0
#define CITATION_WEIGHT 2.0
#define FAULT_WEIGHT 1.5
#define BUILD_WEIGHT 1.5

/* A message's body is long, and may tell of other changes too. */
#define BODY_SHARE 0.5

/* A broken build is mended soon: each doubling of the commits before this one costs so much. */
#define LATENESS_WEIGHT 0.25

/* A change in this many places of a file says half as much: it may come near by chance. */
#define SPRAWLING_SIZE 50.0

double reach_strength(enum reach reach, size_t size)
{
	static const double strengths[REACH_COUNT] = {
		[REACH_NEARBY] = 0.25,	 [REACH_FUNCTION] = 0.5,   [REACH_ADJACENT] = 0.5,
		[REACH_OPERAND] = 0.75,	 [REACH_SIGNATURE] = 0.75, [REACH_STATEMENT] = 0.75,
		[REACH_OVERLOAD] = 0.75, [REACH_CONDITION] = 0.75, [REACH_GUARD] = 1.0,
		[REACH_LINE] = 1.0,
	};

	return strengths[reach] * MAX(1 / (1 + (double)size / SPRAWLING_SIZE), 0.5);
}

double name_strength(const struct name *name)
{
	if (!name)
		return 0;
	return name->is_distinctive ? 1 : 0.5;
}

double file_evidence_score(const struct file_evidence *file)
{
	return PLACE_WEIGHT * MAX(file->place, file->supplying) + NAME_WEIGHT * file->naming;
}

static int strongest_first(const void *a, const void *b)
{
	const struct file_evidence *first = a, *second = b;
	double lead = file_evidence_score(first) - file_evidence_score(second);

	if (lead == 0)
		return first->suspect < second->suspect ? -1 : 1;
	return lead > 0 ? -1 : 1;
}

static double share(bool in_subject, bool in_message)
{
	return in_subject ? 1 : in_message * BODY_SHARE;
}

void evidence_weigh(struct evidence *evidence, size_t failing_lines)
{
	const struct message_match *subject = &evidence->subject, *message = &evidence->message;
	double code = 0, reached = 0;

	ARRAY_SORT(evidence, strongest_first);
	ARRAY_EACH(const struct file_evidence, file, evidence) {
		code = MAX(code, file_evidence_score(file));
		reached += file->errors_reached;
	}
	double citation =
		MAX(name_strength(subject->name), BODY_SHARE * name_strength(message->name));
	double words = FAULT_WEIGHT * share(subject->fault.len, message->fault.len) +
		       BUILD_WEIGHT * share(subject->tells_of_build, message->tells_of_build);

	/* Every other fix in a project says "warning" or "unused": alone, that is nothing. */
	if (code == 0 && citation == 0)
		words = MIN(words, evidence->count ? SCORE_PLAUSIBLE : 0);
	if (evidence->is_late)
		words *= REWORDED_SHARE;
	evidence->score = code + COVERAGE_WEIGHT * reached / (double)MAX(failing_lines, 1) +
			  CITATION_WEIGHT * citation + words -
			  LATENESS_WEIGHT * log2((double)MAX(evidence->order, 1));
}

static const char *explain_place(struct arena *arena, const struct file_evidence *file)
{
	static const char *const verbs[REACH_COUNT] = {
		[REACH_NEARBY] = "changes code near",
		[REACH_FUNCTION] = "changes the function of",
		[REACH_ADJACENT] = "changes code next to",
		[REACH_OPERAND] = "changes a variable of",
		[REACH_SIGNATURE] = "changes the signature of the function of",
		[REACH_STATEMENT] = "changes the statement of",
		[REACH_OVERLOAD] = "adds an overload of the function of",
		[REACH_CONDITION] = "changes the #if around",
		[REACH_GUARD] = "adds or removes an #if around",
		[REACH_LINE] = "changes",
	};
	static const char *const nouns[ROLE_COUNT] = {
		[ROLE_ERROR] = "the failing line",
		[ROLE_MACRO] = "a line of the failing macro",
		[ROLE_INSTANTIATION] = "a line of the instantiation chain",
		[ROLE_NOTE] = "a declaration that the error involves",
		[ROLE_INCLUDE] = "an #include that leads to the error",
	};

	return arena_printf(arena, "%s %s (%s:%zu)", verbs[file->reach], nouns[file->site->role],
			    file->suspect->path, file->site->line);
}

static void explain_file(struct strings *reasons, struct arena *arena,
			 const struct file_evidence *file)
{
	if (file->supplying > file->place)
		ARRAY_PUSH(arena, reasons,
			   arena_printf(arena, "%s in %s", file->supplied, file->suspect->path));
	else if (file->site)
		ARRAY_PUSH(arena, reasons, explain_place(arena, file));
	else
		ARRAY_PUSH(arena, reasons, arena_printf(arena, "changes %s", file->suspect->path));
	if (file->name.len)
		ARRAY_PUSH(
			arena, reasons,
			arena_printf(arena, "the changed code has `%.*s`", SLICE_ARGS(file->name)));
}

const char *evidence_explain(struct arena *arena, const struct evidence *evidence)
{
	const struct message_match *message = &evidence->message;
	struct strings reasons = { 0 };

	if (evidence->count)
		explain_file(&reasons, arena, evidence->items);
	if (message->name)
		ARRAY_PUSH(arena, &reasons,
			   arena_printf(arena, "its message names `%.*s`",
					SLICE_ARGS(message->name->text)));
	if (message->fault.len)
		ARRAY_PUSH(arena, &reasons,
			   arena_printf(arena, "its message shares \"%.*s\" with the error",
					SLICE_ARGS(message->fault)));
	if (message->tells_of_build)
		ARRAY_PUSH(arena, &reasons, "its message is about building");
	return strings_join(arena, &reasons, "; ");
}
