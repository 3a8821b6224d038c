# Copies a manual page, and fills its @COMMANDS@ and @COMMON_OPTIONS@ lines from the program's help,
# so that the page cannot drift from the option tables.
#
# usage: awk -v program=PATH -f commands.awk PAGE

function escaped(text) {
	gsub(/\\/, "\\e", text)
	return (text ~ /^[.']/ ? "\\&" : "") text
}

# Keeps hyphens and quotes as they must be typed.
function literal(text) {
	text = escaped(text)
	gsub(/-/, "\\-", text)
	gsub(/'/, "\\(aq", text)
	gsub(/~/, "\\(ti", text)
	return text
}

# mdoc wants short lines, and each sentence to start one.
function prose(text,    words, count, i, line) {
	count = split(text, words, " ")
	for (i = 1; i <= count; i++) {
		if (line != "" && (length(line words[i]) > 72 || line ~ /[.?!]$/)) {
			print line
			line = ""
		}
		line = line (line == "" ? "" : " ") (words[i] ~ /^-/ ? literal(words[i]) : escaped(words[i]))
	}
	print line
}

function read_help(lines, arguments,    command, count, line) {
	command = program " " arguments " --help"
	while ((command | getline line) > 0)
		lines[++count] = line
	if (close(command) || !count) {
		print "commands.awk: cannot run " command >"/dev/stderr"
		exit 1
	}
	return count
}

# Sorts a command's help into part[NAME, "usage"|"description"|"option"|"example", N].
function read_command(name,    lines, count, i, kind) {
	count = read_help(lines, name)
	kind = "usage"
	for (i = 1; i <= count; i++) {
		if (lines[i] == "Options:")
			kind = "option"
		else if (lines[i] == "Examples:")
			kind = "example"
		else if (kind == "usage" && lines[i] == "")
			kind = "description"
		else if (lines[i] != "" || (kind != "option" && lines[i + 1] != "Options:"))
			part[name, kind, ++size[name, kind]] = lines[i]
	}
	for (i = 1; i <= size[name, "option"]; i++)
		takers[part[name, "option", i] = squeezed(part[name, "option", i])]++
}

# "SPELLING<tab>HELP", whatever the width of the columns.
function squeezed(row) {
	sub(/^ +/, "", row)
	sub(/  +/, "\t", row)
	return row
}

function write_option(row,    halves, words, count, i, item) {
	split(row, halves, "\t")
	count = split(halves[1], words, " ")
	for (i = 1; i <= count; i++) {
		sub(/,$/, " ,", words[i])
		item = item (words[i] ~ /^-/ ? " Fl " literal(substr(words[i], 2)) : " Ar " words[i])
	}
	print ".It" item
	prose(halves[2])
}

# Either those that every command takes, or the others.
function write_options(name, common,    i, row, written) {
	for (i = 1; i <= size[name, "option"]; i++) {
		row = part[name, "option", i]
		if ((takers[row] == command_count) != common)
			continue
		if (!written++)
			print ".Bl -tag -width Ds"
		write_option(row)
	}
	if (written)
		print ".El"
}

function write_display(name, kind,    i, line) {
	print ".Bd -literal -offset 2n"
	for (i = 1; i <= size[name, kind]; i++) {
		line = part[name, kind, i]
		sub(/^(usage: |   or: |  )/, "", line)
		print literal(line)
	}
	print ".Ed"
}

# An indented line of a description is a row of a table, and keeps its layout.
function write_description(name,    i, line, in_table) {
	print ".Pp"
	for (i = 1; i <= size[name, "description"]; i++) {
		line = part[name, "description", i]
		if ((line ~ /^ /) != in_table + 0)
			print (in_table = !in_table) ? ".Bd -literal -compact" : ".Ed"
		if (in_table)
			print literal(line)
		else if (line == "")
			print ".Pp"
		else
			prose(line)
	}
	if (in_table)
		print ".Ed"
}

BEGIN {
	count = read_help(overview, "")
	for (row = 1; row <= count && overview[row] != "Examples:"; row++) {
		if (overview[row] !~ /^  [a-z]/)
			continue
		split(squeezed(overview[row]), columns, "\t")
		commands[++command_count] = columns[1]
		summaries[command_count] = columns[2]
		read_command(columns[1])
	}
}

$0 == "@COMMON_OPTIONS@" {
	write_options(commands[1], 1)
	next
}

$0 == "@COMMANDS@" {
	for (row = 1; row <= command_count; row++) {
		print ".Ss " commands[row]
		prose(toupper(substr(summaries[row], 1, 1)) substr(summaries[row], 2) ".")
		write_display(commands[row], "usage")
		write_description(commands[row])
		write_options(commands[row], 0)
		print ".Pp\nExamples:"
		write_display(commands[row], "example")
	}
	next
}

{ print }
