// Scalars as a scenario writes them: numbers with their units, flags and seeds.
// Units are case-sensitive, since `Gb/s` and `GB/s` differ eightfold. Ranges are the caller's to check.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "sim/core/dimension.hpp"
#include "sim/core/error.hpp"

namespace racksim {

/// The finite value of `250 ns` or `2.5e10 B/s` in base units, with its sign. Under a decimal prefix it is
/// the nearest double. A count is whole and at most 2^53 in size, so it is exact.
double parse_quantity(std::string_view text, Dimension dimension, const Origin& origin);

/// How a dimension is written.
struct Spelling {
  std::string_view noun;  ///< With its article.
  std::string_view example;
  std::vector<std::string> units;  ///< One is empty if a bare number will do.
};

Spelling spelling_of(Dimension dimension);

/// `true` or `false`, in any letter case.
bool parse_flag(std::string_view text, const Origin& origin);

/// A whole number from 0 to 2^64 - 1.
std::uint64_t parse_seed(std::string_view text, const Origin& origin);

}  // namespace racksim
