#include "lockstep/script/averages/result_file.hpp"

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
  file_.emplace(session.files.open(options.path, options.appends ? Mode::append : Mode::replace));
  std::string text;
  for (std::size_t line = 0; line < titles.size(); ++line)
    text += options.titles.at(line).value_or(titles[line]) + '\n';
  write(text);
  if (options.overwrites) file_->begin_tail();
}

void ResultFile::write(std::string_view text) {
  if (!file_) return;
  file_->drop_tail();
  file_->write(text);
  file_->flush();
}

void ResultFile::close() {
  if (file_) file_->close();
  file_.reset();
}

}  // namespace lockstep::script
