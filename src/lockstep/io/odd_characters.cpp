#include "lockstep/io/odd_characters.hpp"

#include <fmt/core.h>

namespace lockstep::io {
namespace {

struct OddCharacter {
  std::string_view bytes;
  std::string_view name;
  std::string_view plain = {};  ///< what to type for it
};

constexpr OddCharacter kOddCharacters[] = {
    {"\u201C", "a typographic quote", "\""},
    {"\u201D", "a typographic quote", "\""},
    {"\u2018", "a typographic quote", "'"},
    {"\u2019", "a typographic quote", "'"},
    {"\u2212", "a typographic minus", "-"},
    {"\u2013", "a dash", "-"},
    {"\u2014", "a dash", "-"},
    {"\u00D7", "a multiplication sign", "*"},
    {"\u2217", "a typographic asterisk", "*"},
    {"\uFB01", "a ligature", "fi"},
    {"\u2009", "a thin space", " "},
    {"\u202F", "a thin space", " "},
    {"\u3000", "a wide space", " "},
    {"\u200B", "an invisible space"},
    {"\u00AD", "an invisible hyphen"},
    {"\uFEFF", "a byte-order mark"},
    {"\x1A", "the end-of-file mark of DOS"},
    {"\x1B", "a terminal's escape code"},
};

}  // namespace

std::string note_on_odd_characters(std::string_view line) {
  line = line.substr(0, line.find('#'));
  const OddCharacter* first = nullptr;
  std::size_t place = std::string_view::npos;
  for (const OddCharacter& odd : kOddCharacters) {
    if (line.find(odd.bytes) >= place) continue;
    place = line.find(odd.bytes);
    first = &odd;
  }
  if (first == nullptr) return {};
  return fmt::format(" (the line holds {}; {})", first->name,
                     first->plain.empty() ? "delete it" : fmt::format("type `{}` for it", first->plain));
}

}  // namespace lockstep::io
