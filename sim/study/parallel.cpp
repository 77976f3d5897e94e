#include "sim/study/parallel.hpp"

#include <algorithm>
#include <atomic>
#include <exception>
#include <map>
#include <mutex>
#include <thread>
#include <utility>
#include <vector>

namespace racksim {

void for_each_in_parallel(std::size_t count, std::size_t jobs,
                          const std::function<void(std::size_t, const Progress&)>& task,
                          const Progress& on_progress) {
  std::atomic<std::size_t> next = 0;
  std::mutex mutex;
  double done = 0;
  std::map<std::size_t, std::exception_ptr> failures;

  const auto work = [&] {
    for (std::size_t index = next++; index < count; index = next++) {
      double reported = 0;
      const Progress report = [&](double share) {
        const std::scoped_lock lock{mutex};
        done += share - std::exchange(reported, share);
        if (on_progress) on_progress(done / static_cast<double>(count));
      };
      try {
        task(index, report);
        report(1);
      } catch (...) {
        const std::scoped_lock lock{mutex};
        failures[index] = std::current_exception();
        next = count;
      }
    }
  };
  {
    std::vector<std::jthread> threads;
    const std::size_t wanted =
        std::min<std::size_t>(count, jobs > 0 ? jobs : std::thread::hardware_concurrency());
    while (threads.size() + 1 < wanted) threads.emplace_back(work);
    work();
  }
  if (!failures.empty()) std::rethrow_exception(failures.begin()->second);
}

}  // namespace racksim
