#include "cli/help.h"

#include "base/buffer.h"
#include "cli/print.h"

void help_for_program(FILE *stream, struct arena *arena)
{
	struct table table = { arena, 2 };

	print_line(stream, "usage: feedpatch COMMAND [OPTION]... [ARGUMENT]...\n\n"
			   "Prepares, checks and updates the patches of conda feedstocks.\n");
	for (size_t i = 0; commands[i]; i++) {
		table_add(&table, STYLE_BOLD, arena_printf(arena, "  %s", commands[i]->name));
		table_add(&table, STYLE_PLAIN, commands[i]->summary);
	}
	print_table(stream, &table);
	print_line(stream, "\nExamples:\n"
			   "  feedpatch check my-feedstock\n"
			   "  feedpatch prepare my-feedstock --into work\n"
			   "  feedpatch bump my-feedstock --to 1.1\n"
			   "  feedpatch pick e2ff4b3 --onto release/1.x\n");
	print_paragraphs(
		stream, 0,
		"'feedpatch COMMAND --help' has the options and more examples; --version\n"
		"prints the version. Exit status: 0 done, 1 the answer is no, 2 bad usage or\n"
		"input, 3 network or disk, 4 checksum.\n");
}

static void add_options(struct table *table, const struct option *const *options)
{
	for (; options && *options; options++) {
		const struct option *option = *options;
		struct buffer spelling = { table->arena };

		if (option->letter)
			buffer_printf(&spelling, "  -%c, --%s", option->letter, option->name);
		else
			buffer_printf(&spelling, "      --%s", option->name);
		if (option->value)
			buffer_printf(&spelling, " %s", option->value);
		table_add(table, STYLE_BOLD, buffer_string(&spelling));
		table_add(table, STYLE_PLAIN, option->help);
	}
}

void help_for_command(FILE *stream, struct arena *arena, const struct command *command)
{
	struct table table = { arena, 2 };
	struct slice line, rest = slice_of(command->usage);

	for (const char *label = "usage:"; slice_next_field(&line, &rest, '\n'); label = "   or:")
		print_line(stream, "%s feedpatch %s %.*s", label, command->name, SLICE_ARGS(line));
	print_line(stream, "%s", "");
	print_paragraphs(stream, 0, command->description);
	print_line(stream, "\nOptions:");
	add_options(&table, command->options);
	add_options(&table, common_options);
	print_table(stream, &table);
	print_line(stream, "\nExamples:");
	for (rest = slice_of(command->examples); slice_next_field(&line, &rest, '\n');)
		print_line(stream, "%s%.*s", line.len ? "  " : "", SLICE_ARGS(line));
}
