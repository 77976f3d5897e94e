// One JSON object's own keys, with their values as written, so that no number is rounded on the way.
// Whatever lies deeper than a list of plain values is passed over without being kept.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "sim/input/files/csv_reader.hpp"

namespace racksim {

class JsonRecord {
 public:
  struct Value {
    std::string text;  ///< Empty for null; `[...]` for a list and `{...}` for an object.
    std::vector<std::string> items;

    [[nodiscard]] bool is_list() const { return text == "[...]"; }
  };

  /// `text` starts on `line` of `file`, which must outlive the record. Bad JSON is an InputError.
  JsonRecord(std::string_view text, std::string_view file, int line);

  [[nodiscard]] const CsvHeader& keys() const { return keys_; }
  [[nodiscard]] bool has(std::string_view key) const { return find(key).has_value(); }

  /// These three are errors if the key is missing.
  [[nodiscard]] CsvCell cell(std::string_view key) const;
  [[nodiscard]] const std::vector<std::string>& list(std::string_view key) const;
  [[nodiscard]] Origin origin(std::string_view key) const;

 private:
  [[nodiscard]] std::optional<std::size_t> find(std::string_view key) const;
  [[nodiscard]] std::size_t place(std::string_view key) const;

  std::string_view file_;
  int line_;
  CsvHeader keys_;
  std::vector<Value> values_;
};

}  // namespace racksim
