# shellcheck shell=bash
# Every kind of source, by the rules of the recipe's own builder. builders.sh asks the builders.
. "$PROJECT/tests/support/server.sh"
. "$PROJECT/tests/support/sources.sh"

# gives FILE 'PATH...' SOURCE...: a recipe of these sources leaves these files.
gives() {
	rm -rf out meta.yaml recipe.yaml
	recipe "$1" "${@:3}"
	exits 0 prepare --into out
	lists out "$2"
}

refuses() {
	rm -rf out meta.yaml recipe.yaml
	recipe "$2" "${@:3}"
	exits "$1" prepare --into out
	test ! -e out
}

make_archive() {
	write top/a one
	write top/d/b two
	tar czf x.tgz top
}

test_the_name_decides_whether_to_unpack() {
	make_archive
	for name in x.TAR.XZ x v1.2.3 x.bin x.txz; do cp x.tgz "$name"; done
	gives meta.yaml 'a d/b' "$(pinned x.TAR.XZ)"
	gives meta.yaml 'a d/b' "$(pinned x)"
	gives meta.yaml 'a d/b' "$(pinned v1.2.3)"
	gives meta.yaml x.bin "$(pinned x.bin)"
	gives meta.yaml x.txz "$(pinned x.txz)"
	gives recipe.yaml 'a d/b' "$(pinned x.txz)"
	gives meta.yaml 'a d/b' "$(pinned x.bin); fn: y.tar.gz"
	gives recipe.yaml y.tar.gz "$(pinned x.tgz); file_name: y.tar.gz"
	gives meta.yaml 'top/a top/d/b' "$(pinned x.tgz); no_hoist: true"
	gives meta.yaml sub/a "$(pinned top/a); folder: sub"
	gives meta.yaml x.tgz 'path: x.tgz'
	gives recipe.yaml 'a d/b' 'path: x.tgz'
	zip -qr x.whl top
	gives meta.yaml 'top/a top/d/b x.whl' "$(pinned x.whl)"
	exits 0 prepare --source x.bin --series /dev/null --into given
	same_tree top given
}

test_sources_join() {
	make_archive
	write other/a uno
	write other/d/c tres
	tar czf y.tgz other
	gives meta.yaml 'a d/b d/d/c' "$(pinned x.tgz)" "$(pinned y.tgz)"
	says 'becomes d/d'
	holds out/a uno
	gives meta.yaml 'a d/b d/c' "$(pinned x.tgz)" 'path: other'
	gives recipe.yaml 'a d/b d/c' "$(pinned x.tgz)" "$(pinned y.tgz)"
	gives meta.yaml 'a d/b d/e/a d/e/d/c' "$(pinned x.tgz); folder: ." "$(pinned y.tgz); folder: d/e/"
}

test_a_series_applies_in_its_sources_folder() {
	make_demo
	make_archive
	gives meta.yaml 'a d/b lib/configure lib/data lib/src/calc.c' "$(pinned x.tgz)" \
		"$(pinned demo.tar.gz); folder: lib; patches: fix.patch"
	holds out/lib/src/calc.c one 2 three
}

test_no_source_leaves_the_work_folder() {
	make_archive
	mkdir outside linked
	ln -s "$PWD/outside" linked/d
	refuses 2 meta.yaml "$(pinned x.tgz); folder: ../outside"
	refuses 2 meta.yaml "$(pinned top/a); fn: ../outside/a"
	refuses 2 meta.yaml 'path: linked' "$(pinned x.tgz); folder: d/e"
	says 'left d in its way'
	refuses 2 meta.yaml 'path: linked' "$(pinned x.tgz)"
	refuses 2 recipe.yaml 'path: linked' 'path: top'
	equal "$(ls outside)" ""
}

test_a_folder_that_holds_the_target_is_copied_once() {
	write a one
	gives meta.yaml 'a meta.yaml' 'path: .'
}

test_gitignore_agrees_with_git() {
	mkdir -p src/{build,keep/build,logs/old,sub/deep}
	touch src/{a.c,a.o,'#x',top,'space ',build/x,keep/{k.o,top,build/y},logs/{a,keep,old/b}} \
		src/sub/{b.o,build,c.txt,deep/{c.txt,d.txt},private}
	printf '%s\r\n' '*.o' '!keep/*.o' build/ /top '\#x' 'logs/**' '!logs/keep' 'space\ ' >src/.gitignore
	write src/sub/.gitignore '!b.o' '**/c.txt  '
	git_in src init -q
	write src/.git/info/exclude private
	recipe recipe.yaml 'path: src'
	exits 0 prepare --into out
	rm -rf out/.git
	lists out "$(git_in src ls-files -o --exclude-standard | xargs -d '\n')"
}

test_filters_hold_for_check_too() {
	mkdir -p src/{d,tests}
	touch src/{a.c,a.h,a.txt,d/b.c,tests/t.c}
	gives recipe.yaml 'a.c a.h d/b.c' 'path: src; filter: {include: ["**/*.{c,h}"], exclude: [tests/]}'
	write fix.patch '--- a/tests/t.c' '+++ b/tests/t.c' '@@ -1 +1 @@' -old +new
	write src/tests/t.c old
	recipe recipe.yaml 'path: src; filter: {exclude: [tests]}; patches: fix.patch'
	exits 1 check --json
	json '.patches[0].verdict' gone
}

