#include "sim/input/schema/values.hpp"

#include <algorithm>
#include <cctype>

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "sim/core/mapped.hpp"
#include "sim/core/text.hpp"
#include "sim/input/values/quantity.hpp"

// `errorMessage`, `patternErrorMessage` and `enumDescriptions` are the editors' own keywords, which other
// validators pass over.
namespace racksim::schema {
namespace {

constexpr std::string_view name_pattern = "[A-Za-z][A-Za-z0-9_-]*";

std::string whole(std::string_view pattern) { return fmt::format("^({})$", pattern); }

/// JSON Schema has no flag for ignoring case.
std::string caseless(std::string_view text) {
  std::string pattern;
  for (const char letter : text) {
    if (const auto code = static_cast<unsigned char>(letter); std::isalpha(code) != 0) {
      pattern += {'[', static_cast<char>(std::tolower(code)), static_cast<char>(std::toupper(code)), ']'};
      continue;
    }
    if (std::string_view{R"(\^$.|?*+()[]{})"}.find(letter) != std::string_view::npos) pattern += '\\';
    pattern += letter;
  }
  return pattern;
}

Json not_null(const Json& item) { return {{"allOf", Json::array({item})}, {"not", {{"type", "null"}}}}; }

/// Editors complete the values in an `anyOf`, but not those under an `if`. This one refuses nothing.
Json offering(const Json& values) { return Json::array({values, Json::object()}); }

}  // namespace

std::string quantity_pattern(Dimension dimension, Sign sign) {
  constexpr std::string_view digits = R"(([0-9][0-9_]*(\.[0-9_]*)?|\.[0-9][0-9_]*)([eE][+-]?[0-9]+)?)";
  std::string_view lead = "[+-]?";
  if (sign == Sign::not_negative) lead = R"((\+|-(?![0_.]*[1-9]))?)";
  if (sign == Sign::positive) lead = R"(\+?(?=[0_.]*[1-9]))";
  return fmt::format(R"(\s*{}{}\s*({})\s*)", lead, digits, join(spelling_of(dimension).units, "|"));
}

std::string caseless_pattern(const std::vector<Word>& words) {
  return join(mapped(words, [](const Word& word) { return caseless(word.text); }), "|");
}

Json as_read(std::string_view text) {
  Json value = Json::parse(text, nullptr, /*allow_exceptions=*/false);
  if (!value.is_number() && !value.is_boolean()) value = text;
  return value;
}

Json quantity_value(Dimension dimension, Sign sign) {
  const Spelling spelling = spelling_of(dimension);
  Json types = Json::array({"string", "null"});
  if (std::ranges::count(spelling.units, "") > 0)
    types.push_back(dimension == Dimension::count ? "integer" : "number");
  std::string_view limit;
  if (sign == Sign::not_negative) limit = ", and not below zero";
  if (sign == Sign::positive) limit = ", and above zero";
  const std::string complaint =
      fmt::format("Expected {}, such as {}{}.", spelling.noun, spelling.example, limit);
  return {{"type", types},
          {"pattern", whole(quantity_pattern(dimension, sign))},
          {"errorMessage", complaint},
          {"patternErrorMessage", complaint}};
}

Json flag_value() {
  return {{"type", Json::array({"boolean", "string", "null"})},
          {"pattern", whole(fmt::format(R"(\s*({})\s*)", caseless_pattern({Word{"true"}, Word{"false"}})))},
          {"errorMessage", "Expected true or false."},
          {"patternErrorMessage", "Expected true or false."}};
}

Json text_value() { return {{"type", Json::array({"string", "number", "boolean", "null"})}}; }

Json word_value(const std::vector<Word>& words, const std::string& pattern, std::string_view other) {
  const bool has_help = std::ranges::any_of(words, [](const Word& word) { return !word.help.empty(); });
  std::vector<std::string> texts;
  Json offered = {{"enum", Json::array()}};
  Json types = Json::array({"string", "null"});
  for (const Word& word : words) {
    texts.push_back(word.text);
    offered["enum"].push_back(word.text);
    if (has_help) offered["enumDescriptions"].push_back(word.help);
    // A user's catalog may have a device called 4090.
    if (!as_read(word.text).is_string()) types = text_value()["type"];
  }
  const std::string complaint =
      fmt::format("Expected {}{}one of: {}.", other, other.empty() ? "" : ", or ", join(texts));
  return {{"type", types},
          {"pattern", whole(caseless_pattern(words) + (pattern.empty() ? "" : "|" + pattern))},
          {"errorMessage", complaint},
          {"patternErrorMessage", complaint},
          {"anyOf", offering(offered)}};
}

Json node_value() {
  constexpr std::string_view complaint = "Expected a node, a group, or a range such as gpu0..35.";
  // YAML reads a node called `true` as a flag.
  return {{"type", Json::array({"string", "boolean", "null"})},
          {"pattern", whole(fmt::format(R"({}(\.\.[A-Za-z0-9_-]+)?)", name_pattern))},
          {"errorMessage", complaint},
          {"patternErrorMessage", complaint}};
}

Json list_of(const Json& item) {
  return {{"type", Json::array({"array", "null"})}, {"minItems", 1}, {"items", not_null(item)}};
}

Json list_of(const Json& item, int least, int most) {
  Json list = list_of(item);
  list["minItems"] = least;
  list["maxItems"] = most;
  return list;
}

Json either(const Json& condition, const Json& met, const Json& usual) {
  return {{"if", condition}, {"then", met}, {"else", usual}, {"anyOf", offering(usual)}};
}

Json one_or_list_of(const Json& item) { return either({{"type", "array"}}, list_of(item), item); }

Json map_or(const Json& map, const Json& single) { return either({{"type", "object"}}, map, single); }

Json keyed_by(const std::string& pattern, const Json& value, std::string_view complaint) {
  Json map = {{"type", Json::array({"object", "null"})}, {"additionalProperties", only_null(complaint)}};
  map["patternProperties"][whole(pattern)] = value;
  return map;
}

Json named(const Json& value) {
  return keyed_by(std::string{name_pattern}, value,
                  "A name starts with a letter, and goes on with letters, digits, '_' and '-'.");
}

Json holding(std::string_view key, const Json& value) {
  Json map = {{"required", Json::array({key})}};
  map["properties"][key] = value;
  return map;
}

Json is_one_of(const std::vector<Word>& words) {
  return {{"type", "string"}, {"pattern", whole(caseless_pattern(words))}};
}

Json only_null(std::string_view complaint) { return {{"type", "null"}, {"errorMessage", complaint}}; }

}  // namespace racksim::schema
