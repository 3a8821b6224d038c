# shellcheck shell=bash
# prepare: what lands in the folder, and that nothing does when it fails.
. "$PROJECT/tests/support/sources.sh"

DEMO=(prepare --source demo.tar.gz --series series)

nothing_is_staged() {
	equal "$(find . -name '*.feedpatch-*')" ""
}

test_unpacks_and_patches() {
	make_demo
	recipe meta.yaml "$(pinned demo.tar.gz); patches: fix.patch"
	exits 0 prepare --into deep/er/out --json
	json '[.prepared, (.patches[] | .patch, .source, .verdict, .action)]' \
		'[true,"fix.patch",0,"applies","applied"]'
	write demo-1.0/src/calc.c one 2 three
	same_tree demo-1.0 deep/er/out
	nothing_is_staged
}

test_skips_a_merged_patch_unless_strict() {
	make_demo
	write demo-1.0/src/calc.c one 2 three
	exits 1 prepare --source demo-1.0 --series series --into out --strict
	test ! -e out
	exits 0 prepare --source demo-1.0 --series series --into out
	says merged
	same_tree demo-1.0 out
}

test_a_conflict_leaves_the_folder_as_it_was() {
	make_demo
	write bad.patch '--- a/configure' '+++ b/configure' '@@ -1 +1 @@' -other +thing
	write series fix.patch bad.patch
	exits 1 "${DEMO[@]}" --into new/out --json
	json '[.prepared, .patches[1].verdict]' '[false,"conflict"]'
	test ! -e new
	mkdir out
	exits 1 "${DEMO[@]}" --into out
	equal "$(ls -A out)" ""
	nothing_is_staged
}

test_an_existing_folder_stays_the_same_folder() {
	make_demo
	mkdir -m 710 out
	ln -s out link
	(cd out && exits 0 prepare --source ../demo.tar.gz --series ../series --into . && test -x configure)
	equal "$(stat -c %a out)" 710
	rm -r out/*
	exits 0 "${DEMO[@]}" --into link/
	lists out configure data src/calc.c
}

test_refuses_a_folder_that_holds_anything() {
	make_demo
	write out/.hidden mine
	exits 2 "${DEMO[@]}" --into out
	says 'out is not empty' .hidden
	exits 2 "${DEMO[@]}" --into out/.hidden
	says 'not a folder'
	holds out/.hidden mine
	exits 2 "${DEMO[@]}"
	says --into
}

test_clears_what_a_killed_run_left() {
	make_demo
	write .out.feedpatch-staging/incoming/half half
	exits 0 "${DEMO[@]}" --into out
	nothing_is_staged

	# Killed while it moved names into an existing folder.
	printf 'feedpatch staging 1\nconfigure\0data\0src\0' | write out/.feedpatch-staging/moving
	mv out/data out/.feedpatch-staging/
	write out/notes mine
	exits 2 "${DEMO[@]}" --into out
	lists out .feedpatch-staging/data .feedpatch-staging/moving configure notes src/calc.c
	rm out/notes
	exits 0 "${DEMO[@]}" --into out
	lists out configure data src/calc.c

	# Killed when all but the empty staging folder was done.
	mkdir out/.feedpatch-staging .out.feedpatch-staging
	exits 2 "${DEMO[@]}" --into out
	nothing_is_staged
}

test_leaves_a_live_run_alone() {
	make_demo
	write .out.feedpatch-staging/incoming/half half
	exec {lock}<.out.feedpatch-staging
	flock "$lock"
	exits 2 "${DEMO[@]}" --into out
	says 'another run is filling out'
	holds .out.feedpatch-staging/incoming/half half
}

test_a_signal_leaves_nothing_or_everything() {
	local status=0
	mkdir -p big/{1..40}
	touch big/{1..40}/{1..200} series
	tar cf big.tar big
	"$FEEDPATCH" prepare --source big.tar --series series --into out &
	until [ -e .out.feedpatch-staging ] || [ -e out ]; do :; done
	kill -TERM $! || true
	wait $! || status=$?
	nothing_is_staged
	if [ -e out ]; then same_tree big out; else equal "$status" 143; fi
}

test_a_full_disk_is_the_environments_fault() {
	make_demo
	trap '' XFSZ
	ulimit -f 100
	exits 3 "${DEMO[@]}" --into out
	says demo-1.0/data
	test ! -e out
	nothing_is_staged
}

test_one_core_gives_the_same_tree() {
	make_demo
	touch demo-1.0/src/{1..300}.c
	tar cJf demo.tar.xz demo-1.0
	taskset -pc "$(taskset -pc $$ | grep -o '[0-9]*$')" $$
	exits 0 prepare --source demo.tar.xz --series /dev/null --into out
	same_tree demo-1.0 out
}

test_a_series_with_cr_alone_is_not_taken_for_one_comment() {
	make_demo
	printf '# note\rfix.patch\r' >series
	exits 2 prepare --source demo.tar.gz --series series --into out
	says "CR alone"
}

test_a_bare_tar_file_must_be_whole() {
	make_demo
	tar cf whole.tar demo-1.0/src/calc.c demo-1.0/configure
	head -c 1024 whole.tar >cut.tar
	head -c 20000 /dev/zero >zeros.tar
	exits 2 prepare --source cut.tar --series series --into out
	says cut.tar 'ends early'
	exits 2 check --source cut.tar --series series
	exits 2 prepare --source zeros.tar --series series --into out
	exits 0 prepare --source whole.tar --series series --into out
}

test_refuses_a_folder_under_a_file() {
	make_demo
	exits 2 prepare --source demo.tar.gz --series series --into series/deep/out
	says 'since series is a file; give another folder'
}
