/*
 * usage: inject MODE N FOLDER REPORT COMMAND...
 *
 * Runs the command and spoils its Nth system call on something in FOLDER. That call, if there is
 * one, is named in the file REPORT. The status is the command's, as a shell gives it.
 *
 * The calls are caught by seccomp, so those inside libc and other libraries count too, no privilege
 * is needed, and LeakSanitizer still works, as it does not under ptrace. Programs that the command
 * starts are left alone.
 */
#include <errno.h>
#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "faults/calls.h"

#ifndef SECCOMP_IOCTL_NOTIF_SET_FLAGS /* Linux 6.6 */
#define SECCOMP_IOCTL_NOTIF_SET_FLAGS SECCOMP_IOW(4, __u64)
#define SECCOMP_USER_NOTIF_FD_SYNC_WAKE_UP 1UL
#endif

enum {
	STATUS_UNSUPPORTED = 124,
	STATUS_BROKEN = 125,
	STATUS_SIGNALLED = 128,
};

static const struct mode {
	const char *name;
	enum effect counted; /* the least that a call must do to count */
	int signal;
	bool lasts;
} modes[] = {
	{ "fail", EFFECT_READS },
	{ "full", EFFECT_TAKES_SPACE, .lasts = true },
	/* A signal at a read leaves what one at the next change does. */
	{ "kill", EFFECT_CHANGES, SIGKILL },
	{ "term", EFFECT_CHANGES, SIGTERM },
};

struct injection {
	const struct mode *mode;
	long calls_to_go;
	const char *folder;
	FILE *report;
	sem_t started; /* the two below are set */
	int listener;
	pid_t command;
};

static _Noreturn void give_up(int status, const char *what)
{
	perror(what);
	_exit(status);
}

static bool is_thread_of(pid_t process, unsigned thread)
{
	return tgkill(process, (pid_t)thread, 0) == 0;
}

static bool is_within(const char *path, const char *folder)
{
	size_t length = strlen(folder);

	return !strncmp(path, folder, length) && (!path[length] || path[length] == '/');
}

/* Gives the errno that the call fails with, or 0. */
static int spoil(struct injection *injection, const struct file_call *call)
{
	const struct mode *mode = injection->mode;

	if (call->effect < mode->counted || --injection->calls_to_go > 0)
		return 0;
	if (injection->calls_to_go < 0)
		return mode->lasts ? ENOSPC : 0;
	int cause = call->effect == EFFECT_TAKES_SPACE ? ENOSPC : EIO;

	if (fprintf(injection->report, "%s %s .%s", cause == ENOSPC ? "ENOSPC" : "EIO", call->name,
		    call->path + strlen(injection->folder)) < 0 ||
	    fflush(injection->report))
		give_up(STATUS_BROKEN, "report");
	if (!mode->signal)
		return cause;
	kill(injection->command, mode->signal);
	return 0;
}

static struct seccomp_notif_resp answer(struct injection *injection,
					const struct seccomp_notif *request)
{
	struct seccomp_notif_resp go_on = { request->id,
					    .flags = SECCOMP_USER_NOTIF_FLAG_CONTINUE };
	struct file_call call;

	if (!is_thread_of(injection->command, request->pid) || !calls_describe(&call, request) ||
	    !is_within(call.path, injection->folder))
		return go_on;
	int cause = spoil(injection, &call);

	/* No power is cut here, so a sync would only take time. */
	if (cause || strstr(call.name, "sync"))
		return (struct seccomp_notif_resp){ request->id, .error = -cause };
	return go_on;
}

static void *serve(void *data)
{
	struct injection *injection = data;

	sem_wait(&injection->started);
	for (;;) {
		struct seccomp_notif request = { 0 };

		/* Either fails with ENOENT if the caller has died meanwhile. */
		if (ioctl(injection->listener, SECCOMP_IOCTL_NOTIF_RECV, &request) == 0) {
			struct seccomp_notif_resp response = answer(injection, &request);

			ioctl(injection->listener, SECCOMP_IOCTL_NOTIF_SEND, &response);
		} else if (errno != ENOENT && errno != EINTR) {
			give_up(STATUS_BROKEN, "seccomp");
		}
	}
	return NULL;
}

/* Waits for the orphans of a killed command too, so that the folder is still when it is judged. */
static int wait_for_all(pid_t command)
{
	int result = STATUS_BROKEN, status;

	for (pid_t ended; (ended = wait(&status)) > 0;)
		if (ended == command)
			result = WIFEXITED(status) ? WEXITSTATUS(status)
						   : STATUS_SIGNALLED + WTERMSIG(status);
	return result;
}

int main(int argc, char **argv)
{
	static struct injection injection;
	pthread_t server;

	for (size_t i = 0; argc > 5 && i < sizeof(modes) / sizeof(*modes); i++)
		if (!strcmp(argv[1], modes[i].name))
			injection.mode = &modes[i];
	if (!injection.mode) {
		(void)fputs("usage: inject fail|full|kill|term N FOLDER REPORT COMMAND...\n",
			    stderr);
		return STATUS_BROKEN;
	}
	injection.calls_to_go = strtol(argv[2], NULL, 10);
	injection.folder = argv[3];
	injection.report = fopen(argv[4], "we");
	/* The server starts first, since it must not be under the filter itself. */
	if (!injection.report || prctl(PR_SET_CHILD_SUBREAPER, 1) ||
	    sem_init(&injection.started, 0, 0) || pthread_create(&server, NULL, serve, &injection))
		give_up(STATUS_BROKEN, "inject");
	injection.listener = calls_intercept();
	if (injection.listener < 0)
		give_up(STATUS_UNSUPPORTED, "the injector needs the seccomp of Linux 5.19");
	/* Only quicker, so an older kernel may refuse it. */
	ioctl(injection.listener, SECCOMP_IOCTL_NOTIF_SET_FLAGS,
	      SECCOMP_USER_NOTIF_FD_SYNC_WAKE_UP);
	injection.command = fork();
	if (injection.command == 0) {
		execvp(argv[5], argv + 5);
		give_up(STATUS_BROKEN, argv[5]);
	}
	sem_post(&injection.started);
	return wait_for_all(injection.command);
}
