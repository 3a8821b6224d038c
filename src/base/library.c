#include "base/library.h"

#include <dlfcn.h>
#include <string.h>

static int load_failed(struct error *err, const char *name)
{
	const char *cause = dlerror();

	return error_set(err, STATUS_ENVIRONMENT, "cannot load %s (%s); install it again", name,
			 cause ? cause : "no reason given");
}

static int load(const struct library *library, struct error *err)
{
	const char *const *name = library->names;
	void *handle = dlopen(*name, RTLD_LAZY | RTLD_LOCAL);

	/* The failure of the usual name is the one to report. */
	if (!handle)
		(void)load_failed(err, *name);
	while (!handle && name[1])
		handle = dlopen(*++name, RTLD_LAZY | RTLD_LOCAL);
	if (!handle)
		return -1;
	for (const struct library_function *each = library->functions; each->name; each++) {
		void *address = dlsym(handle, each->name);

		if (!address)
			return load_failed(err, *name);
		/* POSIX makes the two kinds of pointer alike, but ISO C has no cast for it. */
		memcpy(each->pointer, &address, sizeof(address));
	}
	return 0;
}

int library_load(struct library *library, struct error *err)
{
	mutex_lock(&library->mutex);
	int rc = library->is_loaded ? 0 : load(library, err);
	library->is_loaded = !rc;
	mutex_unlock(&library->mutex);
	return rc;
}
