#include "archive/libarchive.h"

#include "base/library.h"

struct libarchive libarchive;

#define FUNCTION(name) { "archive_" #name, &libarchive.name },

_Static_assert(ARCHIVE_VERSION_NUMBER / 1000000 == 3, "the name below is that of libarchive 3");

static const char *const names[] = { "libarchive.so.13", NULL };
static const struct library_function functions[] = { LIBARCHIVE_FUNCTIONS(FUNCTION){ NULL } };
static struct library library = { names, functions, MUTEX_INIT };

int libarchive_load(struct error *err)
{
	return library_load(&library, err);
}
