// Output that was captured from a terminal or copied from a web page.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace racksim {

/// Spaces take the place of colour codes and of no-break and zero-width spaces, so columns stay.
std::string without_invisibles(std::string_view line);

/// What lies between a line's blanks, visible or not.
std::vector<std::string> visible_words(std::string_view line);

}  // namespace racksim
