version: 1
rules:
- {name: a, files: x, find: "e: ", replace: "e: e\n", count: 2}
