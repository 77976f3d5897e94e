#include "sim/input/schema/definitions.hpp"

#include <algorithm>
#include <cctype>
#include <cmath>

#include <fmt/core.h>

#include "sim/core/mapped.hpp"
#include "sim/core/text.hpp"
#include "sim/input/values/distribution_reader.hpp"
#include "sim/input/values/quantity.hpp"

namespace racksim::schema {
namespace {

/// A name that needs no escapes in a reference.
std::string identifier(std::string_view name) {
  std::string safe;
  for (const char letter : name) {
    if (letter == ' ') safe += '-';
    if (std::isalnum(static_cast<unsigned char>(letter)) != 0 || letter == '.' || letter == '_' ||
        letter == '-')
      safe += letter;
  }
  return safe;
}

std::string_view bare_noun(Dimension dimension) {
  const std::string_view noun = spelling_of(dimension).noun;
  return noun.substr(noun.find(' ') + 1);
}

/// Draft 7 ignores whatever stands beside a reference.
Json extensible(const Json& schema) {
  return schema.contains("$ref") ? Json{{"allOf", Json::array({schema})}} : schema;
}

Json limit(double value) {
  return value == std::floor(value) ? Json(static_cast<std::int64_t>(value)) : Json(value);
}

Json described(const Json& schema, const Parameter& parameter) {
  Json key = {{"description",
               fmt::format("{}{}", parameter.help, parameter.fallback == required ? " Required." : "")}};
  if (parameter.fallback != required && parameter.fallback != no_default && parameter.fallback != "{}")
    key["default"] = as_read(parameter.fallback);
  key.update(extensible(schema));
  return key;
}

std::string key_pattern(const std::vector<std::string>& keys) {
  return fmt::format("^({})$", join(keys, "|"));
}

std::vector<std::string> keys_of_others(const Family& family, const Section& variant) {
  std::set<std::string> keys;
  for (const Section& other : family.variants) {
    for (const Parameter& each : other.keys) {
      if (variant.find(each.name) == nullptr) keys.emplace(each.name);
    }
  }
  return {keys.begin(), keys.end()};
}

}  // namespace

const Json* Definitions::ShapeSource::take(std::string_view section, std::string_view key) {
  auto found = shapes->find(fmt::format("{}.{}", section, key));
  if (found == shapes->end()) found = shapes->find(key);
  if (found == shapes->end()) return nullptr;
  taken.insert(found->first);
  return &found->second;
}

void Definitions::ShapeSource::ensure_all_taken() const {
  for (const auto& [key, shape] : *shapes) {
    if (!taken.contains(key)) report_bug(fmt::format("the key '{}', which has a shape, is declared", key));
  }
}

Json Definitions::reference(std::string_view name) { return {{"$ref", "#/definitions/" + identifier(name)}}; }

Json Definitions::define(std::string_view name, const Json& schema) {
  const auto [entry, added] = all_.emplace(identifier(name), Json(schema));
  if (!added && *entry != schema) report_bug(fmt::format("'{}' has one definition", name));
  return reference(name);
}

Json Definitions::quantity(Dimension dimension, const Bounds& bounds) {
  Sign sign = bounds.hold(0) ? Sign::not_negative : Sign::positive;
  if (bounds.least < 0) sign = Sign::any;
  constexpr std::array<std::string_view, 3> adjectives{"signed ", "", "positive "};
  Json schema =
      define(fmt::format("{}{}", adjectives.at(static_cast<std::size_t>(sign)), bare_noun(dimension)),
             quantity_value(dimension, sign));
  // With a unit it is a text, whose size no keyword can limit.
  if (std::ranges::count(spelling_of(dimension).units, "") == 0) return schema;
  schema = extensible(schema);
  schema[bounds.least_allowed ? "minimum" : "exclusiveMinimum"] = limit(bounds.least);
  if (std::isfinite(bounds.most)) schema["maximum"] = limit(bounds.most);
  return schema;
}

Json Definitions::choice(const Parameter& parameter) {
  const std::vector<std::string> choices{parameter.choices.begin(), parameter.choices.end()};
  const auto words = mapped(choices, [](const std::string& each) { return Word{each}; });
  return define(join(choices, " "), word_value(words));
}

Json Definitions::inline_section(const Section& section, const Shapes& shapes) {
  ShapeSource source{&shapes};
  Json map = map_of(section, source);
  source.ensure_all_taken();
  return map;
}

Json Definitions::map(std::string_view name, const Shapes& shapes) {
  const DeclaredMap& declared = declared_map(name);
  const std::string title{common_keys(declared).name};
  const Family* family = std::get_if<Family>(&declared);
  if (family == nullptr) return define(title, inline_section(common_keys(declared), shapes));
  return define(title + " or name", map_or(map_of(*family, title, shapes), variant_names(*family)));
}

Json Definitions::distribution(Dimension dimension) {
  // Only the draws of a count are whole.
  if (dimension == Dimension::count) dimension = Dimension::number;
  const std::string name = fmt::format("distribution of {}", bare_noun(dimension));
  if (all_.contains(identifier(name))) return reference(name);
  const Json any = quantity(dimension, zero_or_more);
  const Json above_zero = quantity(dimension, positive);
  return map_of(distribution_family(), name,
                {{"min", any},
                 {"max", above_zero},
                 {"mean", above_zero},
                 {"median", above_zero},
                 {"stddev", any},
                 {"values", list_of(any)},
                 {"weights", list_of(quantity(Dimension::number, zero_or_more))}});
}

Json Definitions::value(const Parameter& parameter) {
  switch (parameter.form) {
    case Parameter::Form::quantity:
      return quantity(parameter.dimension, parameter.bounds);
    case Parameter::Form::drawn:
      return map_or(distribution(parameter.dimension), quantity(parameter.dimension, parameter.bounds));
    case Parameter::Form::choice:
      return choice(parameter);
    case Parameter::Form::flag:
      return define("flag", flag_value());
    case Parameter::Form::text:
      return define("text", text_value());
    case Parameter::Form::nested:
      break;
  }
  return map(parameter.name);
}

Json Definitions::map_of(const Section& section, ShapeSource& source) {
  Json map = {{"title", section.name}};
  if (!section.help.empty()) map["description"] = section.help;
  map["type"] = Json::array({"object", "null"});
  map["properties"] = Json::object();
  for (const Parameter& each : section.keys) {
    const Json* shape = source.take(section.name, each.name);
    map["properties"][each.name] = described(shape != nullptr ? *shape : value(each), each);
  }
  map["additionalProperties"] = false;
  return map;
}

Json Definitions::map_of(const Family& family, const std::string& name, const Shapes& shapes) {
  ShapeSource source{&shapes};
  Json map = map_of(family.common, source);
  map.erase("additionalProperties");
  map["properties"][family.discriminator] = variant_names(family);
  std::vector<std::string> common;
  for (const auto& each : map["properties"].items()) common.push_back(each.key());

  // Where the variant is inherited, a key may be that of any.
  Json inherited = {{"properties", Json::object()}, {"additionalProperties", false}};
  inherited["patternProperties"][key_pattern(common)] = Json::object();
  for (const Section& variant : family.variants) {
    const std::string chosen = fmt::format("{}: {}", family.discriminator, variant.name);
    const std::string variant_name = fmt::format("{} {}", name, variant.name);
    Json own = map_of(variant, source);
    own["title"] = fmt::format("{}, {}", family.common.name, chosen);
    own["patternProperties"] = inherited["patternProperties"];
    if (const std::vector<std::string> others = keys_of_others(family, variant); !others.empty())
      own["patternProperties"][key_pattern(others)] =
          only_null(fmt::format("This is not a key of {}.", chosen));
    const Json is_named = is_one_of({Word{std::string{variant.name}}});
    map["allOf"].push_back(
        {{"if", holding(family.discriminator, is_named)}, {"then", define(variant_name, own)}});
    for (const Parameter& each : variant.keys)
      inherited["properties"][each.name]["anyOf"].push_back(
          {{"$ref", fmt::format("#/definitions/{}/properties/{}", identifier(variant_name), each.name)}});
  }
  map["allOf"].push_back({{"if", holding(family.discriminator, {{"type", "string"}})}, {"else", inherited}});
  source.ensure_all_taken();
  return define(name, map);
}

Json Definitions::variant_names(const Family& family) {
  const auto words = mapped(family.variants, [](const Section& each) {
    return Word{std::string{each.name}, std::string{each.help}};
  });
  return define(fmt::format("{}.{}", family.common.name, family.discriminator), word_value(words));
}

}  // namespace racksim::schema
