#include "lockstep/network/network.hpp"

#include <fmt/core.h>

#include <cstdio>
#include <exception>
#include <new>
#include <string_view>
#include <vector>

#include "lockstep/io/text.hpp"
#include "lockstep/network/example.hpp"
#include "lockstep/network/run.hpp"
#include "lockstep/network/settings.hpp"

namespace lockstep::network {
namespace {

void dispatch(const std::vector<std::string_view>& words) {
  io::OutputFile log = io::OutputFile::standard_output();
  if (words.empty()) {
    log.write(usage() + '\n');
    write_example(log);
  } else if (words[0] == "--help" || (words[0] == "-h" && words.size() == 1)) {
    log.write(usage());
  } else {
    run(parse_settings(words), log);
  }
  log.close();
}

int report(std::string_view cause) {
  std::fflush(stdout);
  fmt::print(stderr, "ERROR: {}\n", cause);
  return 1;
}

}  // namespace

int main(int argc, char** argv) {
  try {
    dispatch({argv + 1, argv + argc});
    return 0;
  } catch (const std::bad_alloc&) {
    return report("there is not enough memory for this network");
  } catch (const std::exception& error) {
    return report(error.what());
  }
}

}  // namespace lockstep::network
