#include "models/engine/batching/finish_order.hpp"

#include <deque>
#include <map>

#include <doctest/doctest.h>

#include "sim/core/random.hpp"

namespace racksim {
namespace {

TEST_CASE("members finish by step and then seniority, however far apart their steps are") {
  for (const std::size_t longest_answer : {3U, 300U, 100'000U}) {
    RandomStream draws{longest_answer, "answers"};
    std::deque<Request> requests;
    std::map<std::pair<std::int64_t, std::int64_t>, Request*> expected;
    FinishOrder order;
    std::int64_t step = 0;
    for (int change = 0; change < 3000; ++change) {
      if (expected.empty() || draws.uniform() < 0.52) {
        Request& request = requests.emplace_back();
        request.sequence.seniority = static_cast<std::int64_t>(draws.bits() >> 1U);
        const std::int64_t last_step = step + 1 + static_cast<std::int64_t>(draws.below(longest_answer));
        order.add(request, last_step);
        expected[{last_step, request.sequence.seniority}] = &request;
      } else {
        const bool finishes = draws.uniform() < 0.8;
        const auto leaving = std::next(
            expected.begin(), finishes ? 0 : static_cast<std::ptrdiff_t>(draws.below(expected.size())));
        if (finishes) step = leaving->first.first;
        order.remove(*leaving->second, leaving->first.first);
        expected.erase(leaving);
      }
      REQUIRE(order.first_step() == (expected.empty() ? INT64_MAX : expected.begin()->first.first));
      if (!expected.empty()) REQUIRE(&order.first() == expected.begin()->second);
    }
  }
}

}  // namespace
}  // namespace racksim
