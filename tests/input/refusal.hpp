#pragma once

#include <string>
#include <string_view>

#include "sim/core/error.hpp"

namespace racksim::testing {

/// The message of the InputError that `read` throws, or `accepted`.
template <class Read>
std::string refusal_of(Read read) {
  try {
    read();
  } catch (const InputError& error) {
    return error.what();
  }
  return "accepted";
}

/// Compares equal to any text that holds it, so that a failed check prints the whole text.
struct Holding {
  std::string_view part;

  friend bool operator==(const std::string& text, Holding holding) {
    return text.find(holding.part) != std::string::npos;
  }
};

/// ASCII text as UTF-16, low byte first, with a byte-order mark.
inline std::string as_utf16(std::string_view ascii) {
  std::string bytes = "\xff\xfe";
  for (const char letter : ascii) bytes.append({letter, '\0'});
  return bytes;
}

}  // namespace racksim::testing
