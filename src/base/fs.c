#include "base/fs.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "base/interrupt.h"
#include "base/path.h"
#include "base/text.h"

static int read_failed(struct error *err, const char *path)
{
	bool given_wrong = errno == ENOENT || errno == ENOTDIR || errno == EISDIR ||
			   errno == EACCES || errno == ELOOP || errno == ENAMETOOLONG;

	return error_errno(err, given_wrong ? STATUS_INPUT : STATUS_ENVIRONMENT, "cannot read %s",
			   path);
}

static int write_failed(struct error *err, const char *path)
{
	return error_errno(err, STATUS_ENVIRONMENT, "cannot write %s", path);
}

static enum file_kind kind_of(mode_t mode)
{
	if (S_ISREG(mode))
		return mode & S_IXUSR ? FILE_EXECUTABLE : FILE_REGULAR;
	if (S_ISLNK(mode))
		return FILE_SYMLINK;
	return S_ISDIR(mode) ? FILE_FOLDER : FILE_SPECIAL;
}

int fs_stat(struct fs_info *out, const char *path, enum fs_links links, struct error *err)
{
	struct stat found;

	*out = (struct fs_info){ FILE_ABSENT };
	if (links == FS_FOLLOW ? stat(path, &found) : lstat(path, &found))
		return errno == ENOENT || errno == ENOTDIR ? 0 : read_failed(err, path);
	*out = (struct fs_info){ kind_of(found.st_mode), found.st_mode & 0777,
				 (uint64_t)found.st_size, found.st_mtime };
	return 0;
}

static int read_to_end(struct buffer *bytes, int fd, const char *path, size_t limit,
		       struct error *err)
{
	struct stat found;

	if (fstat(fd, &found))
		return read_failed(err, path);
	bool too_large = (uint64_t)found.st_size > limit;
	for (size_t room = (size_t)found.st_size + 1; !too_large;) {
		char *end = buffer_reserve(bytes, room);
		ssize_t got = read(fd, end, bytes->capacity - bytes->len - 1);

		if (got == 0)
			return 0;
		if (got < 0 && errno != EINTR)
			return read_failed(err, path);
		bytes->len += (size_t)MAX(got, 0);
		too_large = bytes->len > limit;
		room = 1;
	}
	return error_input(err, "%s is over the limit of %zu %s; check that it is the right file",
			   path, limit / (limit < MIB ? KIB : MIB), limit < MIB ? "KiB" : "MiB");
}

int fs_read(struct slice *out, struct arena *arena, const char *path, size_t limit,
	    struct error *err)
{
	struct buffer bytes = { arena };
	int fd = open(path, O_RDONLY | O_CLOEXEC);

	*out = SLICE("");
	if (fd < 0)
		return read_failed(err, path);
	int rc = read_to_end(&bytes, fd, path, limit, err);
	close(fd);
	*out = (struct slice){ buffer_string(&bytes), bytes.len };
	return rc;
}

int fs_read_text(struct slice *out, struct arena *arena, const char *path, size_t limit,
		 struct error *err)
{
	if (fs_read(out, arena, path, limit, err))
		return -1;
	return text_decode(out, arena, *out, err) ? error_wrap(err, "%s", path) : 0;
}

int fs_read_file(struct file *out, struct arena *arena, const char *path, struct error *err)
{
	struct fs_info info;

	if (fs_stat(&info, path, FS_NO_FOLLOW, err))
		return -1;
	*out = (struct file){ info.kind, SLICE("") };
	if (file_kind_is_plain(info.kind))
		return fs_read(&out->content, arena, path, FILE_SIZE_LIMIT, err);
	if (info.kind == FILE_SYMLINK) {
		char target[PATH_MAX];
		ssize_t length = readlink(path, target, sizeof(target));

		if (length < 0)
			return read_failed(err, path);
		out->content = slice_copy(arena, (struct slice){ target, (size_t)length });
	}
	return 0;
}

