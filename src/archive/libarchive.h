/*
 * libarchive, loaded when it is needed. It brings in libxml2, ICU and the C++ library, which
 * another core can load while a recipe's patches are read.
 */
#ifndef ARCHIVE_LIBARCHIVE_H
#define ARCHIVE_LIBARCHIVE_H

#include <archive.h>
#include <archive_entry.h>

#include "base/error.h"

/* clang-format off */
#define LIBARCHIVE_FUNCTIONS(each) \
	each(read_new) \
	each(entry_filetype) \
	each(entry_hardlink) \
	each(entry_mtime) \
	each(entry_pathname) \
	each(entry_perm) \
	each(entry_size) \
	each(entry_symlink) \
	each(error_string) \
	each(filter_bytes) \
	each(filter_code) \
	each(format) \
	each(read_data) \
	each(read_free) \
	each(read_header_position) \
	each(read_next_header) \
	each(read_open) \
	each(read_set_seek_callback) \
	each(read_support_filter_bzip2) \
	each(read_support_filter_compress) \
	each(read_support_filter_gzip) \
	each(read_support_filter_lzip) \
	each(read_support_filter_lzma) \
	each(read_support_filter_rpm) \
	each(read_support_filter_xz) \
	each(read_support_filter_zstd) \
	each(read_support_format_7zip) \
	each(read_support_format_ar) \
	each(read_support_format_cpio) \
	each(read_support_format_tar) \
	each(read_support_format_zip_seekable)
/* clang-format on */

#define LIBARCHIVE_POINTER(name) __typeof__(archive_##name) *(name);

/* `libarchive.read_new` is archive_read_new, once libarchive_load has succeeded. */
extern struct libarchive {
	LIBARCHIVE_FUNCTIONS(LIBARCHIVE_POINTER)
} libarchive;

int libarchive_load(struct error *err);

#endif
