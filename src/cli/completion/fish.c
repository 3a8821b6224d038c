#include "cli/completion/completion.h"

static const char opening[] =
	"# fish completion for feedpatch, written by `feedpatch completions fish`.\n"
	"\n"
	"# Only the first word counts: a folder may be named after a command, as build often is.\n"
	"function __feedpatch_is\n"
	"\tset -l words (commandline -opc)\n"
	"\ttest \"$words[2]\" = \"$argv[1]\"\n"
	"end\n"
	"\n"
	"complete -c feedpatch -f\n"
	"complete -c feedpatch -n __feedpatch_is -l help -d 'list the commands'\n"
	"complete -c feedpatch -n __feedpatch_is -l version -d 'print the version'\n";

/* Unlike a POSIX shell, fish reads backslashes between single quotes. */
static void add_description(struct buffer *script, const char *text)
{
	buffer_add_string(script, " -d '");
	for (; *text; text++) {
		if (*text == '\'' || *text == '\\')
			buffer_add_byte(script, '\\');
		buffer_add_byte(script, *text);
	}
	buffer_add_byte(script, '\'');
}

static void add_offer(struct buffer *script, struct offer offer)
{
	bool has_folders = offer.paths == OFFER_FOLDERS;

	buffer_add_string(script, offer.paths == OFFER_FILES ? " -F" : " -f");
	if (*offer.words || has_folders)
		buffer_printf(script, " -a '%s%s'",
			      has_folders ? "(__fish_complete_directories) " : "", offer.words);
}

static void add_command(struct buffer *script, const struct completed_command *item)
{
	const struct command *command = item->command;
	const char *start = arena_printf(
		script->arena, "\ncomplete -c feedpatch -n '__feedpatch_is %s'", command->name);

	buffer_printf(script, "\ncomplete -c feedpatch -n __feedpatch_is -a %s", command->name);
	add_description(script, command->summary);
	buffer_add_string(script, start);
	add_offer(script, command->wraps ? (struct offer){ "", OFFER_FILES } : item->operands);
	ARRAY_EACH(const struct completed_option, entry, &item->options) {
		buffer_printf(script, "%s -l %s", start, entry->option->name);
		if (entry->option->letter)
			buffer_printf(script, " -s %c", entry->option->letter);
		if (entry->option->value) {
			buffer_add_string(script, " -r");
			add_offer(script, entry->value);
		}
		add_description(script, entry->option->help);
	}
	buffer_add_byte(script, '\n');
}

void completion_for_fish(struct buffer *script, const struct completion *completion)
{
	buffer_printf(script, "%scomplete -c feedpatch -n '__feedpatch_is help' -a '%s'\n", opening,
		      completion->names);
	ARRAY_EACH(const struct completed_command, item, completion)
		add_command(script, item);
}
