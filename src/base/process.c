#include "base/process.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "base/fs.h"
#include "base/interrupt.h"

enum {
	LONGEST_NAP_MS = 50,
	SIGNAL_STATUS_BASE = 128,
	GENERATION_LIMIT = 256,
};

struct ids {
	ARRAY(pid_t);
};

struct child {
	const struct process *process;
	struct arena *arena;
	pid_t id;
	int output;	      /* the pipe from it, or -1 */
	struct ids signalled; /* it and its descendants, once an interrupt was passed on */
	time_t deadline;
};

/* What a child that could not become the command tells its parent. */
struct start_failure {
	bool in_folder;
	int number;
};

/* Gives 0 for a process that has ended, and on a system with no /proc. */
static pid_t parent_of(pid_t id)
{
	struct arena scratch = { 0 };
	struct slice line, state;
	struct error ignored;
	uint64_t parent = 0;

	if (!fs_read(&line, &scratch, arena_printf(&scratch, "/proc/%d/stat", (int)id), MIB,
		     &ignored)) {
		/* The line is "ID (NAME) STATE PARENT ...", and a name may hold anything. */
		line = slice_skip(line, slice_find_last_byte(line, ')') + 1);
		if (slice_next_word(&state, &line) && !slice_is(state, "Z")) {
			line = slice_trim_start(line);
			(void)slice_eat_number(&parent, &line);
		}
	}
	arena_free(&scratch);
	return (pid_t)parent;
}

static bool descends_from(pid_t id, int64_t ancestor)
{
	for (int generation = 0; id > 0 && generation < GENERATION_LIMIT; generation++) {
		id = parent_of(id);
		if (id > 0 && id == ancestor)
			return true;
	}
	return false;
}

int64_t process_id(void)
{
	return getpid();
}

bool process_is_ancestor(int64_t id)
{
	return descends_from(getpid(), id);
}

/*
 * A shell does not pass a signal on, and its compilers must not run on while we clean up. A
 * process group of their own would reach them too, but would cut them off from the terminal and
 * from a CI system that kills ours.
 */
static void signal_family(struct child *child, int number)
{
	struct strings names;
	struct error ignored;

	ARRAY_PUSH(child->arena, &child->signalled, child->id);
	(void)fs_list(&names, child->arena, "/proc", &ignored);
	for (size_t i = 0; i < names.count; i++) {
		struct slice name = slice_of(names.items[i]);
		uint64_t id;

		if (slice_eat_number(&id, &name) && descends_from((pid_t)id, child->id))
			ARRAY_PUSH(child->arena, &child->signalled, (pid_t)id);
	}
	ARRAY_EACH(const pid_t, id, &child->signalled)
		(void)kill(*id, number);
}

static time_t seconds_now(void)
{
	struct timespec now = { 0 };

	(void)clock_gettime(CLOCK_MONOTONIC, &now);
	return now.tv_sec;
}

/* Says whether any process that was interrupted still runs, and kills it if its time is up. */
static bool any_lingers(const struct child *child, bool child_runs)
{
	bool any = false, overdue = seconds_now() >= child->deadline;

	ARRAY_EACH(const pid_t, id, &child->signalled) {
		if (*id == child->id ? !child_runs : !parent_of(*id))
			continue;
		if (overdue)
			(void)kill(*id, SIGKILL);
		any = !overdue;
	}
	return any;
}

static size_t relay_output(struct child *child)
{
	char bytes[16 * KIB];
	ssize_t got = read(child->output, bytes, sizeof(bytes));

	if (got > 0) {
		child->process->on_output(child->process->data,
					  (struct slice){ bytes, (size_t)got });
		return (size_t)got;
	}
	if (got == 0 || errno != EINTR) {
		close(child->output);
		child->output = -1;
	}
	return 0;
}

/* Only what is in the pipe now: a daemon that the command left, such as sccache, keeps it open. */
static void relay_last_output(struct child *child)
{
	int waiting = 0;

	if (child->output < 0 || ioctl(child->output, FIONREAD, &waiting))
		return;
	for (size_t done = 0; child->output >= 0 && done < (size_t)waiting;)
		done += relay_output(child);
}

static int watch(struct process_end *out, struct child *child, struct error *err)
{
	bool runs = true;
	int status = 0;

	for (int nap_ms = 1; any_lingers(child, runs) || runs;) {
		struct pollfd output = { child->output, POLLIN };

		if (poll(&output, 1, nap_ms) > 0) {
			relay_output(child);
			nap_ms = 1;
		} else {
			nap_ms = MIN(2 * nap_ms, LONGEST_NAP_MS);
		}
		if (interrupt_pending() && !child->signalled.count) {
			signal_family(child, interrupt_pending());
			child->deadline = seconds_now() + PROCESS_GRACE_SECONDS;
		}
		pid_t ended = runs ? waitpid(child->id, &status, WNOHANG) : 0;
		if (ended < 0 && errno != EINTR)
			return error_errno(err, STATUS_ENVIRONMENT, "cannot wait for %s",
					   child->process->arguments.items[0]);
		runs = runs && ended <= 0;
	}
	relay_last_output(child);
	out->signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
	out->status = out->signal ? SIGNAL_STATUS_BASE + out->signal : WEXITSTATUS(status);
	return interrupt_check(err);
}

