#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "lockstep/io/file_places.hpp"

namespace lockstep::io {

/// Rows of comma-separated values. So that every file is one table, the second set of columns goes to `NAME.2.csv`,
/// and so on.
class TableFile {
 public:
  TableFile(FilePlaces places, std::string path);
  TableFile(const TableFile&) = delete;
  TableFile& operator=(const TableFile&) = delete;
  ~TableFile() = default;

  /// Says which columns the next rows have.
  void use_columns(const std::vector<std::string>& titles);

  void add(double value, bool is_integer);
  void end_row();

  OutputFile& file() { return file_; }

 private:
  std::string path_of(std::uint64_t table) const;
  OutputFile open_or_resume();

  FilePlaces places_;
  std::string path_;
  std::vector<std::string> headers_;  ///< by table
  std::uint64_t table_ = 0;
  OutputFile file_;
  std::string row_;
  FilePlaces::Memo memo_;
};

}  // namespace lockstep::io
