// JSON Schemas of values that need no declaration: numbers with units, words, lists and open maps.
// Each also passes null, which deletes, and the quoted form of a number or a flag.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include <nlohmann/json_fwd.hpp>

#include "sim/core/dimension.hpp"

namespace racksim::schema {

using Json = nlohmann::ordered_json;

/// What a pattern can tell of the size of a number.
enum class Sign : std::uint8_t { any, not_negative, positive };

struct Word {
  std::string text;
  std::string help;
};

/// Patterns without anchors, for a number with its unit and for one of some words in any letter case.
std::string quantity_pattern(Dimension dimension, Sign sign);
std::string caseless_pattern(const std::vector<Word>& words);

/// A number or a flag if YAML would read the bare text as one, and else the text.
Json as_read(std::string_view text);

Json quantity_value(Dimension dimension, Sign sign);
Json flag_value();
Json text_value();
/// One of the words, or a text that matches `pattern`, which `other` describes.
Json word_value(const std::vector<Word>& words, const std::string& pattern = {}, std::string_view other = {});
/// A node, a group or a range.
Json node_value();

/// Of one item or more.
Json list_of(const Json& item);
Json list_of(const Json& item, int least, int most);

/// Unlike an `anyOf`, it complains only of the alternative that was meant. Editors offer the `usual` one.
Json either(const Json& condition, const Json& met, const Json& usual);
Json one_or_list_of(const Json& item);
Json map_or(const Json& map, const Json& single);

/// A map whose keys match `pattern`. Any other key gets `complaint`, unless it is being deleted.
Json keyed_by(const std::string& pattern, const Json& value, std::string_view complaint);
/// A map keyed by the user's own names.
Json named(const Json& value);
/// Passes nothing but null.
Json only_null(std::string_view complaint);

/// Conditions, which null does not meet.
Json holding(std::string_view key, const Json& value);
Json is_one_of(const std::vector<Word>& words);

}  // namespace racksim::schema
