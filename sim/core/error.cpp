#include "sim/core/error.hpp"

namespace racksim {
namespace {

std::string joined(std::string head, std::string_view tail) {
  if (!head.empty() && !tail.empty()) head += ": ";
  return head.append(tail);
}

}  // namespace

std::string Origin::text() const {
  std::string place = file;
  if (line > 0) place.append(":").append(std::to_string(line));
  if (line > 0 && column > 0) place.append(":").append(std::to_string(column));
  return joined(place, key);
}

InputError::InputError(const Origin& origin, std::string_view problem)
    : std::runtime_error{joined(origin.text(), problem)},
      file_length_{joined(origin.text(), problem).size() - joined(origin.key, problem).size()} {}

void report_bug(std::string_view invariant) { throw Bug{joined("broken invariant", invariant)}; }

}  // namespace racksim