int fs_list(struct strings *out, struct arena *arena, const char *folder, struct error *err)
{
	DIR *listing = opendir(folder);

	*out = (struct strings){ 0 };
	if (!listing)
		return read_failed(err, folder);
	for (const struct dirent *entry; errno = 0, (entry = readdir(listing));)
		if (strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0)
			ARRAY_PUSH(arena, out, arena_strdup(arena, entry->d_name));
	int rc = errno ? read_failed(err, folder) : 0;
	closedir(listing);
	strings_sort(out);
	return rc;
}

static int walk(struct strings *out, struct arena *arena, const char *root, const char *below,
		struct error *err)
{
	struct arena scratch = { 0 };
	struct strings names;
	int rc = fs_list(&names, &scratch, path_join(&scratch, root, below), err);

	for (size_t i = 0; !rc && i < names.count; i++) {
		const char *path = path_join(arena, below, names.items[i]);
		struct fs_info info;

		if (strcmp(names.items[i], ".git") == 0)
			continue;
		rc = fs_stat(&info, path_join(&scratch, root, path), FS_NO_FOLLOW, err);
		if (info.kind == FILE_FOLDER)
			rc = walk(out, arena, root, path, err);
		else if (info.kind != FILE_ABSENT)
			ARRAY_PUSH(arena, out, path);
	}
	arena_free(&scratch);
	return rc;
}

int fs_walk(struct strings *out, struct arena *arena, const char *folder, struct error *err)
{
	*out = (struct strings){ 0 };
	return walk(out, arena, folder, "", err);
}

int fs_resolve(const char **out, struct arena *arena, const char *path, struct error *err)
{
	char resolved[PATH_MAX];

	if (!realpath(path, resolved))
		return read_failed(err, path);
	*out = arena_strdup(arena, resolved);
	return 0;
}

int fs_absolute(const char **out, struct arena *arena, const char *path, struct error *err)
{
	const char *here = "";

	if (*path != '/' && fs_resolve(&here, arena, ".", err))
		return -1;
	*out = path_clean(arena, path_join(arena, here, path));
	return 0;
}

static bool write_all(int fd, struct slice bytes)
{
	while (bytes.len) {
		ssize_t written = write(fd, bytes.ptr, bytes.len);

		if (written < 0 && errno != EINTR)
			return false;
		bytes = slice_skip(bytes, (size_t)MAX(written, 0));
	}
	return true;
}

static int create_symlink(const char *path, struct slice target, struct error *err)
{
	struct arena scratch = { 0 };
	int rc = symlink(slice_string(&scratch, target), path) ? write_failed(err, path) : 0;

	arena_free(&scratch);
	return rc;
}

int fs_create(const char *path, struct file file, unsigned permissions,
	      enum fs_durability durability, struct error *err)
{
	if (file.kind == FILE_SYMLINK)
		return create_symlink(path, file.content, err);
	unsigned usual = file.kind == FILE_EXECUTABLE ? 0777 : 0666;
	int fd = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, permissions ? 0600 : usual);
	int rc = 0;

	if (fd < 0)
		return write_failed(err, path);
	if (!write_all(fd, file.content) || (permissions && fchmod(fd, permissions)) ||
	    (durability == FS_DURABLE && fsync(fd)))
		rc = write_failed(err, path);
	if (close(fd) && !rc)
		rc = write_failed(err, path);
	if (rc)
		unlink(path);
	return rc;
}

unsigned fs_inherited_permissions(const struct fs_info *old, enum file_kind kind)
{
	if (!file_kind_is_plain(old->kind) || !file_kind_is_plain(kind))
		return 0;
	if (old->kind == kind)
		return old->permissions;
	if (kind == FILE_EXECUTABLE)
		return old->permissions | S_IXUSR | (old->permissions & 0444) >> 2;
	return old->permissions & 0666;
}

int fs_replace(const char *path, struct file file, enum fs_durability durability, struct error *err)
{
	struct arena scratch = { 0 };
	const char *folder = path_parent(&scratch, path);
	const char *temporary =
		path_join(&scratch, folder, fs_unique_name(&scratch, ".feedpatch-"));
	struct fs_info old;
	int rc = -1;

	/* A signal must not leave the temporary file behind. */
	interrupt_defer();
	if (fs_stat(&old, path, FS_NO_FOLLOW, err))
		goto done;
	if (fs_create(temporary, file, fs_inherited_permissions(&old, file.kind), durability,
		      err)) {
		error_prepend(err, "%s", path);
		goto done;
	}
	if (fs_rename(temporary, path, err)) {
		unlink(temporary);
		goto done;
	}
	rc = durability == FS_DURABLE ? fs_sync_folder(folder, err) : 0;
done:
	interrupt_resume();
	arena_free(&scratch);
	return rc;
}

