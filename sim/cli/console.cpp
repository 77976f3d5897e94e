#include "sim/cli/console.hpp"

#include <algorithm>
#include <chrono>
#include <iostream>
#include <memory>

#include <fmt/core.h>
#include <unistd.h>

#include "sim/core/error.hpp"

namespace racksim::cli {
namespace {

constexpr std::string_view erase_line = "\r\x1b[K";

class ProgressBar {
 public:
  explicit ProgressBar(bool as_lines) : as_lines_{as_lines} {}
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;
  ~ProgressBar() {
    if (shown_) std::cerr << erase_line;
  }

  void draw(double done) {
    constexpr std::size_t width = 40;
    const Clock::time_point now = Clock::now();
    if (now < next_draw_) return;
    next_draw_ = now + std::chrono::milliseconds{100};
    done = std::clamp(done, 0.0, 1.0);
    if (as_lines_) {
      std::cerr << fmt::format("progress: {:.4f}\n", done);
      return;
    }
    shown_ = true;
    const double elapsed_s = std::chrono::duration<double>{now - start_}.count();
    const std::string left = done > 0.01 ? fmt::format(", {:.0f} s left", elapsed_s * (1 - done) / done) : "";
    std::cerr << fmt::format("{}[{:.<{}}] {:3.0f}%{}", erase_line,
                             std::string(static_cast<std::size_t>(done * width), '#'), width, 100 * done,
                             left);
  }

 private:
  using Clock = std::chrono::steady_clock;
  bool as_lines_;
  bool shown_ = false;
  Clock::time_point start_ = Clock::now();
  Clock::time_point next_draw_ = start_ + std::chrono::milliseconds{as_lines_ ? 0 : 500};
};

}  // namespace

void print(std::string_view text) {
  if (!(std::cout << text << std::flush)) throw EnvironmentError{"racksim: cannot write to standard output"};
}

void print_warnings(const Arguments& arguments, const std::vector<std::string>& warnings,
                    std::string_view about) {
  if (arguments.has("quiet")) return;
  for (const std::string& warning : warnings)
    std::cerr << fmt::format("warning: {}{}{}\n", about, about.empty() ? "" : ": ", warning);
}

std::function<void(double)> progress_bar(const Arguments& arguments) {
  const bool as_lines = arguments.has("progress");
  if (!as_lines && (arguments.has("quiet") || isatty(STDERR_FILENO) != 1)) return {};
  return [bar = std::make_shared<ProgressBar>(as_lines)](double done) { bar->draw(done); };
}

}  // namespace racksim::cli
