#include "lockstep/backend/cpu/team.hpp"

#include <chrono>
#include <utility>

namespace lockstep::cpu {
namespace {

void relax() {
#ifdef __x86_64__
  __builtin_ia32_pause();
#endif
}

/// Spins until `is_over()` or for the given time, and gives the core to anybody who waits for it.
template <class IsOver>
bool spin(std::chrono::microseconds patience, IsOver is_over) {
  const auto deadline = std::chrono::steady_clock::now() + patience;
  do {
    for (int turn = 0; turn < 256; ++turn) {
      if (is_over()) return true;
      relax();
    }
    std::this_thread::yield();
  } while (std::chrono::steady_clock::now() < deadline);
  return false;
}

constexpr std::chrono::microseconds kPatience{3000};

}  // namespace

Team::Team(int size) : size_(size), slots_(size) {
  threads_.reserve(size);
  try {
    for (int own = 1; own < size; ++own) threads_.emplace_back([this, own] { serve(own); });
  } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): the threads that did start take every part
  }
}

Team::~Team() {
  is_stopping_ = true;
  ++round_;
  round_.notify_all();
  for (std::thread& thread : threads_) thread.join();
}

void Team::run(Call call, const void* context) {
  if (size_ == 1) {
    call(context, 0);
    return;
  }
  call_ = call;
  context_ = context;
  const std::uint32_t round = ++round_;
  round_.notify_all();
  for (int part = 0; part < size_; ++part) try_part(part, round);

  std::exception_ptr error;
  for (Slot& slot : slots_) {
    while (!spin(kPatience, [&] { return slot.finished.load(std::memory_order_acquire) == round; })) continue;
    if (slot.error) error = std::exchange(slot.error, nullptr);
  }
  if (error) std::rethrow_exception(error);
}

void Team::serve(int own) {
  std::uint32_t round = 0;
  while (true) {
    if (!spin(kPatience, [&] { return round_.load(std::memory_order_relaxed) != round; })) round_.wait(round);
    round = round_.load(std::memory_order_acquire);
    if (is_stopping_) return;
    // Looking at every part would cost a cache miss each, in every round.
    try_part(own, round);
    if (own + 1 < size_) try_part(own + 1, round);
  }
}

void Team::try_part(int part, std::uint32_t round) {
  Slot& slot = slots_[part];
  std::uint32_t last = round - 1;
  if (slot.begun.load(std::memory_order_relaxed) != last || !slot.begun.compare_exchange_strong(last, round)) return;
  try {
    call_(context_, part);
  } catch (...) {
    slot.error = std::current_exception();
  }
  slot.finished.store(round, std::memory_order_release);
}

}  // namespace lockstep::cpu
