# `make bench` prints the tables of docs/performance.md; `make bench BENCH='scaling --runs 3'` some.

.PHONY: bench

bench: $(PROGRAM)
	@python3 -B tests/bench/bench.py --program $(PROGRAM) $(BENCH)
