#include "lockstep/cli/info.hpp"

#include <fmt/core.h>

#include <optional>

#include "lockstep/engine/devices.hpp"
#include "lockstep/io/text.hpp"
#include "lockstep/numerics/error.hpp"
#include "lockstep/numerics/version.hpp"
#include "lockstep/reduce/instruction_set.hpp"
#include "lockstep/script/interpreter.hpp"

namespace lockstep::cli {
namespace {

/// The value of a "key: value" line in one of Linux's /proc files. Other systems have none.
std::optional<std::string> proc_value(const std::string& path, std::string_view key) {
  try {
    io::LineReader lines(path);
    while (const auto line = lines.next()) {
      const std::size_t colon = line->find(':');
      if (colon == std::string_view::npos || io::trimmed(line->substr(0, colon)) != key) continue;
      return std::string(io::trimmed(line->substr(colon + 1)));
    }
    return std::nullopt;
  } catch (const Error&) {
    return std::nullopt;
  }
}

std::optional<double> host_bytes(std::string_view key) {
  const std::string value = proc_value("/proc/meminfo", key).value_or("");
  const auto kibibytes = io::parse_real(std::string_view(value).substr(0, value.find(' ')));
  return kibibytes ? std::optional(*kibibytes * 1024) : std::nullopt;
}

std::string describe_memory(double free, double total) {
  constexpr double kMebibyte = 1 << 20;
  return fmt::format("  memory: {:.0f} MiB free, {:.0f} MiB used, {:.0f} MiB in all\n", free / kMebibyte,
                     (total - free) / kMebibyte, total / kMebibyte);
}

}  // namespace

std::string describe_machine() {
  std::string text = fmt::format("lockstep {}\nnumerics version: {}\n", script::product_version(), kNumericsVersion);
  text += fmt::format("cpu: {}\n  cores: {}\n  instruction set: {}\n",
                      proc_value("/proc/cpuinfo", "model name").value_or("unknown model"), available_cores(),
                      reduce::name_of(reduce::best_instruction_set()));
  const auto free = host_bytes("MemAvailable");
  const auto total = host_bytes("MemTotal");
  if (free && total) text += describe_memory(*free, *total);

  const GpuSurvey survey = survey_gpus();
  if (survey.cards.empty()) text += fmt::format("gpu: none ({})\n", survey.why_none);
  for (const GpuInfo& card : survey.cards) {
    text += fmt::format("gpu:{}: {} (sm_{})\n", card.index, card.name, card.compute_capability);
    text += describe_memory(static_cast<double>(card.free_bytes), static_cast<double>(card.total_bytes));
  }
  return text;
}

}  // namespace lockstep::cli
