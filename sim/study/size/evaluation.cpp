#include "sim/study/size/evaluation.hpp"

#include <algorithm>
#include <tuple>

namespace racksim::sizing {

const SloVerdict& Evaluation::worst() const {
  const SloVerdict* worst = &*std::ranges::max_element(verdicts, {}, &SloVerdict::ratio);
  for (const SloVerdict& verdict : confirmations) {
    if (verdict.ratio > worst->ratio) worst = &verdict;
  }
  return *worst;
}

double Evaluation::cost(Cost which) const {
  if (which == Cost::watts) return result.power ? result.power->mean_w : NAN;
  if (which == Cost::dollars) return result.cost ? result.cost->usd_per_hour : NAN;
  return real(devices);
}

bool ranks_before(const Evaluation& one, const Evaluation& other, Cost cost) {
  const auto rank = [cost](const Evaluation& evaluation) {
    // In single precision, so that costs which differ only by rounding are equal.
    const auto value = static_cast<float>(evaluation.cost(cost));
    return std::tuple{std::isnan(value) ? HUGE_VALF : value, evaluation.devices, evaluation.worst().ratio};
  };
  return rank(one) < rank(other);
}

std::vector<std::size_t> pareto_front(const std::vector<const Evaluation*>& ranked) {
  std::vector<std::size_t> front;
  double lowest = HUGE_VAL;
  const auto winner = std::ranges::find_if(ranked, &Evaluation::meets);
  const std::int64_t most_devices = winner != ranked.end() ? 2 * (*winner)->devices : INT64_MAX;
  for (std::size_t index = 0; index < ranked.size(); ++index) {
    if (ranked[index]->worst().ratio >= lowest || ranked[index]->devices > most_devices) continue;
    lowest = ranked[index]->worst().ratio;
    front.push_back(index);
  }
  return front;
}

}  // namespace racksim::sizing
