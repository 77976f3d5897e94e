#include "sim/core/time.hpp"

#include "sim/core/error.hpp"

namespace racksim {

void pass_horizon() {
  throw LayoutError{
      {}, "the run would pass 100 days of simulated time; check the units of its times, rates and sizes"};
}

}  // namespace racksim
