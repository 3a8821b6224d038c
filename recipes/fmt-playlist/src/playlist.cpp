// Prints a range that has free begin and end functions, which fmt 8.1 cannot without a rule.
#include <fmt/ranges.h>

namespace music {

struct playlist {
	int seconds[3];
};

const int *begin(const playlist &list)
{
	return list.seconds;
}

const int *end(const playlist &list)
{
	return list.seconds + 2;
}

} // namespace music

int main()
{
	const music::playlist list{ { 185, 240, 97 } };

	fmt::print("tracks: {}\n", list);
	return 0;
}