static bool is_changed_later(const char *setting, const struct strings *changes, size_t from)
{
	size_t length = strcspn(setting, "=");

	for (size_t i = from; i < changes->count; i++)
		if (strcspn(changes->items[i], "=") == length &&
		    strncmp(changes->items[i], setting, length) == 0)
			return true;
	return false;
}

static char **changed_environment(struct arena *arena, const struct strings *changes)
{
	struct strings settings = { 0 };

	for (char **setting = environ; setting && *setting; setting++)
		if (!is_changed_later(*setting, changes, 0))
			ARRAY_PUSH(arena, &settings, *setting);
	for (size_t i = 0; i < changes->count; i++)
		if (strchr(changes->items[i], '=') &&
		    !is_changed_later(changes->items[i], changes, i + 1))
			ARRAY_PUSH(arena, &settings, changes->items[i]);
	ARRAY_PUSH(arena, &settings, NULL);
	return (char **)settings.items;
}

static bool redirect(const struct process *process, int output)
{
	if (process->no_input && dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO) < 0)
		return false;
	if (output >= 0)
		return dup2(output, STDOUT_FILENO) >= 0 && dup2(output, STDERR_FILENO) >= 0;
	return !process->output_to_stderr || dup2(STDERR_FILENO, STDOUT_FILENO) >= 0;
}

/* Runs between fork and exec, where nothing may allocate. */
static _Noreturn void become_command(const struct process *process, char **arguments,
				     char **environment, int output, int report)
{
	struct start_failure failure = { 0 };

	environ = environment;
	failure.in_folder = process->folder && chdir(process->folder);
	if (!failure.in_folder && redirect(process, output))
		execvp(arguments[0], arguments);
	failure.number = errno;
	_exit(write(report, &failure, sizeof(failure)) < 0 ? STATUS_ENVIRONMENT : STATUS_INPUT);
}

/* The pipe closes at a successful exec, and otherwise carries the reason. */
static int await_start(const struct child *child, int report, struct error *err)
{
	const char *program = child->process->arguments.items[0];
	struct start_failure failure;
	ssize_t got;

	do
		got = read(report, &failure, sizeof(failure));
	while (got < 0 && errno == EINTR);
	if (got != (ssize_t)sizeof(failure))
		return 0;
	while (waitpid(child->id, NULL, 0) < 0 && errno == EINTR)
		continue;
	errno = failure.number;
	if (failure.in_folder)
		return error_errno(err, STATUS_INPUT, "cannot run %s in %s", program,
				   child->process->folder);
	return error_errno(err, STATUS_INPUT, "cannot run %s", program);
}

static void close_if_open(int fd)
{
	if (fd >= 0)
		close(fd);
}

static int start(struct child *child, struct error *err)
{
	const struct process *process = child->process;
	char **arguments = ARENA_ARRAY(child->arena, char *, process->arguments.count + 1);
	char **environment = changed_environment(child->arena, &process->environment);
	int output[2] = { -1, -1 }, report[2] = { -1, -1 }, rc = 0;

	memcpy(arguments, process->arguments.items, process->arguments.count * sizeof(char *));
	/* What we printed must come before what it prints. */
	(void)fflush(NULL);
	/* If our parent left this ignored, the command's status would be thrown away. */
	(void)signal(SIGCHLD, SIG_DFL);
	if (!pipe2(report, O_CLOEXEC) && !(process->on_output && pipe2(output, O_CLOEXEC)))
		child->id = fork();
	if (child->id == 0)
		become_command(process, arguments, environment, output[1], report[1]);
	if (child->id < 0)
		rc = error_errno(err, STATUS_ENVIRONMENT, "cannot start %s", arguments[0]);
	child->output = output[0];
	close_if_open(output[1]);
	close_if_open(report[1]);
	if (!rc)
		rc = await_start(child, report[0], err);
	close_if_open(report[0]);
	return rc;
}

int process_run(struct process_end *out, const struct process *process, struct error *err)
{
	struct arena scratch = { 0 };
	struct child child = { process, &scratch, .id = -1, .output = -1 };

	*out = (struct process_end){ 0 };
	if (!process->arguments.count)
		return error_input(err, "there is no command to run");
	interrupt_defer();
	int rc = interrupt_check(err) || start(&child, err) ? -1 : watch(out, &child, err);
	close_if_open(child.output);
	arena_free(&scratch);
	interrupt_resume();
	return rc;
}

struct strings process_shell(struct arena *arena, const char *command_line)
{
	struct strings arguments = { 0 };

	ARRAY_PUSH(arena, &arguments, "/bin/sh");
	ARRAY_PUSH(arena, &arguments, "-c");
	ARRAY_PUSH(arena, &arguments, command_line);
	return arguments;
}

static void do_nothing(int number)
{
	(void)number;
}

void process_survive_closed_pipes(void)
{
	/* A handler, since commands would inherit SIG_IGN. */
	struct sigaction action = { .sa_handler = do_nothing };

	(void)sigaction(SIGPIPE, &action, NULL);
}
