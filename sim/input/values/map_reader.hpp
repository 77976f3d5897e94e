// Reads one YAML map against its declared keys. Defaults are written into the tree as they are read, so that
// afterwards the tree is the resolved scenario.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <fmt/core.h>

#include "sim/core/distribution.hpp"
#include "sim/core/parameter.hpp"
#include "sim/core/time.hpp"
#include "sim/input/yaml/node.hpp"

namespace racksim {

/// Maps whose keys depend on the value of one of them, such as `process` or `policy`.
struct Family {
  std::string_view discriminator;
  Section common;
  std::vector<Section> variants;
};

/// A value in the tree, with its dotted path.
struct Field {
  Node* node = nullptr;
  std::string path;

  /// Within a catalog entry that the user has changed, this is where they changed it.
  [[nodiscard]] Origin origin() const;
  [[noreturn]] void fail(std::string_view problem) const;
  template <class First, class... Rest>
  [[noreturn]] void fail(fmt::format_string<const First&, const Rest&...> problem, const First& first,
                         const Rest&... rest) const {
    fail(fmt::format(problem, first, rest...));
  }

  [[nodiscard]] const std::string& text() const;
  [[nodiscard]] double number(Dimension dimension, const Bounds& bounds) const;
  [[nodiscard]] Field child(Node& entry) const;

  /// The items of a list that is not empty.
  [[nodiscard]] std::vector<Field> items() const;
  /// The entries of a map, without those that were deleted.
  [[nodiscard]] std::vector<Field> entries() const;
  /// As `entries`, for a map keyed by the user's own names.
  [[nodiscard]] std::vector<Field> named_entries() const;

  /// Turns a bare name into `{discriminator: name}`.
  void expand_bare_name(std::string_view discriminator) const;
};

class MapReader {
 public:
  MapReader(Field map, const Section& section);
  /// A bare name stands for a map that holds only the discriminator.
  MapReader(Field map, const Family& family);

  [[nodiscard]] const Field& self() const { return map_; }
  /// The family's variant: its name, and its place in `Family::variants`.
  [[nodiscard]] std::string_view variant() const { return sections_.back()->name; }
  [[nodiscard]] std::size_t variant_index() const { return variant_index_; }

  [[nodiscard]] bool has(std::string_view name) const;
  /// The key's value or its default; an error if it has neither.
  Field field(std::string_view name);
  /// Gives the key a default that depends on other values.
  void fill(std::string_view name, std::string text);
  /// An error if the key is present, because it would have no effect.
  void refuse(std::string_view name, std::string_view why);
  void refuse_each(std::initializer_list<std::string_view> names, std::string_view why) {
    for (const std::string_view name : names) refuse(name, why);
  }

  double number(std::string_view name);
  std::optional<double> number_if_given(std::string_view name);
  std::int64_t count(std::string_view name) { return static_cast<std::int64_t>(number(name)); }
  Duration duration(std::string_view name);
  Distribution distribution(std::string_view name);
  /// The value's place among the declared choices.
  std::size_t choice(std::string_view name);
  bool flag(std::string_view name);

  /// Every key of the variant that has a value or a default.
  Settings settings();

 private:
  [[nodiscard]] const Parameter* declared(std::string_view name) const;
  [[nodiscard]] const Parameter& parameter(std::string_view name) const;
  void require_map() const;
  void check_keys(const Family* family);

  Field map_;
  std::vector<const Section*> sections_;
  std::size_t variant_index_ = 0;
};

/// The position of `field`'s word among `choices`, whatever its letter case.
std::size_t choose(const Field& field, const std::vector<std::string_view>& choices, std::string_view noun);

/// Built-in catalog files have names that start with this.
inline constexpr std::string_view built_in_prefix = "<catalog>/";

}  // namespace racksim
