#include "cli/print.h"

#include <stdlib.h>

#include "base/terminal.h"
#include "base/text.h"

/* A failed write is not checked here: main tests the stream once, at the end. */

static bool uses_colour(FILE *stream)
{
	const char *refused = getenv("NO_COLOR");

	return !(refused && *refused) && !slice_is(slice_of(getenv("TERM")), "dumb") &&
	       terminal_columns(stream);
}

static void print_slice(FILE *stream, enum style style, struct slice text)
{
	static const char *const codes[] = {
		[STYLE_BOLD] = "1",	[STYLE_DIM] = "2",  [STYLE_GOOD] = "32",
		[STYLE_WARNING] = "33", [STYLE_BAD] = "31", [STYLE_NOTE] = "36",
	};
	struct arena scratch = { 0 };
	const char *safe = text_for_terminal(&scratch, text);

	/* So that the two streams stay in order in a log that holds both. */
	if (stream == stderr)
		(void)fflush(stdout);
	if (style != STYLE_PLAIN && uses_colour(stream))
		(void)fprintf(stream, "\033[%sm%s\033[0m", codes[style], safe);
	else
		(void)fputs(safe, stream);
	arena_free(&scratch);
}

PRINTF_LIKE(3, 0)
static void print_formatted(FILE *stream, enum style style, const char *format, va_list args)
{
	struct arena scratch = { 0 };

	print_slice(stream, style, slice_of(arena_vprintf(&scratch, format, args)));
	arena_free(&scratch);
}

PRINTF_LIKE(4, 0)
static void print_labelled(FILE *stream, enum style style, const char *label, const char *format,
			   va_list args)
{
	flockfile(stream);
	print_slice(stream, style, slice_of(label));
	print_formatted(stream, STYLE_PLAIN, format, args);
	(void)fputc('\n', stream);
	funlockfile(stream);
}

void print_text(FILE *stream, enum style style, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	print_formatted(stream, style, format, args);
	va_end(args);
}

void print_line(FILE *stream, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	print_labelled(stream, STYLE_PLAIN, "", format, args);
	va_end(args);
}

void print_warning(const char *format, ...)
{
	va_list args;

	va_start(args, format);
	print_labelled(stderr, STYLE_WARNING, "feedpatch: warning: ", format, args);
	va_end(args);
}

void print_problem(const char *format, ...)
{
	va_list args;

	va_start(args, format);
	print_labelled(stderr, STYLE_BAD, "feedpatch: ", format, args);
	va_end(args);
}

static enum style diff_line_style(struct slice line)
{
	if (slice_starts(line, "diff ") || slice_starts(line, "--- ") || slice_starts(line, "+++ "))
		return STYLE_BOLD;
	if (slice_starts(line, "@@"))
		return STYLE_NOTE;
	if (slice_starts(line, "+"))
		return STYLE_GOOD;
	return slice_starts(line, "-") ? STYLE_BAD : STYLE_PLAIN;
}

void print_diff(FILE *stream, struct slice diff)
{
	bool on_terminal = terminal_columns(stream) > 0;

	for (struct slice line; slice_next_line(&line, &diff);) {
		if (on_terminal) {
			print_slice(stream, diff_line_style(line), slice_chomp(line));
			(void)fputc('\n', stream);
		} else {
			(void)fwrite(line.ptr, 1, line.len, stream);
		}
	}
}

void table_add(struct table *table, enum style style, const char *text)
{
	struct cell cell = { text_for_terminal(table->arena, slice_of(text)), style };

	ARRAY_PUSH(table->arena, table, cell);
}

void print_table(FILE *stream, const struct table *table)
{
	enum {
		GAP = 2
	};
	size_t *widths = ARENA_ARRAY(table->arena, size_t, table->columns), owed = 0;

	for (size_t i = 0; i < table->count; i++) {
		size_t width = text_width(slice_of(table->items[i].text));

		widths[i % table->columns] = MAX(widths[i % table->columns], width);
	}
	for (size_t i = 0; i < table->count; i++) {
		struct slice text = slice_of(table->items[i].text);
		size_t column = i % table->columns;

		/* Padding is printed only before text, so that no line ends in spaces. */
		if (text.len) {
			(void)fprintf(stream, "%*s", (int)owed, "");
			print_slice(stream, table->items[i].style, text);
			owed = 0;
		}
		if (widths[column])
			owed += widths[column] - text_width(text) + GAP;
		if (column + 1 == table->columns) {
			(void)fputc('\n', stream);
			owed = 0;
		}
	}
}

void print_markdown_table(FILE *stream, const struct table *table)
{
	for (size_t i = 0; i < table->count; i++) {
		(void)fprintf(stream, "| %s ",
			      text_for_markdown(table->arena, table->items[i].text));
		if ((i + 1) % table->columns == 0)
			(void)fputs("|\n", stream);
		if (i + 1 != table->columns)
			continue;
		for (size_t column = 0; column < table->columns; column++)
			(void)fputs("| --- ", stream);
		(void)fputs("|\n", stream);
	}
}

json_t *json_text(const char *text)
{
	struct arena scratch = { 0 };

	if (!text)
		return json_null();
	struct slice valid = text_as_utf8(&scratch, slice_of(text));
	json_t *string = json_stringn(valid.ptr, valid.len);

	arena_free(&scratch);
	return string;
}

json_t *json_texts(const struct strings *texts)
{
	json_t *array = json_array();

	for (size_t i = 0; i < texts->count; i++)
		json_array_append_new(array, json_text(texts->items[i]));
	return array;
}

void print_json(json_t *object)
{
	if (!object)
		out_of_memory();
	flockfile(stdout);
	(void)json_dumpf(object, stdout, JSON_ENSURE_ASCII);
	(void)fputc('\n', stdout);
	funlockfile(stdout);
	json_decref(object);
}
