#include "lockstep/script/checkpoint/program_receipt.hpp"

#include <fmt/core.h>
#include <sys/file.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <chrono>
#include <string_view>
#include <system_error>
#include <thread>

#include "lockstep/numerics/error.hpp"

namespace lockstep::script {
namespace {

std::string receipt_beside(const std::string& checkpoint) { return checkpoint + ".shell"; }

}  // namespace

void discard_receipt(const std::string& checkpoint) { unlink(receipt_beside(checkpoint).c_str()); }

ProgramReceipt::ProgramReceipt(const std::string& checkpoint, std::int64_t command,
                               const std::function<void()>& while_waiting)
    : path_(receipt_beside(checkpoint)), command_(command), file_(std::fopen(path_.c_str(), "a+e")) {
  if (!file_) fail();
  while (flock(descriptor(), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
    while_waiting();
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
  }
  std::array<char, 64> text{};
  if (pread(descriptor(), text.data(), text.size() - 1, 0) < 0) fail();
  std::string_view rest = text.data();
  const std::string start = fmt::format("{} ", command);
  was_begun_ = rest.starts_with(start);
  if (!was_begun_ || !rest.ends_with('\n')) return;
  rest = rest.substr(start.size(), rest.size() - start.size() - 1);
  if (const auto status = io::parse_integer(rest); status && *status >= 0 && *status <= kStatusOfSignals)
    status_ = static_cast<int>(*status);
}

std::vector<std::string> ProgramReceipt::begin() {
  if (ftruncate(descriptor(), 0) != 0) fail();
  if (std::fputs(fmt::format("{} ", command_).c_str(), file_.get()) < 0 || std::fflush(file_.get()) != 0) fail();
  return {"/bin/sh", "-c", fmt::format(R"("$@" {0}>&-; status=$?; echo $status >&{0}; exit $status)", kShellDescriptor),
          "sh"};
}

int ProgramReceipt::descriptor() const { return fileno(file_.get()); }

void ProgramReceipt::fail() const {
  throw Error(fmt::format("cannot write `{}`: {}", path_, std::generic_category().message(errno)));
}

}  // namespace lockstep::script
