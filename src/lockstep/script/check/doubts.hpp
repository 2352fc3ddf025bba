#pragma once

#include <functional>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace lockstep::script {

/// Whether the text holds neither kSomeNumber nor kSomeText.
bool is_known(std::string_view text);

/// Whether two names may be the same. From a `*` or a part that is not known on, a name may be anything.
bool may_match(std::string_view a, std::string_view b);

/// The definitions that a rehearsal cannot vouch for, so that it must not complain of them. A topic is a kind with an
/// id, such as "group wall" or "coefficients pair", or one of the constants here.
class Doubts {
 public:
  static constexpr const char* kBox = "box";
  static constexpr const char* kMasses = "masses";
  static constexpr const char* kStep = "step";
  static constexpr const char* kTimestep = "timestep";
  static constexpr const char* kTypes = "types";
  static constexpr const char* kStyles = "styles";  ///< and all else that decides what later commands mean

  void add(const std::string& topic) { (is_known(topic) ? exact_ : patterns_).insert(topic); }
  void remove(const std::string& topic) { exact_.erase(topic); }
  bool covers(std::string_view topic) const;
  std::size_t size() const { return exact_.size() + patterns_.size(); }

  /// Keeps what `clear` does.
  void keep_only_variables();

 private:
  std::set<std::string, std::less<>> exact_;
  std::set<std::string, std::less<>> patterns_;
};

/// What a command defines, changes or removes.
std::vector<std::string> topics_of(std::span<const std::string> words);

/// What a data file gives besides the box and the atoms.
std::vector<std::string> coefficient_topics();

/// Whether a command's faults are all of the script's making, whatever the atoms are.
bool ignores_atoms(std::span<const std::string> words);

}  // namespace lockstep::script
