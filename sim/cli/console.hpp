// Results go to standard output; progress and warnings to standard error.
#pragma once

#include <chrono>
#include <string>
#include <string_view>
#include <vector>

#include "sim/cli/command.hpp"

namespace racksim {

/// Throws an EnvironmentError if the text cannot be written.
void print(std::string_view text);

/// Does nothing under `--quiet`.
void print_warnings(const Arguments& arguments, const std::vector<std::string>& warnings,
                    std::string_view about = {});

/// Shown only on a terminal, once a job has taken long enough to need it; erased with the object.
/// Under `--progress` it is a line for each change instead, wherever it goes.
class ProgressBar {
 public:
  explicit ProgressBar(const Arguments& arguments);
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;
  ~ProgressBar();

  void operator()(double done);

 private:
  using Clock = std::chrono::steady_clock;
  bool as_lines_;
  bool enabled_;
  bool shown_ = false;
  Clock::time_point start_ = Clock::now();
  Clock::time_point next_draw_ = start_ + std::chrono::milliseconds{as_lines_ ? 0 : 500};
};

}  // namespace racksim
