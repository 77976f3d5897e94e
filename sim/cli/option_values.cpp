#include "sim/cli/option_values.hpp"

#include <cctype>
#include <utility>

#include <fmt/core.h>

#include "sim/input/values/map_reader.hpp"

namespace racksim::cli {
namespace {

Node option_node(std::string text, std::string_view name) {
  return Node::scalar(std::move(text), {fmt::format("--{}", name)});
}

}  // namespace

std::string option_text(const Arguments& arguments, std::string_view name) {
  return arguments.all(name).at(0);
}

double option_number(const Arguments& arguments, std::string_view name, Dimension dimension,
                     const Bounds& bounds) {
  Node node = option_node(option_text(arguments, name), name);
  return Field{&node}.number(dimension, bounds);
}

std::size_t option_choice(const Arguments& arguments, std::string_view name,
                          const std::vector<std::string_view>& choices) {
  Node node = option_node(option_text(arguments, name), name);
  return choose(Field{&node}, choices, name);
}

Bytes option_bytes(const Arguments& arguments, std::string_view name) {
  constexpr Bounds sizes{0, true, 1e15};
  const std::string text = option_text(arguments, name);
  const bool is_plain = !text.empty() && std::isdigit(static_cast<unsigned char>(text.back())) != 0;
  return Bytes{option_number(arguments, name, is_plain ? Dimension::count : Dimension::size, sizes)};
}

std::size_t option_count(const Arguments& arguments, std::string_view name, double most,
                         std::size_t otherwise) {
  if (!arguments.has(name)) return otherwise;
  return static_cast<std::size_t>(count_in(option_text(arguments, name), name, one_to(most)));
}

std::int64_t count_in(std::string text, std::string_view name, const Bounds& bounds) {
  Node node = option_node(std::move(text), name);
  return static_cast<std::int64_t>(Field{&node}.number(Dimension::count, bounds));
}

}  // namespace racksim::cli
