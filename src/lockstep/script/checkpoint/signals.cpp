#include "lockstep/script/checkpoint/signals.hpp"

#include <atomic>
#include <csignal>

namespace lockstep::script {
namespace {

std::atomic<int> received_signal = 0;

void note_signal(int number) { received_signal = number; }

}  // namespace

void stop_on_signals() {
  for (const int number : {SIGTERM, SIGINT, SIGUSR1}) {
    struct sigaction action = {};
    action.sa_handler = note_signal;
    // Batch queues may send the others twice: to the job's script, which passes them on, and to each process.
    action.sa_flags = static_cast<int>(SA_RESTART | (number == SIGINT ? SA_RESETHAND : 0));
    sigaction(number, &action, nullptr);
  }
}

std::string_view stop_signal() {
  switch (received_signal) {
    case SIGTERM:
      return "SIGTERM";
    case SIGINT:
      return "SIGINT";
    case SIGUSR1:
      return "SIGUSR1";
    default:
      return {};
  }
}

}  // namespace lockstep::script
