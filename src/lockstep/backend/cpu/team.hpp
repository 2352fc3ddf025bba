#pragma once

#include <atomic>
#include <cstdint>
#include <exception>
#include <memory>
#include <thread>
#include <vector>

namespace lockstep::cpu {

/// Threads that share the parts of a loop. Each prefers its own part, whose memory it has cached, and then takes any
/// that nobody has begun. So unlike at an OpenMP barrier, nobody waits for a thread that is asleep or has lost its
/// core.
class Team {
 public:
  explicit Team(int size);
  Team(const Team&) = delete;
  Team& operator=(const Team&) = delete;
  ~Team();

  int size() const { return size_; }

  /// Calls work(part) for each part from 0 to size() - 1, and rethrows what one of them throws.
  template <class Work>
  void each(const Work& work) {
    run([](const void* context, int part) { (*static_cast<const Work*>(context))(part); }, &work);
  }

 private:
  using Call = void (*)(const void*, int);

  struct alignas(128) Slot {
    std::atomic<std::uint32_t> begun{0};  // the last round in which somebody took this part
    std::atomic<std::uint32_t> finished{0};
    std::exception_ptr error;
  };

  void run(Call call, const void* context);
  void serve(int own);
  void try_part(int part, std::uint32_t round);

  const int size_;
  std::vector<Slot> slots_;
  std::vector<std::thread> threads_;
  alignas(128) std::atomic<std::uint32_t> round_{0};
  Call call_ = nullptr;
  const void* context_ = nullptr;
  std::atomic<bool> is_stopping_{false};
};

}  // namespace lockstep::cpu
