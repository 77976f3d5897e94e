// Bounds on YAML input: far above real use, and low enough that a runaway file is refused at once.
#pragma once

#include <cstddef>

namespace racksim::yaml_limits {

inline constexpr std::size_t file_bytes = 4U << 20U;
inline constexpr std::size_t depth = 64;
inline constexpr std::size_t nodes = 250'000;  ///< Keys and values, with the copies that aliases make.
inline constexpr std::size_t text_bytes = 32U << 20U;  ///< With the copies that aliases make.
inline constexpr std::size_t extended_files = 32;

}  // namespace racksim::yaml_limits
