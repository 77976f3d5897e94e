#include "sim/input/neural/depths.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "sim/core/text.hpp"

namespace racksim {
namespace {

void add_depth_range(const Field& field, std::int64_t layers, Depths& depths) {
  const std::string& text = field.text();
  const auto number = [&](std::size_t from, std::size_t to, double least) {
    Node part = Node::scalar(std::string{trimmed(text.substr(from, to - from))}, field.node->origin);
    if (part.text.empty() || part.text.find_first_not_of("0123456789") != std::string::npos)
      field.fail("'{}' names no layers; write them as 3, 0..2, 3..47/4 or mtp", text);
    return static_cast<std::int64_t>(Field{&part, field.path}.number(Dimension::count, {least, true, 1e6}));
  };
  const std::size_t slash = text.find('/');
  const std::size_t dots = text.substr(0, slash).find("..");
  const std::int64_t first = number(0, dots, 0);
  const std::int64_t last = dots == std::string::npos ? first : number(dots + 2, slash, real(first));
  const std::int64_t step = slash == std::string::npos ? 1 : number(slash + 1, std::string::npos, 1);
  if (last >= layers) field.fail("'{}' is past the last layer; they are numbered 0..{}", text, layers - 1);
  for (std::int64_t depth = first; depth <= last; depth += step) depths.insert(depth);
}

}  // namespace

Depths read_depths(const Field& field, std::int64_t layers, std::int64_t mtp_layers) {
  Depths depths;
  for (const Field& item : field.node->is_list() ? field.items() : std::vector{field}) {
    if (lower_case(item.text()) != "mtp") {
      add_depth_range(item, layers, depths);
      continue;
    }
    if (mtp_layers == 0) item.fail("the model has no 'mtp_layers'");
    for (std::int64_t each = 0; each < mtp_layers; ++each) depths.insert(layers + each);
  }
  return depths;
}

Node depths_node(Depths depths, std::int64_t layers, const Origin& origin) {
  constexpr std::int64_t longest_step = 16;
  Node list = Node::list(origin);
  const bool has_mtp = std::erase_if(depths, [&](std::int64_t depth) { return depth >= layers; }) > 0;
  while (!depths.empty()) {
    const std::int64_t first = *depths.begin();
    std::int64_t most = 0;
    std::int64_t its_step = 1;
    for (std::int64_t step = 1; step <= longest_step; ++step) {
      std::int64_t count = 1;
      while (depths.contains(first + count * step)) ++count;
      if (count > most) its_step = step;
      most = std::max(most, count);
    }
    for (std::int64_t each = 0; each < most; ++each) depths.erase(first + each * its_step);
    std::string text = std::to_string(first);
    if (most > 1) text += fmt::format("..{}", first + (most - 1) * its_step);
    if (its_step > 1) text += fmt::format("/{}", its_step);
    list.children.push_back(Node::scalar(std::move(text), origin));
  }
  if (has_mtp) list.children.push_back(Node::scalar("mtp", origin));
  return list;
}

}  // namespace racksim
