/*
 * A catalogue as bytes, with the contents that were asked for, so that an archive need not be
 * decoded again. A digest carries its format, its archive's checksum and a checksum of its own.
 */
#ifndef ARCHIVE_DIGEST_H
#define ARCHIVE_DIGEST_H

#include "archive/catalogue.h"

/* Contents are left out once a digest is this large. */
#define DIGEST_CONTENT_LIMIT (32 * MIB)

/* In pieces that borrow the contents, and without its own checksum, so that this is quick. */
struct slices digest_encode(struct arena *arena, const struct catalogue *catalogue,
			    const char *archive_sha256);

/* Adds that checksum, and puts the digest in place by rename. */
int digest_write(const char *path, const struct slices *pieces, struct error *err);

/*
 * Fills an empty catalogue, which borrows from `digest`. False, with the catalogue still empty, if
 * the digest is damaged, of another format or of another archive.
 */
bool digest_decode(struct catalogue *catalogue, struct slice digest, const char *archive_sha256);

/* As digest_decode, for the part that lies between the heading and the checksum. */
bool digest_decode_records(struct catalogue *catalogue, struct slice records);

#endif
