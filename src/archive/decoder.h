/* Runs a codec ahead of its reader, on a thread of its own when there is a core for it. */
#ifndef ARCHIVE_DECODER_H
#define ARCHIVE_DECODER_H

#include "archive/codec.h"

struct decoder;

/* The thread stops when the arena is freed. */
struct decoder *decoder_start(struct arena *arena, struct codec *codec) NEVER_NULL;

/* The next bytes, which last until the next call. They are empty at the end. */
int decoder_next(struct slice *out, struct decoder *decoder, struct error *err);

#endif
