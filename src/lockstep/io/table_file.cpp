#include "lockstep/io/table_file.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <utility>

#include "lockstep/io/bytes.hpp"
#include "lockstep/io/number_format.hpp"

namespace lockstep::io {
namespace {

constexpr const char* kTableMemo = "thermo table";

std::string csv_cell(const std::string& text) {
  if (text.find_first_of(",\"\r\n") == std::string::npos) return text;
  std::string quoted = "\"";
  for (const char letter : text) quoted.append(letter == '"' ? 2 : 1, letter);
  return quoted + '"';
}

}  // namespace

TableFile::TableFile(FilePlaces places, std::string path)
    : places_(std::move(places)), path_(std::move(path)), file_(open_or_resume()) {
  memo_ = places_.remember(kTableMemo, [this] {
    ByteWriter writer;
    writer(table_);
    writer.list(headers_);
    return writer.bytes;
  });
}

OutputFile TableFile::open_or_resume() {
  if (const std::optional<std::string> saved = places_.recall(kTableMemo)) {
    ByteReader reader(*saved);
    reader(table_);
    reader.list(headers_);
  }
  return places_.open(path_of(table_));
}

std::string TableFile::path_of(std::uint64_t table) const {
  if (table == 0) return path_;
  std::filesystem::path path = path_;
  return path.replace_extension(fmt::format(".{}{}", table + 1, path.extension().string()));
}

void TableFile::use_columns(const std::vector<std::string>& titles) {
  std::string header;
  for (const std::string& title : titles) header += csv_cell(title) + ',';
  header.back() = '\n';
  row_.clear();
  const std::uint64_t table = std::ranges::find(headers_, header) - headers_.begin();
  const bool is_new = table == headers_.size();
  if (std::exchange(table_, table) != table) {
    file_.close();
    file_ = places_.open(path_of(table), is_new ? OutputFile::Mode::replace : OutputFile::Mode::append);
  }
  if (!is_new) return;
  headers_.push_back(header);
  file_.write(header);
}

void TableFile::add(double value, bool is_integer) {
  is_integer ? append_integer(row_, static_cast<std::int64_t>(value)) : append_exactly(row_, value);
  row_ += ',';
}

void TableFile::end_row() {
  row_.back() = '\n';
  file_.write(row_);
  row_.clear();
}

}  // namespace lockstep::io
