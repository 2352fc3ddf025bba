#include "lockstep/script/averages/result_file.hpp"

#include <fmt/core.h>

#include <system_error>

#include "lockstep/script/averages/history.hpp"
#include "lockstep/script/session.hpp"

namespace lockstep::script {

Names ResultOptions::keywords(Names own) {
  own.insert(own.end(), {"ave", "file", "append", "overwrite", "title1", "title2", "title3"});
  return own;
}

void ResultOptions::parse(std::string_view keyword, Arguments& arguments) {
  if (keyword == "ave") history = History::parse(arguments);
  if (keyword == "overwrite") overwrites = true;
  if (keyword.starts_with("title")) titles.at(keyword.back() - '1') = arguments.word("the title");
  if (keyword == "file" || keyword == "append") {
    path = arguments.word("the file");
    appends = keyword == "append";
  }
  if (keyword == "format") {
    // A format that began with its number would run the columns together.
    const std::string text = arguments.word("the format");
    format = io::NumberFormat(text.starts_with('%') ? ' ' + text : text);
  }
}

void ResultOptions::check() const {
  if (overwrites && history != 0) throw SyntaxError("`overwrite` needs `ave running`");
}

std::string headings_of(const Inputs& inputs) {
  std::string text;
  for (const Input& input : inputs) text += ' ' + input.text();
  return text;
}

void ResultFile::open(Session& session, const ResultOptions& options, const std::vector<std::string>& titles) {
  using Mode = io::OutputFile::Mode;
  if (options.path.empty()) return;
  const std::string path = session.files.for_writing(options.path);
  file_.emplace(path, options.appends ? Mode::append : Mode::replace);
  std::string text;
  for (std::size_t line = 0; line < titles.size(); ++line)
    text += options.titles.at(line).value_or(titles[line]) + '\n';
  write(text);
  std::error_code fault;
  if (!options.overwrites || !std::filesystem::is_regular_file(path, fault)) return;
  // In this mode a write goes to the end of the file, also after that has been cut short.
  file_.emplace(path, Mode::append);
  path_ = std::filesystem::absolute(path, fault);
  if (!fault) kept_bytes_ = std::filesystem::file_size(path_, fault);
  if (fault) throw Error(fmt::format("cannot write `{}`: {}", path, fault.message()));
}

void ResultFile::write(std::string_view text) {
  if (!file_) return;
  std::error_code fault;
  if (kept_bytes_) std::filesystem::resize_file(path_, *kept_bytes_, fault);
  if (fault) throw Error(fmt::format("cannot write `{}`: {}", file_->name(), fault.message()));
  file_->write(text);
  file_->flush();
}

void ResultFile::close() {
  if (file_) file_->close();
  file_.reset();
}

}  // namespace lockstep::script
