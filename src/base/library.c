#include "base/library.h"

#include <dlfcn.h>
#include <string.h>

static int load_failed(struct error *err, const char *name)
{
	const char *cause = dlerror();

	return error_set(err, STATUS_ENVIRONMENT, "cannot load %s (%s); install it again", name,
			 cause ? cause : "no reason given");
}

int library_load(const char *const *names, const struct library_function *functions, size_t count,
		 struct error *err)
{
	void *library = dlopen(names[0], RTLD_LAZY | RTLD_LOCAL);

	/* The first is the usual name, so its failure is the one to report. */
	if (!library)
		(void)load_failed(err, names[0]);
	while (!library && names[1])
		library = dlopen(*++names, RTLD_LAZY | RTLD_LOCAL);
	if (!library)
		return -1;
	for (size_t i = 0; i < count; i++) {
		void *address = dlsym(library, functions[i].name);

		if (!address)
			return load_failed(err, *names);
		/* POSIX makes the two kinds of pointer alike, but ISO C has no cast for it. */
		memcpy(functions[i].pointer, &address, sizeof(address));
	}
	return 0;
}
