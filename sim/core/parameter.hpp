// The one declaration of a scenario key. It feeds the reader, the reader's messages and the reference page.
#pragma once

#include <cstdint>
#include <functional>
#include <limits>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "sim/core/dimension.hpp"

namespace racksim {

struct Bounds {
  double least = 0;
  bool least_allowed = true;
  double most = std::numeric_limits<double>::infinity();

  [[nodiscard]] constexpr bool hold(double value) const {
    return (value > least || (least_allowed && value == least)) && value <= most;
  }
};

inline constexpr Bounds zero_or_more{};
inline constexpr Bounds positive{0, false};
inline constexpr Bounds up_to_one{0, false, 1};
inline constexpr Bounds zero_to_one{0, true, 1};
constexpr Bounds one_to(double most) { return {1, true, most}; }

/// Stand in for a default value.
inline constexpr std::string_view required = "required";
inline constexpr std::string_view no_default;

struct Parameter {
  enum class Form : std::uint8_t {
    quantity,
    drawn,  ///< A quantity or a distribution of it.
    choice,
    flag,
    text,
    nested,  ///< A map or a list that has its own reader.
  };

  std::string_view name;
  Form form = Form::nested;
  std::string_view fallback;  ///< As a user would write it; or `required`, or `no_default`.
  std::string_view help;
  Dimension dimension = Dimension::number;
  Bounds bounds;
  std::vector<std::string_view> choices;
};

namespace key {

Parameter quantity(std::string_view name, Dimension dimension, Bounds bounds, std::string_view fallback,
                   std::string_view help);
Parameter drawn(std::string_view name, Dimension dimension, Bounds bounds, std::string_view fallback,
                std::string_view help);
Parameter choice(std::string_view name, std::vector<std::string_view> choices, std::string_view fallback,
                 std::string_view help);
Parameter flag(std::string_view name, std::string_view fallback, std::string_view help);
Parameter text(std::string_view name, std::string_view fallback, std::string_view help);
Parameter nested(std::string_view name, std::string_view fallback, std::string_view help);

}  // namespace key

/// The keys of one kind of map.
struct Section {
  std::string_view name;
  std::string_view help;
  std::vector<Parameter> keys;

  [[nodiscard]] const Parameter* find(std::string_view key_name) const;
};

/// The checked values of a section's quantities (in base units), flags and words, for a policy's factory.
class Settings {
 public:
  using Value = std::variant<double, bool, std::string>;

  void set(std::string_view name, Value value) { values_[std::string{name}] = std::move(value); }
  [[nodiscard]] bool has(std::string_view name) const { return values_.contains(name); }
  [[nodiscard]] double number(std::string_view name) const { return std::get<double>(at(name)); }
  [[nodiscard]] std::int64_t count(std::string_view name) const {
    return static_cast<std::int64_t>(number(name));
  }
  [[nodiscard]] bool flag(std::string_view name) const { return std::get<bool>(at(name)); }
  [[nodiscard]] const std::string& word(std::string_view name) const {
    return std::get<std::string>(at(name));
  }

 private:
  [[nodiscard]] const Value& at(std::string_view name) const;
  std::map<std::string, Value, std::less<>> values_;
};

}  // namespace racksim
