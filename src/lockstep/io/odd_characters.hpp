#pragma once

#include <string>
#include <string_view>

namespace lockstep::io {

/// Text from a word processor or a web page holds characters that cannot be seen, or that look like those of the
/// language. Gives a clause that names the first, to follow the cause of an error, or nothing if there is none.
std::string note_on_odd_characters(std::string_view line);

}  // namespace lockstep::io
