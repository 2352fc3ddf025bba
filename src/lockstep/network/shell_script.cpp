#include "lockstep/network/shell_script.hpp"

#include <fmt/core.h>

#include <filesystem>
#include <string_view>

#include "lockstep/io/text.hpp"
#include "lockstep/network/output_files.hpp"

namespace lockstep::network {
namespace {

namespace fs = std::filesystem;

/// One shell word that stands for exactly this text.
std::string shell_word(std::string_view text) {
  const bool is_plain =
      !text.empty() && text.find_first_not_of("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_+-./") ==
                           std::string_view::npos;
  if (is_plain) return std::string(text);
  std::string word = "'";
  for (const char c : text) word += c == '\'' ? std::string(R"('\'')") : std::string(1, c);
  return word + "'";
}

std::string assignment(const Argument& argument) {
  return fmt::format("# {}\n{}={}\n", argument.meaning, argument.name, shell_word(argument.value));
}

/// Asked once: the answer changes if the binary is rebuilt during a run.
const std::string& this_binary() {
  static const std::string path = fs::read_symlink("/proc/self/exe").string();
  return path;
}

Settings as_seen_from(const fs::path& folder, Settings settings) {
  const fs::path input_folder = folder_of(settings.input);
  const fs::path input_name = fs::path(settings.input).filename();
  settings.input = (input_folder == folder ? input_name : input_folder / input_name).string();
  settings.basename.erase(0, settings.basename.rfind('/') + 1);
  return settings;
}

std::string script_text(const fs::path& folder, const Settings& settings) {
  std::string text =
      "#!/bin/sh\n"
      "# Runs a spring network from step Noffset to step Nsim. To go further, raise Nsim and run this file.\n"
      "# Options given to it, such as --show forces, are passed on.\n\n";
  std::string options;
  std::string arguments;
  for (const Argument& argument : arguments_of(settings)) {
    text += assignment(argument);
    arguments += fmt::format(" \"${}\"", argument.name);
  }
  text += '\n';
  for (const Argument& option : kept_options_of(settings)) {
    text += assignment(option);
    options += fmt::format(" --{0} \"${0}\"", option.name);
  }
  text += assignment({"lockstep", "the program", this_binary()});
  text += assignment({"folder", "where the files lie if the input is not beside this script", folder.string()});
  return text + fmt::format(R"(
case $0 in
  */*) beside=${{0%/*}}/ ;;
  *) beside=./ ;;
esac
if [ -e "$beside$input" ]; then folder=$beside; fi
case $folder in
  /*) cd -P "$folder" || exit 1 ;;
  *) cd -P "./$folder" || exit 1 ;;
esac
exec "$lockstep" network{} "$@" -- \
 {}
)",
                            options, arguments);
}

}  // namespace

void write_run_script(const std::string& path, const Settings& settings) {
  const fs::path folder = folder_of(path);
  const std::string text = script_text(folder, as_seen_from(folder, settings));
  write_atomically(
      path, [&](io::OutputFile& file) { file.write(text); }, /*executable=*/true);
}

}  // namespace lockstep::network
