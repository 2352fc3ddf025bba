#pragma once

#include <span>
#include <string>

namespace lockstep::cli {

/// `lockstep render`, with the words after it. Returns what to print.
std::string render(std::span<const std::string> words);

}  // namespace lockstep::cli
