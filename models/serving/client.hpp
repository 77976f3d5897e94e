// A workload's clients, when they do more than send and wait: time out, cancel, retry and hedge. However many
// attempts it takes, a request is one request, timed from its first arrival, with the outcome of its last
// try.
#pragma once

#include <array>
#include <functional>

#include "models/serving/client_spec.hpp"
#include "models/serving/deployment.hpp"

namespace racksim {

class Client {
 public:
  using Conclude = std::function<void(const Request&, const Ending&)>;

  /// The arguments must outlive the client.
  Client(const ClientSpec& spec, const SourceSpec& source, std::uint64_t seed, EventQueue& events,
         Deployment& deployment, Conclude conclude);

  void send(const Ticket& ticket, const RequestShape& shape);
  /// For every attempt that it made, also those that it has given up on.
  void on_attempt_ended(const Request& attempt, const Ending& ending);

 private:
  /// The most retries that a budget saves up, and what it starts with.
  static constexpr double most_retries_saved = 10;

  struct Attempt {
    std::uint64_t serial = 0;  ///< 0 if there is none under way.
    std::uint32_t slot = 0;
  };
  struct Call {
    enum class State : std::uint8_t { trying, backing_off, answered };
    Ticket ticket;
    RequestShape shape;
    Instant arrival;
    State state = State::trying;
    std::int32_t tries = 0;
    std::int32_t sent = 0;  ///< Hedges included.
    Instant gives_up;
    std::array<Attempt, 2> attempts;  ///< The try, and its hedge.
  };

  void on_timer(std::uint32_t call);
  void start_try(std::uint32_t call);
  void send_attempt(std::uint32_t call, std::size_t which);
  void abandon(Call& call, bool cancels);
  void retry_or_conclude(std::uint32_t call, const Request& last, const Ending& ending);
  void conclude(const Call& call, Request last, const Ending& ending);
  [[nodiscard]] Duration backoff(std::int32_t tries);

  const ClientSpec* spec_;
  const SourceSpec* source_;
  EventQueue* events_;
  Deployment* deployment_;
  Conclude conclude_;
  RandomStream jitter_;
  RandomStream service_times_;
  TimedPool<Call> calls_;
  std::uint64_t serial_ = 0;
  double retries_saved_ = most_retries_saved;
};

}  // namespace racksim
