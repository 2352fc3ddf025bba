// libFuzzer's entry points. LOCKSTEP_FUZZ_TARGET names the target; scripts/fuzz sets up its folder.
#include <sys/time.h>

#include <algorithm>
#include <csignal>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <new>
#include <random>
#include <stdexcept>
#include <string>
#include <vector>

#include "checkpoint_changes.hpp"
#include "confinement.hpp"
#include "lockstep/io/text.hpp"
#include "lockstep/numerics/error.hpp"
#include "targets.hpp"

namespace lockstep::fuzz {
namespace {

const Target& chosen_target() {
  static const Target& chosen = []() -> const Target& {
    const char* const name = std::getenv("LOCKSTEP_FUZZ_TARGET");
    for (const Target& target : targets()) {
      if (name != nullptr && target.name == name) return target;
    }
    throw std::invalid_argument("LOCKSTEP_FUZZ_TARGET names no target");
  }();
  return chosen;
}

/// In processor time, so that a busy machine makes no false finding.
void abort_after(int seconds) {
  const itimerval limit{{}, {seconds, 0}};
  setitimer(ITIMER_VIRTUAL, &limit, nullptr);
}

std::string_view text_of(const std::uint8_t* data, std::size_t size) {
  return {reinterpret_cast<const char*>(data), size};
}

/// The line around a random place, with its ending.
std::string_view some_line(std::string_view text, std::minstd_rand& random) {
  const std::size_t start = text.rfind('\n', random() % (text.size() + 1)) + 1;
  return text.substr(start, text.find('\n', start) - start + 1);
}

/// Changes of single bytes seldom reach the ends of a number's range.
void put_extreme_number(std::string& text, std::minstd_rand& random) {
  static const std::vector<std::string> extremes{"0",
                                                 "-1",
                                                 "1",
                                                 "2",
                                                 "3",
                                                 "1000",
                                                 "65536",
                                                 "1000000",
                                                 "1e-30",
                                                 "1e-300",
                                                 "5e-324",
                                                 "1e9",
                                                 "1e30",
                                                 "1e300",
                                                 "-1e300",
                                                 "1.7e308",
                                                 "0.5",
                                                 "1e-9",
                                                 "-1e30",
                                                 "1000000000",
                                                 "2147483647",
                                                 "2147483648",
                                                 "-2147483648",
                                                 "9007199254740992",
                                                 "9223372036854775807"};
  constexpr std::string_view kOfNumbers = "0123456789.-";
  const std::size_t digit = text.find_first_of("0123456789", random() % (text.size() + 1));
  if (digit == std::string::npos) return;
  const std::size_t start = text.find_last_not_of(kOfNumbers, digit) + 1;
  text.replace(start, text.find_first_not_of(kOfNumbers, digit) - start, extremes[random() % extremes.size()]);
}

void insert_line(std::string& text, std::string_view donor, std::minstd_rand& random) {
  const std::string line(some_line(donor, random));
  text.insert(some_line(text, random).data() - text.data(), line);
}

std::size_t copy_out(std::string_view text, std::uint8_t* data, std::size_t room) {
  return text.copy(reinterpret_cast<char*>(data), room);
}

}  // namespace
}  // namespace lockstep::fuzz

using namespace lockstep::fuzz;

// NOLINTBEGIN(readability-identifier-naming): libFuzzer sets these names
extern "C" {

std::size_t LLVMFuzzerMutate(std::uint8_t* data, std::size_t size, std::size_t room);

int LLVMFuzzerInitialize(int* /*argc*/, char*** /*argv*/) {
  chosen_target();
  confine_to("..");
  std::signal(SIGVTALRM, [](int) { std::abort(); });
  // `ulimit -t` ends the search, and libFuzzer takes SIGUSR1 as the request to stop in good order.
  std::signal(SIGXCPU, [](int) { std::raise(SIGUSR1); });
  return 0;
}

int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  constexpr int kLongestInput = 10;
  abort_after(kLongestInput);
  try {
    chosen_target().read(text_of(data, size));
  } catch (const lockstep::Error&) {  // NOLINT(bugprone-empty-catch): a refusal is a right answer
  } catch (const std::bad_alloc&) {   // NOLINT(bugprone-empty-catch): so is this, under an AllocationBudget
  }
  abort_after(0);
  return 0;
}

std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size, std::size_t room, unsigned seed) {
  std::minstd_rand random(seed);
  const unsigned choice = random() % 8;
  const Form form = chosen_target().form;
  if (form == Form::bytes || choice < (form == Form::text ? 4 : 1)) return LLVMFuzzerMutate(data, size, room);
  std::string text(text_of(data, size));
  if (form == Form::fields) {
    try {
      change_a_field(text, random);
    } catch (const lockstep::Error&) {
      return LLVMFuzzerMutate(data, size, room);
    }
  } else if (choice == 4) {
    const std::string_view line = some_line(text, random);
    text.erase(line.data() - text.data(), line.size());
  } else {
    put_extreme_number(text, random);
  }
  return copy_out(text, data, room);
}

std::size_t LLVMFuzzerCustomCrossOver(const std::uint8_t* first, std::size_t first_size, const std::uint8_t* second,
                                      std::size_t second_size, std::uint8_t* data, std::size_t room, unsigned seed) {
  if (chosen_target().form != Form::text) return 0;
  std::minstd_rand random(seed);
  std::string text(text_of(first, first_size));
  insert_line(text, text_of(second, second_size), random);
  return copy_out(text, data, room);
}

}  // extern "C"
// NOLINTEND(readability-identifier-naming)
