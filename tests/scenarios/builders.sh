# shellcheck shell=bash
# The prepared tree against that of the real builders, where they are on PATH.
. "$PROJECT/tests/support/sources.sh"

make_sources() {
	make_demo
	write extra/src/more.c more
	write extra/notes notes
	ln -s notes extra/link
	zip -qr extra.zip extra/src extra/notes
	tar cjf flat.tar.bz2 -C extra .
	mkdir recipe
	mv fix.patch recipe/
}

make_repository() {
	write inner/deep.c deep
	commit_all inner First
	cp -r demo-1.0 main
	write main/.gitattributes '*.bat eol=crlf'
	write main/win/run.bat true
	git_in main init -q
	git_in main -c protocol.file.allow=always submodule -q add "$PWD/inner" lib/inner
	commit_all main First
	git_in main tag v1
	write main/later later
	commit_all main Second
	git config --global protocol.file.allow always
}

# agrees WORK: but for .git and the builder's own scripts, feedpatch gives that tree.
agrees() {
	exits 0 prepare recipe --into out
	find "$1" out -name .git -prune -exec rm -rf {} +
	rm -f "$1"/{conda_build.sh,conda_build.log,build_env.sh,.source_info.json,.ok}
	same_tree "$1" out
}

agrees_with_conda_build() {
	recipe recipe/meta.yaml "$@"
	conda-build recipe --source --override-channels -c local --croot "$PWD/built"
	agrees built/demo_*/work
}

agrees_with_rattler_build() {
	recipe recipe/recipe.yaml "$@"
	rattler-build build -r recipe --output-dir built --keep-build --test skip -c "file://$PWD/built"
	agrees built/bld/*/work
}

needs() {
	command -v "$1" >/dev/null || skip "$1 is not on PATH"
	make_sources
}

test_conda_build_with_archives_in_folders() {
	needs conda-build
	cp extra.zip extra.whl
	agrees_with_conda_build "$(pinned demo.tar.gz); patches: fix.patch" "$(pinned extra.zip)" \
		"$(pinned extra.zip); folder: a/b; no_hoist: true" "$(pinned flat.tar.bz2); folder: flat" \
		"$(pinned extra.whl); folder: wheel" "$(pinned series); fn: list.txt"
}

test_conda_build_with_git_and_a_path() {
	needs conda-build
	make_repository
	agrees_with_conda_build "git_url: $PWD/main; git_tag: v1; patches: fix.patch" 'path: ../extra'
}

test_conda_build_with_a_content_checksum() {
	needs conda-build
	printf 'a\r\nb\r' >extra/text
	printf '\xff\r\n' >extra/src-binary
	recipe recipe/meta.yaml "path: ../extra; content_sha256: $(sha256 series)"
	exits 4 prepare recipe --into out
	agrees_with_conda_build "path: ../extra; content_sha256: $(grep -oE '[0-9a-f]{64}' "$STDERR" | head -n 1)"
}

test_rattler_build_with_archives_in_folders() {
	needs rattler-build
	tar czf kept.tgz extra
	agrees_with_rattler_build "$(pinned demo.tar.gz); patches: [fix.patch]" "$(pinned extra.zip)" \
		"$(pinned flat.tar.bz2); target_directory: a/b" "$(pinned kept.tgz); file_name: kept.tar.gz" \
		'path: ../demo.tar.gz; target_directory: again'
}

test_rattler_build_with_git_and_filtered_paths() {
	needs rattler-build
	make_repository
	write extra/.gitignore notes
	cp -r extra tracked
	git_in tracked init -q
	agrees_with_rattler_build "git: $PWD/main; tag: v1; patches: [fix.patch]" \
		'path: ../extra; target_directory: all' 'path: ../tracked; target_directory: ignored' \
		'path: ../extra; target_directory: some; filter: ["*.c"]' \
		'path: ../extra; target_directory: most; filter: {exclude: [src/]}'
}
