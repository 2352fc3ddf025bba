#include "lockstep/cli/python_launcher.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <filesystem>
#include <system_error>

#include "lockstep/numerics/error.hpp"

namespace lockstep::cli {
namespace {

namespace fs = std::filesystem;

/// A build folder and `cmake --install` keep the package beside the program. After pip, Python finds it by itself.
void put_package_on_path(const fs::path& prefix) {
  for (const char* place : {"python", "lib/lockstep/python"}) {
    std::error_code missing;
    if (!fs::exists(prefix / place / "lockstep/__init__.py", missing)) continue;
    std::string path = prefix / place;
    if (const char* rest = std::getenv("PYTHONPATH"); rest != nullptr && *rest != '\0')
      path += fmt::format(":{}", rest);
    setenv("PYTHONPATH", path.c_str(), 1);
    return;
  }
}

}  // namespace

void exec_python_module(std::string_view module, const std::vector<std::string>& arguments) {
  const fs::path folder = fs::read_symlink("/proc/self/exe").parent_path();
  put_package_on_path(folder.parent_path());
  // Or `-m` would import from the user's working folder first.
  setenv("PYTHONSAFEPATH", "1", 1);

  // pip puts the program into an environment's own bin folder, which need not be on PATH.
  const fs::path neighbour = folder / "python3";
  const std::string python = access(neighbour.c_str(), X_OK) == 0 ? neighbour.string() : "python3";
  std::vector<std::string> words{python, "-m", std::string(module)};
  words.insert(words.end(), arguments.begin(), arguments.end());
  std::vector<char*> pointers;
  pointers.reserve(words.size() + 1);
  for (std::string& word : words) pointers.push_back(word.data());
  pointers.push_back(nullptr);
  execvp(pointers[0], pointers.data());
  throw Error(
      fmt::format("this needs Python, and `{}` cannot be started: {}", python, std::generic_category().message(errno)));
}

}  // namespace lockstep::cli