int fs_rename(const char *from, const char *to, struct error *err)
{
	return rename(from, to) ? write_failed(err, to) : 0;
}

int fs_sync_folder(const char *folder, struct error *err)
{
	int fd = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);

	if (fd < 0)
		return write_failed(err, folder);
	/* Some network file systems cannot sync a folder. */
	int rc = fsync(fd) && errno != EINVAL ? write_failed(err, folder) : 0;
	close(fd);
	return rc;
}

static bool make_folder(const char *path)
{
	struct stat found;

	if (mkdir(path, 0777) == 0)
		return true;
	int cause = errno;
	bool is_there = stat(path, &found) == 0;

	/* If it exists and cannot be looked at, that is the cause. */
	if (is_there || cause != EEXIST || errno == ENOENT)
		errno = cause;
	return is_there && S_ISDIR(found.st_mode);
}

int fs_make_folders(const char *path, struct error *err)
{
	if (make_folder(path))
		return 0;
	if (errno == ENOENT && strchr(path, '/')) {
		struct arena scratch = { 0 };
		int rc = fs_make_folders(path_parent(&scratch, path), err);

		arena_free(&scratch);
		if (rc || make_folder(path))
			return rc;
	}
	return error_errno(err, STATUS_ENVIRONMENT, "cannot make the folder %s", path);
}

char *fs_unique_name(struct arena *arena, const char *prefix)
{
	static atomic_uint calls;
	struct timespec now = { 0 };

	(void)timespec_get(&now, TIME_UTC);
	const int64_t seed[] = { now.tv_sec, now.tv_nsec, getpid(), calls++ };
	return arena_printf(arena, "%s%016" PRIx64, prefix,
			    slice_hash((struct slice){ (const char *)seed, sizeof(seed) }));
}

int fs_make_unique_folder(const char **out, struct arena *arena, const char *parent,
			  const char *prefix, struct error *err)
{
	unsigned permissions = parent ? 0777 : 0700;

	if (!parent)
		parent = getenv("TMPDIR");
	if (!parent || !*parent)
		parent = "/tmp";
	*out = path_join(arena, parent, fs_unique_name(arena, prefix));
	if (mkdir(*out, permissions))
		return error_errno(err, STATUS_ENVIRONMENT, "cannot make a folder in %s", parent);
	return 0;
}

static int remove_failed(struct error *err, const char *path)
{
	if (errno == ENOENT || errno == ENOTDIR)
		return 0;
	return error_errno(err, STATUS_ENVIRONMENT, "cannot remove %s", path);
}

int fs_remove(const char *path, struct error *err)
{
	return unlink(path) ? remove_failed(err, path) : 0;
}

int fs_remove_tree(const char *path, struct error *err)
{
	struct arena scratch = { 0 };
	struct strings names;
	struct fs_info info;

	if (fs_stat(&info, path, FS_NO_FOLLOW, err))
		return -1;
	if (info.kind != FILE_FOLDER)
		return fs_remove(path, err);
	/* Builds leave read-only folders behind. If this fails, so does what follows. */
	if ((info.permissions & S_IRWXU) != S_IRWXU)
		(void)chmod(path, S_IRWXU);
	int rc = fs_list(&names, &scratch, path, err);
	for (size_t i = 0; !rc && i < names.count; i++)
		rc = fs_remove_tree(path_join(&scratch, path, names.items[i]), err);
	arena_free(&scratch);
	return !rc && rmdir(path) ? remove_failed(err, path) : rc;
}

bool fs_remove_folder_if_empty(const char *path)
{
	return rmdir(path) == 0;
}

bool fs_disk_is_to_blame(void)
{
	return errno == ENOSPC || errno == EDQUOT || errno == EIO;
}
