#include "base/fresh.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

static int write_failed(struct error *err, const char *path)
{
	return error_errno(err, errno == ENAMETOOLONG ? STATUS_INPUT : STATUS_ENVIRONMENT,
			   "cannot write %s", path);
}

static void close_folder(void *folder)
{
	close(((const struct fresh_folder *)folder)->fd);
}

int fresh_begin(struct fresh_folder *out, struct arena *arena, const char *path, struct error *err)
{
	struct fresh_folder *owned = ARENA_NEW(arena, struct fresh_folder);

	if (mkdir(path, 0777) ||
	    (owned->fd = open(path, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC)) < 0)
		return write_failed(err, path);
	arena_on_free(arena, close_folder, owned);
	*out = *owned;
	return 0;
}

int fresh_add_folder(const struct fresh_folder *root, const char *path, struct error *err)
{
	return mkdirat(root->fd, path, 0777) ? write_failed(err, path) : 0;
}

int fresh_add_stream(const struct fresh_folder *root, const struct fresh_file *file,
		     int (*fill)(struct stream *file, void *data, struct error *err), void *data,
		     struct error *err)
{
	/* Make compares times: with all of them new, it would run autoconf again. */
	const struct timespec times[] = { { .tv_nsec = UTIME_OMIT }, { (time_t)file->modified } };
	int how = file->exists ? O_TRUNC | O_NOFOLLOW : O_CREAT | O_EXCL;
	struct stream stream = { file->path };

	stream.fd = openat(root->fd, file->path, O_WRONLY | how | O_CLOEXEC,
			   (file->permissions & 0777) | S_IRUSR | S_IWUSR);
	if (stream.fd < 0)
		return write_failed(err, file->path);
	int rc = fill(&stream, data, err);
	/* Some shared folders let nobody set times, and the files are right without them. */
	if (!rc && futimens(stream.fd, times) && errno != EPERM && errno != EINVAL &&
	    errno != ENOTSUP)
		rc = write_failed(err, file->path);
	if (close(stream.fd) && !rc)
		rc = write_failed(err, file->path);
	return rc;
}

static int append_content(struct stream *file, void *content, struct error *err)
{
	return stream_append(file, *(const struct slice *)content, err);
}

int fresh_add_file(const struct fresh_folder *root, const struct fresh_file *file,
		   struct slice content, struct error *err)
{
	return fresh_add_stream(root, file, append_content, &content, err);
}

int fresh_add_symlink(const struct fresh_folder *root, const char *path, const char *target,
		      struct error *err)
{
	return symlinkat(target, root->fd, path) ? write_failed(err, path) : 0;
}

int fresh_add_hard_link(const struct fresh_folder *root, const char *path, const char *target,
			struct error *err)
{
	return linkat(root->fd, target, root->fd, path, 0) ? write_failed(err, path) : 0;
}

int fresh_remove(const struct fresh_folder *root, const char *path, struct error *err)
{
	return unlinkat(root->fd, path, 0) && errno != ENOENT ? write_failed(err, path) : 0;
}
