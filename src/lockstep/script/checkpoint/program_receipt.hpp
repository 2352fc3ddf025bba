#pragma once

#include <cstdint>
#include <cstdio>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "lockstep/io/text.hpp"

namespace lockstep::script {

/// A shell gives this plus the signal's number as the status of a program that a signal has ended.
inline constexpr int kStatusOfSignals = 128;

/// A file beside the checkpoint that says which `shell` command has last started a program, and how that ended. A
/// shell around the program writes the end and holds a lock until then, so both outlive a kill of this process.
class ProgramReceipt {
 public:
  /// The descriptor under which that shell must get the file.
  static constexpr int kShellDescriptor = 9;

  /// Waits for a program that a killed run has left running, and calls `while_waiting` now and then.
  ProgramReceipt(const std::string& checkpoint, std::int64_t command, const std::function<void()>& while_waiting);

  /// What became of this command in a run that was killed. A program that a signal has ended has no status.
  bool was_begun() const { return was_begun_; }
  std::optional<int> status() const { return status_; }

  /// Notes the start, and gives the words that go before the program's own.
  std::vector<std::string> begin();

  int descriptor() const;

 private:
  [[noreturn]] void fail() const;

  std::string path_;
  std::int64_t command_;
  std::unique_ptr<std::FILE, io::FileCloser> file_;
  bool was_begun_ = false;
  std::optional<int> status_;
};

/// When a script starts or has ended.
void discard_receipt(const std::string& checkpoint);

}  // namespace lockstep::script
