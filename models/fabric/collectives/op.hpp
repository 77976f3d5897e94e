#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace racksim {

enum class CollectiveOp : std::uint8_t { all_reduce, all_gather, reduce_scatter, all_to_all, broadcast };
inline constexpr std::array<std::string_view, 5> collective_op_names{
    "all_reduce", "all_gather", "reduce_scatter", "all_to_all", "broadcast"};

}  // namespace racksim
