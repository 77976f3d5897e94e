#include "sim/input/files/terminal_text.hpp"

#include <algorithm>
#include <array>
#include <iterator>
#include <sstream>

namespace racksim {

std::string without_invisibles(std::string_view line) {
  constexpr std::array<std::string_view, 3> spaces{"\u00a0", "\u200b", "\ufeff"};
  std::string visible;
  visible.reserve(line.size());
  while (!line.empty()) {
    const auto* space =
        std::ranges::find_if(spaces, [&](std::string_view each) { return line.starts_with(each); });
    std::size_t length = 1;
    if (space != spaces.end()) {
      length = space->size();
      visible += ' ';
    } else if (line.starts_with("\x1b[")) {
      length = std::min(line.find_first_not_of("0123456789;", 2), line.size() - 1) + 1;
      visible.append(length, ' ');
    } else {
      visible += line.front();
    }
    line.remove_prefix(length);
  }
  return visible;
}

std::vector<std::string> visible_words(std::string_view line) {
  std::istringstream stream{without_invisibles(line)};
  return {std::istream_iterator<std::string>{stream}, {}};
}

}  // namespace racksim
