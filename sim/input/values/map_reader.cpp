#include "sim/input/values/map_reader.hpp"

#include <algorithm>
#include <cctype>
#include <cmath>
#include <utility>

#include <fmt/core.h>

#include "sim/core/mapped.hpp"
#include "sim/core/text.hpp"
#include "sim/input/values/distribution_reader.hpp"
#include "sim/input/values/quantity.hpp"

namespace racksim {
namespace {

const Node* written_by_user(const Node& node) {
  if (!node.origin.file.starts_with(built_in_prefix)) return &node;
  for (const Node& child : node.children) {
    if (const Node* found = written_by_user(child)) return found;
  }
  return nullptr;
}

std::string limit_text(double limit, Dimension dimension) {
  if (dimension == Dimension::share) return format_number(100 * limit) + "%";
  if (dimension == Dimension::time) return format_seconds(limit);
  if (dimension == Dimension::size) return format_bytes(Bytes{limit});
  return format_number(limit);
}

std::string bounds_text(const Bounds& bounds, Dimension dimension) {
  const std::string least = limit_text(bounds.least, dimension);
  const std::string lower = (bounds.least_allowed ? "at least " : "above ") + least;
  return std::isinf(bounds.most) ? lower : lower + " and at most " + limit_text(bounds.most, dimension);
}

bool is_user_name(std::string_view name) {
  const auto inner = [](unsigned char letter) {
    return std::isalnum(letter) != 0 || letter == '_' || letter == '-';
  };
  return !name.empty() && std::isalpha(static_cast<unsigned char>(name.front())) != 0 &&
         std::ranges::all_of(name, inner);
}

bool in_any_variant(const Family& family, std::string_view name) {
  return std::ranges::any_of(family.variants,
                             [&](const Section& variant) { return variant.find(name) != nullptr; });
}

[[noreturn]] void fail_at_key(const Field& map, const Node& entry, std::string_view problem) {
  Origin origin = entry.key_origin.file.empty() ? entry.origin : entry.key_origin;
  origin.key = map.path;
  throw InputError{origin, problem};
}

}  // namespace

Origin Field::origin() const {
  const Node* blamed = written_by_user(*node);
  if (blamed == nullptr) blamed = node;
  // A block map begins on the line after its key, and an empty value has no place of its own.
  Origin origin = !blamed->is_scalar() && blamed->key_origin.line > 0 ? blamed->key_origin : blamed->origin;
  origin.key = path;
  return origin;
}

void Field::fail(std::string_view problem) const { throw InputError{origin(), problem}; }

const std::string& Field::text() const {
  if (node->is_null()) fail("needs a value");
  if (!node->is_scalar()) fail("expected a single value, not a {}", node->is_map() ? "map" : "list");
  return node->text;
}

double Field::number(Dimension dimension, const Bounds& bounds) const {
  const double value = parse_quantity(text(), dimension, origin());
  if (!bounds.hold(value))
    fail("'{}' is out of range; it must be {}", text(), bounds_text(bounds, dimension));
  return value;
}

Field Field::child(Node& entry) const { return {&entry, path.empty() ? entry.key : path + "." + entry.key}; }

std::vector<Field> Field::items() const {
  if (!node->is_list() || node->children.empty())
    fail("expected a list of one or more items, such as [a, b]");
  std::vector<Field> items;
  items.reserve(node->children.size());
  for (Node& item : node->children) items.push_back({&item, fmt::format("{}.{}", path, items.size())});
  return items;
}

std::vector<Field> Field::entries() const {
  if (!node->is_map()) fail("expected a map, such as {name: value}");
  std::vector<Field> entries;
  for (Node& entry : node->children) {
    if (entry.is_null() && entry.text.empty())
      child(entry).fail("is empty; give it a value, or write null to delete it");
    if (!entry.is_null()) entries.push_back(child(entry));
  }
  return entries;
}

std::vector<Field> Field::named_entries() const {
  std::vector<Field> named = entries();
  for (const Field& entry : named) {
    if (is_user_name(entry.node->key)) continue;
    fail_at_key(*this, *entry.node,
                fmt::format("'{}' is not a name; start with a letter, then use letters, digits, '_' and '-'",
                            entry.node->key));
  }
  return named;
}

void Field::expand_bare_name(std::string_view discriminator) const {
  if (!node->is_scalar()) return;
  Node name = Node::scalar(std::exchange(node->text, {}), node->origin);
  name.folder = node->folder;
  node->shape = Node::Shape::map;
  node->key_origin = {};
  node->set(discriminator, std::move(name));
}

MapReader::MapReader(Field map, const Section& section) : map_{std::move(map)}, sections_{&section} {
  require_map();
  check_keys(nullptr);
}

MapReader::MapReader(Field map, const Family& family) : map_{std::move(map)}, sections_{&family.common} {
  map_.expand_bare_name(family.discriminator);
  require_map();
  const std::vector<std::string_view> names = mapped(family.variants, &Section::name);
  Node* chosen = map_.node->find(family.discriminator);
  if (chosen == nullptr)
    map_.fail("needs '{}', one of: {}", family.discriminator, join({names.begin(), names.end()}));
  variant_index_ = choose(map_.child(*chosen), names, family.discriminator);
  sections_.push_back(&family.variants[variant_index_]);
  // Setting only the discriminator keeps the keys that still apply and drops those of the variant it
  // replaced.
  if (chosen->overrides) {
    std::erase_if(map_.node->children, [&](const Node& entry) {
      return !entry.overrides && declared(entry.key) == nullptr && in_any_variant(family, entry.key);
    });
  }
  check_keys(&family);
}

bool MapReader::has(std::string_view name) const {
  const Node* entry = map_.node->find(parameter(name).name);
  return entry != nullptr && !entry->is_null();
}

Field MapReader::field(std::string_view name) {
  if (!has(name)) {
    const Parameter& wanted = parameter(name);
    if (wanted.fallback == required || wanted.fallback == no_default)
      map_.fail("needs '{}'. {}", name, wanted.help);
    fill(name, std::string{wanted.fallback});
  }
  return map_.child(*map_.node->find(name));
}

void MapReader::fill(std::string_view name, std::string text) {
  if (has(name)) return;
  Origin origin = map_.origin();
  map_.node->set(
      name, text == "{}" ? Node::map(std::move(origin)) : Node::scalar(std::move(text), std::move(origin)));
}

void MapReader::refuse(std::string_view name, std::string_view why) {
  if (has(name)) fail_at_key(map_, *map_.node->find(name), fmt::format("'{}' {}; remove it", name, why));
}

double MapReader::number(std::string_view name) {
  return field(name).number(parameter(name).dimension, parameter(name).bounds);
}

std::optional<double> MapReader::number_if_given(std::string_view name) {
  return has(name) ? std::optional{number(name)} : std::nullopt;
}

Duration MapReader::duration(std::string_view name) {
  const double seconds = number(name);
  if (seconds > horizon_seconds) field(name).fail("is longer than the 100 days that a run can last");
  return Duration::from_seconds(seconds);
}

Distribution MapReader::distribution(std::string_view name) {
  return read_distribution(field(name), parameter(name));
}

std::size_t MapReader::choice(std::string_view name) {
  return choose(field(name), parameter(name).choices, "value");
}

bool MapReader::flag(std::string_view name) {
  const Field value = field(name);
  return parse_flag(value.text(), value.origin());
}

Settings MapReader::settings() {
  Settings settings;
  for (const Parameter& each : sections_.back()->keys) {
    if (!has(each.name) && each.fallback == no_default) continue;
    if (each.form == Parameter::Form::flag) {
      settings.set(each.name, flag(each.name));
    } else if (each.form == Parameter::Form::choice) {
      settings.set(each.name, std::string{each.choices[choice(each.name)]});
    } else if (each.form == Parameter::Form::text) {
      settings.set(each.name, field(each.name).text());
    } else {
      settings.set(each.name, number(each.name));
    }
  }
  return settings;
}

const Parameter* MapReader::declared(std::string_view name) const {
  for (const Section* section : sections_) {
    if (const Parameter* found = section->find(name)) return found;
  }
  return nullptr;
}

const Parameter& MapReader::parameter(std::string_view name) const {
  const Parameter* found = declared(name);
  if (found == nullptr) report_bug(fmt::format("the key '{}' is declared before it is read", name));
  return *found;
}

void MapReader::require_map() const {
  if (map_.node->is_map()) return;
  const std::vector<Parameter>& keys = sections_.front()->keys;
  map_.fail(keys.empty() ? "expected a name or a map"
                         : fmt::format("expected a map, with keys such as '{}'", keys.front().name));
}

void MapReader::check_keys(const Family* family) {
  std::size_t absent = 0;
  for (const Section* section : sections_) absent += section->keys.size();
  for (Node& entry : map_.node->children) {
    if (const Parameter* found = declared(entry.key)) {
      --absent;
      const bool blank = entry.is_null() && entry.text.empty();
      if (blank && found->fallback != "{}") map_.child(entry).fail("needs a value. {}", found->help);
      continue;
    }
    if (family != nullptr && entry.key == family->discriminator) continue;
    const bool of_another_variant = family != nullptr && in_any_variant(*family, entry.key);
    if (of_another_variant && entry.is_null()) continue;
    std::vector<std::string> known;
    for (const Section* section : sections_) {
      for (const Parameter& each : section->keys) known.emplace_back(each.name);
    }
    const std::string hint = known.empty() ? "it takes no keys" : suggest(entry.key, known);
    fail_at_key(map_, entry,
                of_another_variant ? fmt::format("'{}' is not a key of {}; {}", entry.key, variant(), hint)
                                   : fmt::format("unknown key '{}'; {}", entry.key, hint));
  }
  // Filling in a default must not move the entries that other fields point to.
  map_.node->children.reserve(map_.node->children.size() + absent);
}

std::size_t choose(const Field& field, const std::vector<std::string_view>& choices, std::string_view noun) {
  const auto found = std::ranges::find(choices, lower_case(field.text()));
  if (found == choices.end()) {
    field.fail("unknown {} '{}'; {}", noun, field.text(),
               suggest(field.text(), {choices.begin(), choices.end()}));
  }
  field.node->text = *found;
  return static_cast<std::size_t>(found - choices.begin());
}

}  // namespace racksim
