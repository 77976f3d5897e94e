#include "sim/input/neural/hugging_face/family.hpp"

#include <algorithm>
#include <cctype>
#include <cmath>
#include <functional>
#include <ranges>
#include <span>

#include "sim/core/text.hpp"
#include "sim/input/neural/depths.hpp"
#include "sim/input/neural/hugging_face/families.hpp"
#include "sim/input/neural/hugging_face/json_keys.hpp"
#include "sim/input/neural/layer_keys.hpp"

namespace racksim::hugging_face {
namespace {

std::span<const Node> one_or_all(const Node& node) {
  return node.is_list() ? std::span{node.children} : std::span{&node, 1};
}

bool is_literal(const Node& source) {
  return source.is_scalar() &&
         (source.text.starts_with('=') || source.text == "true" || source.text == "false" ||
          std::isdigit(static_cast<unsigned char>(source.text.front())) != 0);
}

void collect_config_keys(const Node& mapping, std::set<std::string>& keys) {
  if (mapping.is_scalar()) keys.insert(mapping.text);
  for (const Node& child : mapping.children) collect_config_keys(child, keys);
}

class Translator {
 public:
  Translator(Field text, Field root)
      : text_{std::move(text)},
        root_{std::move(root)},
        family_{&family_of(text_)},
        shape_{Node::map(origin())} {}

  Translation run() && {
    put_keys(*family_, shape_);
    MapReader counts{{&shape_}, llm_section()};
    layers_ = counts.count("layers");
    mtp_layers_ = counts.count("mtp_layers");
    for (const Node& list : family_->find("lists")->children) check_list(list);
    modules_.resize(static_cast<std::size_t>(layers_ + mtp_layers_));
    name_modules(*family_, every_depth());
    for (const Node& group : family_->find("groups")->children) apply(group);
    std::erase_if(shape_.children,
                  [](const Node& entry) { return entry.text == llm_section().find(entry.key)->fallback; });
    if (!groups_.children.empty()) shape_.set("groups", std::move(groups_));

    std::set<std::string> consulted;
    collect_config_keys(*family_, consulted);
    refuse_foreign_features(text_, consulted);
    return {std::move(shape_), std::move(modules_)};
  }

 private:
  [[nodiscard]] const Origin& origin() const { return text_.node->origin; }

  [[nodiscard]] std::optional<Field> config_value(const std::string& name) const {
    return name.starts_with("outer.") ? value_at(root_, name.substr(6)) : value_at(text_, name);
  }

  /// The first that there is. A null in the config puts any default aside.
  [[nodiscard]] std::optional<Node> value_of(const Node& sources) const {
    bool said_null = false;
    for (const Node& source : one_or_all(sources)) {
      if (const Node* factors = source.find("product")) {
        const auto& both = factors->children;
        return Node::scalar(std::to_string(count_of(both.front()) * count_of(both.back())), origin());
      }
      if (const Node* list = source.find("length")) {
        if (const std::size_t length = entries_of(list->text).size(); length > 0)
          return Node::scalar(std::to_string(length), origin());
      } else if (is_literal(source)) {
        if (said_null) return std::nullopt;
        return Node::scalar(source.text.substr(source.text.starts_with('=') ? 1 : 0), origin());
      } else if (const std::optional<Field> found = config_value(source.text)) {
        const std::optional<Precision> precision = torch_precision(found->text());
        return Node::scalar(precision ? std::string{name_of(*precision)} : found->text(),
                            found->node->origin);
      }
      said_null = said_null || text_.node->find(source.text) != nullptr;
    }
    return std::nullopt;
  }

  [[noreturn]] void fail_without(const Node& sources) const {
    const Node& first = one_or_all(sources).front();
    text_.fail("this config needs '{}'; add it, or write the model's shape in the scenario",
               first.is_map() ? first.children.front().text : first.text);
  }

  [[nodiscard]] std::int64_t count_of(const Node& sources, double least = 0) const {
    std::optional<Node> value = value_of(sources);
    if (!value) fail_without(sources);
    return whole_number({&*value, one_or_all(sources).front().text}, least);
  }

  [[nodiscard]] bool applies(const Node& rule) const {
    const auto holds = [&](std::string_view condition, bool wanted) {
      const Node* sources = rule.find(condition);
      if (sources == nullptr) return true;
      const std::optional<Node> value = value_of(*sources);
      return wanted == (value && value->text != "0" && lower_case(value->text) != "false");
    };
    return holds("if", true) && holds("and", true) && holds("unless", false);
  }

  void put_keys(const Node& mapping, Node& target) const {
    const Node* keys = mapping.find("keys");
    if (keys == nullptr) return;
    for (const Node& sources : keys->children) {
      const Node& last = one_or_all(sources).back();
      if (std::optional<Node> value = value_of(sources)) {
        target.set(sources.key, std::move(*value));
      } else if (last.text != "unset" && !is_literal(last)) {
        fail_without(sources);
      }
    }
  }

  /// One for each layer, in lower case, from a list or from a pattern of letters.
  [[nodiscard]] std::vector<std::string> entries_of(const std::string& name) const {
    std::vector<std::string> entries;
    const std::optional<Field> found = config_value(name);
    if (found && found->node->is_scalar() && name.ends_with("pattern")) {
      for (const char letter : lower_case(found->text())) entries.emplace_back(1, letter);
    } else if (found && found->node->is_list()) {
      for (const Field& item : items_at(text_, name)) entries.push_back(lower_case(item.text()));
    }
    return entries;
  }

