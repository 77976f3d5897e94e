// A hash of parsed rows, the same on every platform. Results record it, so it must never change.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "sim/core/hash.hpp"

namespace racksim {

class RowHash {
 public:
  void add_number(std::uint64_t number) {
    std::array<char, sizeof number> low_byte_first{};
    for (char& byte : low_byte_first) {
      byte = static_cast<char>(number & 0xffU);
      number >>= 8U;
    }
    value_ = stable_hash({low_byte_first.data(), low_byte_first.size()}, value_);
  }

  void add_text(std::string_view text) {
    add_number(text.size());
    value_ = stable_hash(text, value_);
  }

  [[nodiscard]] std::uint64_t value() const { return value_; }

 private:
  std::uint64_t value_ = empty_hash;
};

}  // namespace racksim
