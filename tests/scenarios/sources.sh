# shellcheck shell=bash
# `sources`: finding the recipe and its variant, and files as people save them.

recipe() {
	write "$1/meta.yaml" '{% set version = "1.10" %}' 'package:' '  name: démo' \
		'  version: {{ version }}' 'source:' '  url: demo-{{ version }}-{{ flavour }}.tar.gz' \
		'  md5: 0123' '  patches:' '    - all.patch' '    - windows.patch  # [win]'
	write "$1/conda_build_config.yaml" 'flavour:' '  - plain  # [unix]' '  - dos    # [win]' '  - other'
}

test_a_feedstock_a_folder_and_a_file_are_one_recipe() {
	recipe 'my feedstock/recipe'
	for path in 'my feedstock' 'my feedstock/recipe/' 'my feedstock/recipe/meta.yaml'; do
		exits 0 sources "$path" --platform linux-64 --json
		json '[.version, .sources[0].urls, .sources[0].sha256, .sources[0].patches]' \
			'["1.10",["demo-1.10-plain.tar.gz"],null,["all.patch"]]'
	done
}

test_a_variant_file_gives_keys_and_the_platform() {
	recipe recipe
	write .ci_support/win_64_.yaml 'flavour:' '- chosen'
	exits 0 sources -m .ci_support/win_64_.yaml
	says 'démo 1.10 for win-64' demo-1.10-chosen.tar.gz windows.patch
}

test_files_as_people_save_them() {
	recipe clean
	exits 0 sources clean --platform win-64 --json
	cp "$STDOUT" expected
	mkdir crlf utf16
	for file in meta.yaml conda_build_config.yaml; do
		{ printf '\357\273\277' && sed 's/$/ \t\r/' "clean/$file"; } >"crlf/$file"
		iconv -f UTF-8 -t UTF-16 "clean/$file" >"utf16/$file"
	done
	for folder in crlf utf16; do
		exits 0 sources "$folder" --platform win-64 --json
		cmp expected "$STDOUT"
	done
	iconv -f UTF-8 -t UTF-16LE clean/meta.yaml >utf16/meta.yaml
	exits 2 sources utf16
	says 'save it as UTF-8'
}

test_mistakes_are_named() {
	exits 2 sources
	says 'no meta.yaml or recipe.yaml'
	recipe .
	exits 2 sources --platform linux64
	says 'did you mean linux-64?'
	rm conda_build_config.yaml
	exits 2 sources --json
	json .error.status 2
	says "meta.yaml:6: cannot tell the source" "'flavour' is not defined"
}

test_credentials_are_not_printed() {
	write meta.yaml 'package: {name: demo, version: "1.0"}' 'source:' \
		'  - url: https://me:hunter2@h.invalid/a.tgz?ref=v1&Private_Token=hunter2' \
		'  - git_url: https://hunter2@h.invalid/b.git' '  - git_url: ssh://git@h.invalid/c.git'
	exits 0 sources
	never_says hunter2
	exits 0 sources --json
	json '.sources[0].urls[0]' 'https://***@h.invalid/a.tgz?ref=v1&Private_Token=***'
	json '[.sources[1:][].git]' '["https://***@h.invalid/b.git","ssh://git@h.invalid/c.git"]'
}
