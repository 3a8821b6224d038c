#include "faults/calls.h"

#include <fcntl.h>
#include <linux/filter.h>
#include <stdio.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

/* Linux 5.19. Without it a signal would make a waiting call fail with EINTR, as no disk does. */
#ifndef SECCOMP_FILTER_FLAG_WAIT_KILLABLE_RECV
#define SECCOMP_FILTER_FLAG_WAIT_KILLABLE_RECV (1UL << 5)
#endif

/* Says which argument, from 1, is the descriptor, the path and open's flags; 0 for none. */
struct signature {
	const char *name;
	int number;
	enum effect effect;
	int descriptor, path, flags;
};

#define CALL(name, effect, ...)                                                                    \
	{                                                                                          \
#name, SYS_##name, EFFECT_##effect, __VA_ARGS__                                    \
	}

static const struct signature signatures[] = {
	CALL(openat, READS, 1, 2, 3),	 CALL(read, READS, 1),
	CALL(readv, READS, 1),		 CALL(pread64, READS, 1),
	CALL(getdents64, READS, 1),	 CALL(fstat, READS, 1),
	CALL(newfstatat, READS, 1, 2),	 CALL(statx, READS, 1, 2),
	CALL(faccessat, READS, 1, 2),	 CALL(readlinkat, READS, 1, 2),
	CALL(flock, READS, 1),		 CALL(close, CHANGES, 1),
	CALL(fsync, CHANGES, 1),	 CALL(fdatasync, CHANGES, 1),
	CALL(ftruncate, CHANGES, 1),	 CALL(fchmod, CHANGES, 1),
	CALL(fchmodat, CHANGES, 1, 2),	 CALL(fchown, CHANGES, 1),
	CALL(fchownat, CHANGES, 1, 2),	 CALL(utimensat, CHANGES, 1, 2),
	CALL(unlinkat, CHANGES, 1, 2),	 CALL(renameat, CHANGES, 3, 4),
	CALL(renameat2, CHANGES, 3, 4),	 CALL(write, TAKES_SPACE, 1),
	CALL(writev, TAKES_SPACE, 1),	 CALL(pwrite64, TAKES_SPACE, 1),
	CALL(sendfile, TAKES_SPACE, 1),	 CALL(copy_file_range, TAKES_SPACE, 3),
	CALL(fallocate, TAKES_SPACE, 1), CALL(mkdirat, TAKES_SPACE, 1, 2),
	CALL(linkat, TAKES_SPACE, 3, 4), CALL(symlinkat, TAKES_SPACE, 2, 3),
#ifdef SYS_open /* Newer architectures have only the forms above. */
	CALL(open, READS, 0, 1, 2),	 CALL(stat, READS, 0, 1),
	CALL(lstat, READS, 0, 1),	 CALL(access, READS, 0, 1),
	CALL(readlink, READS, 0, 1),	 CALL(chmod, CHANGES, 0, 1),
	CALL(utimes, CHANGES, 0, 1),	 CALL(unlink, CHANGES, 0, 1),
	CALL(rmdir, CHANGES, 0, 1),	 CALL(rename, CHANGES, 0, 2),
	CALL(creat, TAKES_SPACE, 0, 1),	 CALL(mkdir, TAKES_SPACE, 0, 1),
	CALL(link, TAKES_SPACE, 0, 2),	 CALL(symlink, TAKES_SPACE, 0, 2),
#endif
};

enum {
	SIGNATURE_COUNT = sizeof(signatures) / sizeof(*signatures)
};

int calls_intercept(void)
{
	struct sock_filter steps[SIGNATURE_COUNT + 3] = {
		BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
		[SIGNATURE_COUNT + 1] = BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
		[SIGNATURE_COUNT + 2] = BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_USER_NOTIF),
	};
	struct sock_fprog filter = { SIGNATURE_COUNT + 3, steps };

	for (size_t i = 0; i < SIGNATURE_COUNT; i++)
		steps[i + 1] = (struct sock_filter)BPF_JUMP(
			BPF_JMP | BPF_JEQ | BPF_K, (unsigned)signatures[i].number,
			(unsigned char)(SIGNATURE_COUNT - i), 0);
	if (prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0))
		return -1;
	return (int)syscall(
		SYS_seccomp, SECCOMP_SET_MODE_FILTER,
		SECCOMP_FILTER_FLAG_NEW_LISTENER | SECCOMP_FILTER_FLAG_WAIT_KILLABLE_RECV, &filter);
}

/* Gives "" for a null pointer. A read that meets the end of a mapping is short, not failed. */
static void read_string(char out[PATH_MAX], unsigned thread, __u64 address)
{
	char memory[64];

	(void)snprintf(memory, sizeof(memory), "/proc/%u/mem", thread);
	int fd = open(memory, O_RDONLY | O_CLOEXEC);
	ssize_t got = pread(fd, out, PATH_MAX - 1, (off_t)address);

	out[got > 0 ? got : 0] = '\0';
	close(fd);
}

/* The mode of the link in /proc is that of the descriptor. */
static bool is_write_only(const char *link)
{
	struct stat found;

	return lstat(link, &found) == 0 && (found.st_mode & (S_IRUSR | S_IWUSR)) == S_IWUSR;
}

static enum effect effect_of(const struct signature *signature, const __u64 *arguments,
			     const char *path)
{
	__u64 flags = signature->flags ? arguments[signature->flags - 1] : 0;
	bool exists = (flags & O_CREAT || strstr(signature->name, "mkdir")) && !access(path, F_OK);

	if (flags & O_CREAT && !exists)
		return EFFECT_TAKES_SPACE;
	if (flags & O_TRUNC)
		return EFFECT_CHANGES;
	/* Even on a full disk, mkdir finds a folder that is there. */
	return exists ? EFFECT_READS : signature->effect;
}

bool calls_describe(struct file_call *out, const struct seccomp_notif *request)
{
	const struct signature *signature = signatures;
	const __u64 *arguments = request->data.args;
	char link[64], folder[PATH_MAX] = "", name[PATH_MAX] = "";

	while (signature->number != request->data.nr)
		signature++;
	int descriptor =
		signature->descriptor ? (int)arguments[signature->descriptor - 1] : AT_FDCWD;
	if (descriptor == AT_FDCWD)
		(void)snprintf(link, sizeof(link), "/proc/%u/cwd", request->pid);
	else
		(void)snprintf(link, sizeof(link), "/proc/%u/fd/%d", request->pid, descriptor);
	if (signature->number == SYS_close && !is_write_only(link))
		return false;
	if (signature->path)
		read_string(name, request->pid, arguments[signature->path - 1]);
	if (*name != '/' && readlink(link, folder, sizeof(folder) - 1) < 0)
		return false;
	(void)snprintf(out->path, sizeof(out->path), "%s%s%s", folder, *folder && *name ? "/" : "",
		       name);
	out->name = signature->name;
	out->effect = effect_of(signature, arguments, out->path);
	return true;
}
