#pragma once

#include <string>
#include <string_view>
#include <utility>

#include "lockstep/numerics/error.hpp"
#include "lockstep/script/suggestion.hpp"

namespace lockstep::script {

/// A fault in what a script has defined. It depends on neither the atoms nor the results of runs, so a rehearsal that
/// meets it knows that the real script will.
class Mistake : public Error {
 public:
  explicit Mistake(const std::string& message, std::string topic = "") : Error(message), topic_(std::move(topic)) {}

  /// The definition that is missing, if one is. See Doubts.
  const std::string& topic() const { return topic_; }

 private:
  std::string topic_;
};

inline std::string topic_of(std::string_view kind, std::string_view id) {
  return std::string(kind).append(" ").append(id);
}

/// "there is no <kind> `id`", with a suggestion.
inline Mistake missing(std::string_view kind, std::string_view id, const Names& defined) {
  return Mistake(undefined(kind, id, defined), topic_of(kind, id));
}

}  // namespace lockstep::script
