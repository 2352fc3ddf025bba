#include "support/case_file.hpp"

#include <cstdlib>
#include <fstream>
#include <sstream>

namespace lockstep::reduce::test {
namespace {

// strtod, since std::stod throws on subnormals.
double number(const std::string& text) { return std::strtod(text.c_str(), nullptr); }

Case parse(const std::string& line, bool pairs) {
  std::istringstream words(line);
  std::string name;
  std::string precision;
  std::string word;
  words >> name >> precision >> word;
  Case parsed{name, precision == "f32", number(word), {}};
  while (words >> word) {
    Repeat repeat{1, 0, 0};
    if (const auto star = word.find('*'); star != std::string::npos) {
      repeat.count = std::stoull(word);
      word.erase(0, star + 1);
    }
    repeat.x = number(word);
    if (const auto comma = word.find(','); comma != std::string::npos) {
      repeat.y = number(word.substr(comma + 1));
    } else if (pairs && words >> word) {
      repeat.y = number(word);
    }
    parsed.repeats.push_back(repeat);
  }
  return parsed;
}

}  // namespace

std::optional<std::vector<Case>> read_cases(const std::string& file, bool pairs) {
  const char* folder = std::getenv("LOCKSTEP_SHARED");
  std::ifstream in(std::string(folder != nullptr ? folder : LOCKSTEP_DEFAULT_SHARED) + "/reduction-cases/" + file);
  if (!in) return std::nullopt;
  std::vector<Case> cases;
  for (std::string line; std::getline(in, line);) {
    if (!line.empty() && line[0] != '#') cases.push_back(parse(line, pairs));
  }
  return cases;
}

}  // namespace lockstep::reduce::test
