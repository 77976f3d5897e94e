#include "sim/study/layouts/layout.hpp"

#include <array>

#include <fmt/core.h>

#include "sim/core/text.hpp"
#include "sim/input/yaml/merge.hpp"

namespace racksim::layouts {
namespace {

struct Axis {
  std::string_view key;
  std::int64_t Pool::* value;
  std::int64_t usual;
};

constexpr std::array<Axis, 5> axes{{{"data", &Pool::data, 1},
                                    {"tensor", &Pool::tensor, 1},
                                    {"pipeline", &Pool::pipeline, 1},
                                    {"expert", &Pool::expert, 1},
                                    {"redundant_experts", &Pool::redundant_experts, 0}}};

void erase_axes(Node& map) {
  Node* parallel = map.find("parallel");
  if (parallel == nullptr) return;
  for (const Axis& axis : axes) parallel->erase(axis.key);
  if (parallel->children.empty()) map.erase("parallel");
}

void write_pool(Node& map, const Pool& pool) {
  const Origin origin = map.origin;
  const auto set = [&](const std::string& path, std::int64_t value) {
    set_path(map, path, Node::scalar(std::to_string(value), origin), origin);
  };
  set("replicas", pool.replicas);
  if (pool.tensor > 0) {
    erase_axes(map);
    for (const Axis& axis : axes) {
      if (pool.*axis.value != axis.usual) set(fmt::format("parallel.{}", axis.key), pool.*axis.value);
    }
    if (Node* parallel = map.find("parallel"); parallel != nullptr && pool.expert == 1)
      parallel->erase("expert_skew");
  }
  if (pool.overlap == true) map.set("overlap", Node::scalar("two_batch", origin));
  if (pool.overlap == false) map.erase("overlap");
  if (pool.max_batch > 0) set("batching.max_batch", pool.max_batch);
  if (pool.max_tokens > 0) set("batching.max_tokens", pool.max_tokens);
}

void write_draft(Node& map, std::optional<std::int64_t> tokens) {
  if (tokens == 0) map.erase("speculation");
  if (Node* speculation = map.find("speculation"); speculation != nullptr && speculation->is_map() && tokens)
    speculation->set("tokens", Node::scalar(std::to_string(*tokens), speculation->origin));
}

std::string draft_words(const Pool& pool) {
  return pool.draft > 0 ? fmt::format(", draft {}", pool.draft.value_or(0)) : "";
}

Node& map_at(Node& parent, std::string_view key) {
  Node* child = parent.find(key);
  return child != nullptr && child->is_map() ? *child : parent.set(key, Node::map(parent.origin));
}

}  // namespace

Role role_of(const Layout& layout, std::size_t pool) {
  if (layout.size() == 1) return Role::whole;
  return pool == 0 ? Role::prefill : Role::decode;
}

std::string_view pool_key(Role role) {
  if (role == Role::whole) return {};
  return role == Role::prefill ? "prefill" : "decode";
}

std::string describe_parallel(const Pool& pool) {
  std::vector<std::string> words;
  for (const Axis& axis : axes) {
    if (pool.*axis.value > axis.usual) words.push_back(fmt::format("{} {}", axis.key, pool.*axis.value));
  }
  if (pool.overlap == true) words.emplace_back("overlap");
  return words.empty() ? "1 device" : join(words, " ");
}

std::string describe_variant(const Pool& pool) { return describe_parallel(pool) + draft_words(pool); }

std::string describe(const Layout& layout) {
  const Pool& first = layout.front();
  const Pool& last = layout.back();
  std::string text = fmt::format("{} x {}", first.replicas, describe_parallel(first));
  if (layout.size() > 1)
    text = fmt::format("prefill {} + decode {} x {}", text, last.replicas, describe_parallel(last));
  text += fmt::format(", batch {}", last.max_batch);
  if (first.max_tokens > 0) text += fmt::format(", {} tokens", first.max_tokens);
  return text + draft_words(last);
}

Node keys_of(Node deployment, Role role) {
  const Node* found = find_at(deployment, {"pools", pool_key(role == Role::whole ? Role::decode : role)});
  Node own = found != nullptr && found->is_map() ? *found : Node::map(deployment.origin);
  if (role == Role::whole)
    std::erase_if(own.children, [](const Node& key) { return key.key != "speculation"; });
  own.overrides = false;
  deployment.erase("pools");
  merge_into(deployment, std::move(own));
  return deployment;
}

Node laid_out(Node deployment, const Layout& layout) {
  if (layout.size() == 1) deployment = keys_of(std::move(deployment), Role::whole);
  write_draft(deployment, layout.back().draft);
  if (layout.back().overlap) deployment.erase("overlap");
  if (layout.size() == 1) {
    write_pool(deployment, layout.front());
    return deployment;
  }
  deployment.erase("replicas");
  if (layout.front().tensor > 0) erase_axes(deployment);
  if (Node* batching = deployment.find("batching")) {
    if (layout.front().max_batch > 0 && layout.back().max_batch > 0) batching->erase("max_batch");
    if (layout.front().max_tokens > 0 && layout.back().max_tokens > 0) batching->erase("max_tokens");
  }
  for (std::size_t pool = 0; pool < layout.size(); ++pool) {
    Node& map = map_at(map_at(deployment, "pools"), pool_key(role_of(layout, pool)));
    write_draft(map, layout.back().draft);
    write_pool(map, layout[pool]);
  }
  return deployment;
}

}  // namespace racksim::layouts
