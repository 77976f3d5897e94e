#include <csignal>

#include "sim/cli/command.hpp"

int main(int count, char** words) {
  // A file-size limit must fail the write, not kill the process.
  static_cast<void>(std::signal(SIGXFSZ, SIG_IGN));
  return static_cast<int>(racksim::cli::run_command_line({words + 1, words + count}));
}
