// A batch's members, by the step at which they finish and then by seniority. It is a calendar queue: a short
// list for each step modulo 256, so that joining and leaving cost the same whatever the batch's size.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <utility>
#include <vector>

#include "models/engine/request.hpp"

namespace racksim {

class FinishOrder {
 public:
  FinishOrder() { heads_.fill(none); }

  /// The step at which the first finishes; the largest number if it is empty.
  [[nodiscard]] std::int64_t first_step() const { return first_step_; }
  [[nodiscard]] Request& first() const { return *first_; }

  /// Each member, with its last step.
  void visit(const auto& visitor) const {
    for (const Member& member : members_) {
      if (member.request != nullptr) visitor(*member.request, member.last_step);
    }
  }

  /// For a member that joins or leaves, with that last step.
  void prefetch(std::int64_t last_step) const {
    constexpr std::size_t most_members = 48;
    prefetch_bytes(members_.data(), std::min(members_.size(), most_members) * sizeof(Member));
    prefetch_bytes(&heads_[day_of(last_step)], cache_line);
  }

  void add(Request& request, std::int64_t last_step) {
    if (unused_ == none) {
      unused_ = static_cast<std::uint32_t>(members_.size());
      members_.emplace_back();
    }
    const std::size_t day = day_of(last_step);
    std::uint32_t* link = &heads_[day];
    while (*link != none && members_[*link].is_before(last_step, request)) link = &members_[*link].next;
    const std::uint32_t index = std::exchange(unused_, members_[unused_].next);
    members_[index] = {&request, last_step, request.sequence.seniority, std::exchange(*link, index)};
    in_use_[day / word_bits] |= bit_of(day);
    if (last_step > first_step_) return;
    first_step_ = last_step;
    first_ = members_[heads_[day]].request;
  }

  void remove(const Request& request, std::int64_t last_step) {
    std::uint32_t* link = &heads_[day_of(last_step)];
    while (members_[*link].request != &request) link = &members_[*link].next;
    unlink(*link, day_of(last_step));
    if (last_step == first_step_) find_first();
  }

  void remove_first() {
    unlink(heads_[day_of(first_step_)], day_of(first_step_));
    find_first();
  }

 private:
  static constexpr std::uint32_t none = UINT32_MAX;
  static constexpr std::size_t days = 256;
  static constexpr std::size_t word_bits = 64;

  struct Member {
    Request* request = nullptr;
    std::int64_t last_step = 0;
    std::int64_t seniority = 0;
    std::uint32_t next = none;

    [[nodiscard]] bool is_before(std::int64_t step, const Request& other) const {
      return last_step != step ? last_step < step : seniority < other.sequence.seniority;
    }
  };

  static std::size_t day_of(std::int64_t step) { return static_cast<std::size_t>(step) % days; }
  static std::uint64_t bit_of(std::size_t day) { return std::uint64_t{1} << (day % word_bits); }

  void unlink(std::uint32_t& link, std::size_t day) {
    const std::uint32_t index = std::exchange(link, members_[link].next);
    members_[index] = {.next = std::exchange(unused_, index)};
    in_use_[day / word_bits] &= ~(heads_[day] == none ? bit_of(day) : 0);
  }

  /// Goes round the days once, from the old first step, unless it meets a member that finishes on this round.
  void find_first() {
    const std::int64_t end = first_step_ + std::int64_t{days};
    std::int64_t step = std::exchange(first_step_, INT64_MAX);
    while (step < end) {
      const std::size_t day = day_of(step);
      const std::uint64_t later = in_use_[day / word_bits] >> (day % word_bits);
      if (later == 0) {
        step += static_cast<std::int64_t>(word_bits - day % word_bits);
        continue;
      }
      step += std::countr_zero(later);
      if (const Member& head = members_[heads_[day_of(step)]]; head.last_step < first_step_) {
        first_step_ = head.last_step;
        first_ = head.request;
      }
      if (first_step_ <= step++) return;
    }
  }

  std::int64_t first_step_ = INT64_MAX;
  Request* first_ = nullptr;
  std::vector<Member> members_;
  std::uint32_t unused_ = none;
  std::array<std::uint64_t, days / word_bits> in_use_{};  ///< A bit for each day that has a list.
  std::array<std::uint32_t, days> heads_{};
};

}  // namespace racksim