test_content_checksums() {
	printf 'one\r\ntwo\r' | write top/d/text
	printf '\xff\r\n' | write top/d-binary
	write top/skipped/x x
	ln -s ./d/text top/link
	tar czf x.tgz top
	local sum source='url: x.tgz; content_hash_skip: skipped/; content_sha256:'
	sum=$(sha256 <(printf 'dD-d-binaryF\xff\r\n-d/textFone\ntwo\n-linkLd/text-'))
	gives meta.yaml 'd-binary d/text link skipped/x' "$source $sum"
	write fix.patch '--- a/skipped/x' '+++ b/skipped/x' '@@ -1 +1 @@' -x +y
	refuses 4 meta.yaml "$source $(sha256 x.tgz); patches: fix.patch"
	says "content_sha256 $sum"
	exits 4 check
}

test_git_with_submodules() {
	write inner/deep.c one two three
	commit_all inner First
	write main/run true
	write main/win/run.bat true
	write main/win/.gitattributes '*.bat eol=crlf'
	chmod +x main/run
	ln -s run main/link
	git_in main init -q
	git_in main -c protocol.file.allow=always submodule -q add ../inner lib/inner
	local first
	first=$(commit_all main First)
	git_in main tag -a v1 -m v1
	write main/later later
	write inner/deep.c changed
	commit_all main Second
	commit_all inner Second
	write fix.patch '--- a/lib/inner/deep.c' '+++ b/lib/inner/deep.c' '@@ -1,3 +1,3 @@' ' one' -two +2 ' three'

	gives meta.yaml '.gitmodules lib/inner/deep.c link run win/.gitattributes win/run.bat' \
		'git_url: ./main; git_tag: v1; patches: fix.patch'
	holds out/lib/inner/deep.c one 2 three
	holds out/win/run.bat $'true\r'
	test -x out/run -a -L out/link
	exits 0 check
	gives recipe.yaml '.gitmodules later link run win/.gitattributes win/run.bat' \
		"git: file://$PWD/main; submodules: false"
	test -d out/lib/inner
	refuses 4 recipe.yaml "git: ./main; branch: main; expected_commit: $first"
	refuses 2 meta.yaml 'git_url: ./main; git_rev: v9'
	says v9
}

test_lfs_is_refused_by_name() {
	write main/.gitattributes '*.bin filter=lfs'
	write main/model.bin 'version https://git-lfs.github.com/spec/v1' 'size 1'
	commit_all main First
	refuses 2 meta.yaml 'git_url: ./main'
	says 'model.bin is stored in Git LFS'
}

test_a_remote_git_source_is_retried_and_cached() {
	write main/a.c one
	commit_all main First
	git_in main tag v1
	write main/b.c later
	commit_all main Second
	start_git_server
	touch busy
	gives meta.yaml a.c "git_url: $GIT_SERVER/main; git_tag: v1"
	says 503 'trying again'
	refuses 3 meta.yaml "git_url: $GIT_SERVER/absent"
	never_says 'trying again'
	rm -rf main
	recipe meta.yaml "git_url: $GIT_SERVER/main"
	exits 0 prepare --offline --into newest
	lists newest a.c b.c
}

test_bump_measures_the_new_content() {
	write top/a old
	tar czf x-1.0.tgz top
	write top/a new
	tar czf x-2.0.tgz top
	write meta.yaml '{% set version = "1.0" %}' 'package:' '  name: demo' '  version: {{ version }}' 'source:' \
		"  url: file://$PWD/x-{{ version }}.tgz" "  content_sha256: $(sha256 <(printf 'aFold\n-'))"
	exits 0 bump --to 2.0
	grep -qx "  content_sha256: $(sha256 <(printf 'aFnew\n-'))" meta.yaml
	equal "$(ls "$TMPDIR")" ""
}

test_check_reads_a_plain_file_and_a_filtered_folder() {
	write top/a one
	write fix.patch '--- a/a' '+++ b/a' '@@ -1 +1 @@' -one +1
	recipe meta.yaml "$(pinned top/a); patches: fix.patch"
	exits 0 check
	recipe recipe.yaml 'path: top; filter: [a]; patches: fix.patch'
	exits 0 check recipe.yaml
	recipe recipe.yaml 'path: top; filter: {exclude: [a]}; patches: fix.patch'
	exits 1 check recipe.yaml --json
	json '.patches[0].verdict' gone
}

test_a_source_that_is_not_there_is_named() {
	refuses 2 meta.yaml 'path: nowhere'
	says 'nowhere does not exist' "check the recipe's path"
	exits 2 prepare --source elsewhere --into out
	says 'elsewhere does not exist' 'give an archive, a folder or a URL'
	mkdir top
	refuses 2 recipe.yaml "path: top; filter: ['$(printf '{a,b}%.0s' {1..11})']"
	says 'over 1000 patterns'
	write meta.yaml 'package: {name: demo, version: 1}'
	exits 2 prepare meta.yaml --source top --into out
	says 'has no source' 'leave out --source'
}

test_variants_that_differ_in_a_content_checksum_are_each_verified() {
	write top/a one
	tar czf x.tgz top
	write fix.patch '--- a/a' '+++ b/a' '@@ -1 +1 @@' -one +1
	local right
	right="content_sha256: $(sha256 <(printf 'aFone\n-'))  # [linux]"
	recipe meta.yaml "url: x.tgz; $right; content_sha256: $(sha256 x.tgz)  # [not linux]; patches: fix.patch"
	exits 0 check --platform linux-64
	exits 4 check
}
