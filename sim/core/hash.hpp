// FNV-1a: a hash that is the same on every platform and in every release, which std::hash is not.
#pragma once

#include <cstdint>
#include <string_view>

namespace racksim {

inline constexpr std::uint64_t empty_hash = 0xcbf29ce484222325;

/// Pass an earlier result as `hash` to continue it over more bytes.
constexpr std::uint64_t stable_hash(std::string_view bytes, std::uint64_t hash = empty_hash) {
  for (const char byte : bytes) hash = (hash ^ static_cast<unsigned char>(byte)) * 0x100000001b3;
  return hash;
}

}  // namespace racksim
