// Reads an option's value as a scenario's would be read, and reports bad input at the option's name.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "sim/cli/command.hpp"
#include "sim/core/parameter.hpp"
#include "sim/core/units.hpp"

namespace racksim::cli {

/// Each reads an option that was given.
std::string option_text(const Arguments& arguments, std::string_view name);
double option_number(const Arguments& arguments, std::string_view name, Dimension dimension,
                     const Bounds& bounds);
std::size_t option_choice(const Arguments& arguments, std::string_view name,
                          const std::vector<std::string_view>& choices);
template <class Enum>
Enum option_enum(const Arguments& arguments, std::string_view name, std::span<const std::string_view> names) {
  return static_cast<Enum>(option_choice(arguments, name, {names.begin(), names.end()}));
}
/// A quantity, or a plain number of bytes.
Bytes option_bytes(const Arguments& arguments, std::string_view name);

/// From 1 to `most`, or `otherwise` if the option was not given.
std::size_t option_count(const Arguments& arguments, std::string_view name, double most,
                         std::size_t otherwise);

/// `text` is the option's value, or one item of it.
std::int64_t count_in(std::string text, std::string_view name, const Bounds& bounds);

}  // namespace racksim::cli