  void check_list(const Node& allowed) const {
    const std::vector<std::string> entries = entries_of(allowed.key);
    if (entries.empty()) return;
    const Field list = *config_value(allowed.key);
    std::vector<std::string> names;
    std::ranges::transform(allowed.children, std::back_inserter(names), &Node::text);
    for (const std::string& entry : entries) {
      if (std::ranges::count(names, entry) == 0)
        list.fail("layers of type '{}' cannot be modelled in this family, only: {}", entry, join(names));
    }
    // Some lists go on into the MTP layers.
    if (std::ssize(entries) < layers_ || std::ssize(entries) > layers_ + mtp_layers_)
      list.fail("has {} entries, but 'num_hidden_layers' is {}", entries.size(), layers_);
  }

  [[nodiscard]] std::optional<Depths> numbered(const Node& rule) const {
    const std::string& name = rule.find("numbers")->text;
    if (!config_value(name)) return std::nullopt;
    const std::int64_t first =
        rule.find("counting_from") != nullptr ? count_of(*rule.find("counting_from")) : 0;
    Depths depths;
    for (const Field& item : items_at(text_, name)) {
      for (const auto part : std::views::split(item.text(), ',')) {
        Node number = Node::scalar(std::string{trimmed({part.begin(), part.end()})}, item.node->origin);
        const Bounds bounds{real(first), true, real(layers_ + mtp_layers_ + first - 1)};
        depths.insert(std::llround(Field{&number, item.path}.number(Dimension::count, bounds)) - first);
      }
    }
    return depths;
  }

  /// Empty if the config lacks what the rule goes by.
  [[nodiscard]] std::function<bool(std::int64_t)> test_of(const Node& rule) const {
    if (const Node* list = rule.find("list")) {
      std::vector<std::string> entries = entries_of(list->text);
      if (entries.empty()) return {};
      return [entries = std::move(entries), wanted = one_or_all(*rule.find("is"))](std::int64_t depth) {
        return std::ranges::count(wanted, entries.at(static_cast<std::size_t>(depth)), &Node::text) > 0;
      };
    }
    if (rule.find("numbers") != nullptr) {
      std::optional<Depths> depths = numbered(rule);
      if (!depths) return {};
      return [depths = std::move(*depths)](std::int64_t depth) { return depths.contains(depth); };
    }
    if (const Node* period = rule.find("every")) {
      const std::int64_t after = rule.find("after") != nullptr ? count_of(*rule.find("after")) : 0;
      return [after, step = count_of(*period, 1)](std::int64_t depth) {
        return std::max<std::int64_t>(0, depth + 1 - after) % step == 0;
      };
    }
    const Node* last = rule.find("last");
    const std::int64_t from = last != nullptr ? layers_ - count_of(*last) : count_of(*rule.find("from"));
    return [from](std::int64_t depth) { return depth >= from; };
  }

  [[nodiscard]] Depths depths_of(const Node& rules) const {
    Depths depths;
    for (const Node& rule : one_or_all(rules)) {
      const auto test = applies(rule) ? test_of(rule) : nullptr;
      if (!test && rule.find("required") != nullptr) fail_without(rule);
      if (!test) continue;
      for (std::int64_t depth = 0; depth < layers_; ++depth) {
        if (test(depth) == (rule.find("not") == nullptr)) depths.insert(depth);
      }
      break;
    }
    return depths;
  }

  [[nodiscard]] Depths every_depth(std::int64_t from = 0) const {
    const auto all = std::views::iota(from, layers_ + mtp_layers_);
    return {all.begin(), all.end()};
  }

  void name_modules(const Node& mapping, const Depths& depths) {
    const Node* parts = mapping.find("modules");
    if (parts == nullptr) return;
    for (const std::int64_t depth : depths) {
      for (const Node& part : parts->children) {
        std::vector<std::string>& names = modules_[static_cast<std::size_t>(depth)][part.key] = {};
        std::ranges::transform(one_or_all(part), std::back_inserter(names), &Node::text);
      }
    }
  }

  void apply(const Node& group) {
    const Node* some = group.find("if_any");
    if (!applies(group) || (some != nullptr && depths_of(*some).empty())) return;
    const Node* at = group.find("at");
    Depths depths = at != nullptr ? depths_of(*at) : every_depth();
    if (group.find("mtp") != nullptr) depths.merge(every_depth(layers_));
    if (depths.empty()) return;
    name_modules(group, depths);
    const Node* counter = group.find("count_as");
    if (at == nullptr || counter != nullptr) {
      put_keys(group, shape_);
      if (counter != nullptr && std::ssize(depths) < layers_)
        shape_.set(counter->text, Node::scalar(std::to_string(depths.size()), origin()));
      return;
    }
    Node own = Node::map(origin());
    own.set("at", depths_node(std::move(depths), layers_, origin()));
    put_keys(group, own);
    groups_.set(group.key, std::move(own));
  }

  Field text_;
  Field root_;
  const Node* family_;
  Node shape_;
  Node groups_ = Node::map(origin());
  std::vector<ModuleNames> modules_;
  std::int64_t layers_ = 0;
  std::int64_t mtp_layers_ = 0;
};

}  // namespace

Translation translate(const Field& text, const Field& root) { return Translator{text, root}.run(); }

}  // namespace racksim::hugging_face
