# shellcheck shell=bash
# The cache: what it saves, and showing and trimming it.
. "$PROJECT/tests/support/server.sh"
. "$PROJECT/tests/support/sources.sh"

# item PATH BYTES DAYS: a file in the cache, last used so many days ago.
item() {
	head -c "$2" /dev/zero | write "cache/$1"
	touch -d "$3 days ago" "cache/$1" "$(dirname "cache/$1")"
}

fill() {
	OLD=downloads/sha256-$(printf '1%.0s' {1..64}) NEW=downloads/md5-$(printf '2%.0s' {1..32})
	CLONE=git/demo-0123456789abcdef.git
	item "$OLD" 3000 40
	item "$CLONE/HEAD" 2000 20
	item "$NEW" 1000 1
	item downloads/holiday.jpg 10 900
	item git/mine.git/HEAD 10 900
}

test_shows_what_it_holds() {
	exits 0 cache --cache cache --json
	json '[.bytes, .items]' '[0,[]]'
	test ! -e cache
	fill
	exits 0 cache --cache cache --json
	json '[.bytes, .items[].kind]' '[6000,"download","clone","download"]'
	exits 0 cache --cache cache
	grep -Eq '^download +2 +3.9 KiB' "$STDOUT"
}

test_trims_the_least_recently_used_and_nothing_foreign() {
	fill
	exits 0 cache --cache cache --clear --dry-run
	says 'would remove 3 items'
	exits 0 cache --cache cache --max-size 3K --json
	json '.removed[].path' "cache/$OLD"
	exits 0 cache --cache cache --older-than 10
	lists cache downloads/holiday.jpg "$NEW" git/mine.git/HEAD
	exits 0 cache --cache cache --clear
	lists cache downloads/holiday.jpg git/mine.git/HEAD
	exits 2 cache --cache cache --max-size 2Q
}

test_spares_what_another_run_is_fetching() {
	fill
	item "$NEW.part" 10 1
	exec {download}<"cache/$NEW.part" {clone}>"cache/$CLONE.lock"
	flock "$download"
	flock "$clone"
	exits 0 cache --cache cache --clear --json
	json '[.items[].kind]' '["clone","unfinished"]'
}

test_lists_all_that_commands_store_and_refuses_a_newer_format() {
	make_demo
	start_server
	serve "$SERVER/demo.tar.gz" demo.tar.gz
	recipe meta.yaml "$(pinned demo.tar.gz "$SERVER/demo.tar.gz"); patches: fix.patch"
	exits 0 check --cache cache
	exits 0 cache --cache cache --clear --json
	json '[.removed[].kind] | sort' '["digest","download","url"]'
	lists cache format
	write cache/format 'feedpatch cache 2'
	exits 2 prepare --cache cache --into out
	says 'has format 2' 'update feedpatch'
	exits 2 cache --cache cache --clear
}

test_a_digest_never_changes_a_verdict() {
	make_demo
	local check=(check --source demo.tar.gz --series series --cache cache --json)
	exits 0 "${check[@]}"
	cp "$STDOUT" first
	local digest
	digest=$(stat -c %i cache/digests/*)
	exits 0 "${check[@]}"
	cmp first "$STDOUT"
	equal "$(stat -c %i cache/digests/*)" "$digest"
	sed -i s/two/2wo/ cache/digests/*
	exits 0 "${check[@]}"
	cmp first "$STDOUT"
	write demo-1.0/src/calc.c one 2 three
	tar czf demo.tar.gz demo-1.0
	exits 1 "${check[@]}"
	json '.patches[0].verdict' merged
}
