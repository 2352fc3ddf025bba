// What formulas and conditions share: the binary operators' strengths, and a cursor over the text.
#pragma once

#include <string_view>

namespace lockstep::script {

struct BinaryOperator {
  std::string_view symbol;
  int strength = 0;  ///< the higher, the tighter it binds
};

/// Comparisons and logic are at most this strong; arithmetic is stronger.
inline constexpr int kComparisonStrength = 4;

class ExpressionCursor {
 public:
  explicit ExpressionCursor(std::string_view text) : text_(text), rest_(text) {}

  /// What is left, from the next character that is not blank.
  std::string_view rest();
  std::string_view take(std::size_t length);
  bool accept(char symbol);
  void expect(char symbol);
  void expect_end();

  /// Takes the next operator if its strength is in this range; otherwise null.
  const BinaryOperator* accept_operator(int weakest, int strongest);

  /// Bracket each nested operand with these, which keep the parser's own stack small.
  void descend();
  void ascend() { --depth_; }

  [[noreturn]] void fail(std::string_view expected);

 private:
  std::string_view text_;
  std::string_view rest_;
  int depth_ = 0;
};

}  // namespace lockstep::script
