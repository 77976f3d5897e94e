// Mutates a scenario as a tree. Changed bytes seldom get past the YAML and the names of keys; an extreme
// number, or a part of another scenario, reaches the checks and the arithmetic behind them.
#include <algorithm>
#include <array>
#include <functional>
#include <map>
#include <random>

#include "sim/input/yaml/node.hpp"
#include "tests/fuzz/fuzzing.hpp"

namespace racksim::testing {
namespace {

constexpr std::array extremes{
    "0",    "1",    "2",     "3",     "-1",   "0.5",  "1e-9",       "1e-300",
    "1e4",  "1e6",  "1e7",   "1e9",   "1e12", "1e15", "2147483648", "9007199254740992",
    "1e19", "1e30", "1e290", "5e-324"};

// NOLINTNEXTLINE(bugprone-random-generator-seed): libFuzzer gives a seed for each mutation.
class TreeMutator {
 public:
  std::string mutated(Node root, unsigned seed) {
    random_.seed(seed);
    remember(root);
    for (std::size_t left = 1 + below(3); left > 0; --left) {
      std::vector<Node*> nodes;
      gather(root, nodes);
      change(nodes);
    }
    return to_yaml(root);
  }

 private:
  static void gather(Node& node, std::vector<Node*>& nodes) {
    nodes.push_back(&node);
    for (Node& child : node.children) gather(child, nodes);
  }

  static bool is_number(const Node* node) {
    return node->is_scalar() && node->text.find_first_of("0123456789") == 0;
  }

  std::size_t below(std::size_t count) { return random_() % count; }

  /// Keeps one map for each key that it has been seen to hold, so that rare keys are as likely as usual ones.
  void remember(const Node& node) {
    for (const Node& child : node.children) {
      if (node.is_map() && holders_.size() < most_holders &&
          (!holders_.contains(child.key) || below(50) == 0))
        holders_[child.key] = node;
      remember(child);
    }
  }

  void change(std::vector<Node*>& nodes) {
    if (below(2) == 0) {
      std::erase_if(nodes, std::not_fn(is_number));
      if (!nodes.empty()) make_extreme(nodes[below(nodes.size())]->text);
      return;
    }
    std::erase_if(nodes, [](const Node* node) { return node->children.empty(); });
    if (nodes.empty()) return;
    Node& parent = *nodes[below(nodes.size())];
    const auto child = parent.children.begin() + static_cast<std::ptrdiff_t>(below(parent.children.size()));
    if (below(5) == 0) {
      parent.children.erase(child);
    } else if (parent.is_list()) {
      parent.children.push_back(*child);
    } else if (const auto holder = holders_.find(child->key); holder != holders_.end()) {
      // A map that has one key in common is likely of the same kind.
      const Node& graft = holder->second.children[below(holder->second.children.size())];
      parent.set(graft.key, graft);
    }
  }

  /// The unit stays.
  void make_extreme(std::string& text) {
    text.replace(0, text.find_first_not_of("0123456789._e+-"), extremes.at(below(extremes.size())));
  }

  static constexpr std::size_t most_holders = 2000;

  std::minstd_rand random_;
  std::map<std::string, Node> holders_;
};

}  // namespace
}  // namespace racksim::testing

std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size, std::size_t room, unsigned seed) {
  using namespace racksim::testing;
  static TreeMutator mutator;
  if (seed % 2 == 0) {
    const auto root = unless_refused([&] { return racksim::parse_yaml(as_text(data, size), "", {}); });
    if (const std::string text = root ? mutator.mutated(*root, seed) : ""; root && text.size() <= room)
      return static_cast<std::size_t>(std::ranges::copy(text, data).out - data);
  }
  return LLVMFuzzerMutate(data, size, room);
}
