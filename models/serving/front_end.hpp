// A replica's front-end processes, which parse and tokenise requests on its host's cores, one at a time each.
#pragma once

#include <cstdint>
#include <deque>

#include "models/device/host_cpu.hpp"

namespace racksim {

class FrontEnd final : private HostListener {
 public:
  FrontEnd(HostCpu& cpu, std::int64_t processes) : cpu_{&cpu}, idle_{processes} {}

  /// These are as `HostCpu`'s. Every job has the same listener.
  void submit(Duration work, HostListener& listener, std::uint32_t tag);
  void cancel(std::uint32_t tag);
  void prefetch(int stage) const { prefetch_through(*cpu_, stage); }

 private:
  struct Job {
    Duration work;
    std::uint32_t tag = 0;
    Duration pause_mark;
  };

  void on_host_done(std::uint32_t tag, Duration slowed) override;
  void start_next();

  HostCpu* cpu_;
  HostListener* listener_ = nullptr;
  std::int64_t idle_;
  std::deque<Job> waiting_;
};

}  // namespace racksim
