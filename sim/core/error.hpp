// The three ways to fail, one for each exit status above 1.
#pragma once

#include <stdexcept>
#include <string>
#include <string_view>

#include <fmt/core.h>

namespace racksim {

/// Where a value was written. Prints as `chat.yaml:14:5: deployments.chat`, without the parts it lacks.
struct Origin {
  std::string file;
  int line = 0;    ///< From 1; 0 if unknown.
  int column = 0;  ///< From 1; 0 if unknown.
  std::string key;

  [[nodiscard]] std::string text() const;
};

/// The user's input is wrong. The message says what would be right.
class InputError : public std::runtime_error {
 public:
  InputError(const Origin& origin, std::string_view problem);
  /// As `fmt::format`. Text with no values is taken as it stands.
  template <class First, class... Rest>
  InputError(const Origin& origin, fmt::format_string<const First&, const Rest&...> problem,
             const First& first, const Rest&... rest)
      : InputError{origin, fmt::format(problem, first, rest...)} {}

  /// The message from its key on, for results, which must not depend on where the scenario was kept.
  [[nodiscard]] std::string without_file() const { return std::string{what()}.substr(file_length_); }

 private:
  std::size_t file_length_;
};

/// Each value is valid, but together they do not fit the hardware. A sweep records this and goes on.
class LayoutError : public InputError {
 public:
  using InputError::InputError;
};

/// The disk, permissions or memory failed.
class EnvironmentError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// An invariant of ours is broken.
class Bug : public std::logic_error {
 public:
  using std::logic_error::logic_error;
};

[[noreturn]] void report_bug(std::string_view invariant);

/// Checks an invariant, in release builds too.
inline void ensure(bool holds, std::string_view invariant) {
  if (!holds) [[unlikely]]
    report_bug(invariant);
}

}  // namespace racksim
