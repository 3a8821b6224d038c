/* Help, made from the tables of commands and options. */
#ifndef CLI_HELP_H
#define CLI_HELP_H

#include "cli/command.h"

void help_for_program(FILE *stream, struct arena *arena);
void help_for_command(FILE *stream, struct arena *arena, const struct command *command);

#endif
