#include "lockstep/script/formula.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <limits>
#include <numbers>
#include <utility>

#include "lockstep/io/atom_columns.hpp"
#include "lockstep/io/text.hpp"
#include "lockstep/numerics/error.hpp"
#include "lockstep/script/formulas/math_functions.hpp"
#include "lockstep/script/formulas/named_functions.hpp"
#include "lockstep/script/operators.hpp"
#include "lockstep/script/quantities.hpp"
#include "lockstep/script/words.hpp"

namespace lockstep::script {
namespace {

using Operation = Formula::Operation;
using Kind = Operation::Kind;

struct Constant {
  std::string_view name;
  double value;
};

// `version` is that of the LAMMPS release whose behaviour the language follows.
constexpr Constant kConstants[] = {{"PI", std::numbers::pi},
                                   {"version", 20210929},
                                   {"on", 1},
                                   {"off", 0},
                                   {"true", 1},
                                   {"false", 0},
                                   {"yes", 1},
                                   {"no", 0}};

bool starts_number(char c) { return (c >= '0' && c <= '9') || c == '.'; }

std::size_t length_of_number(std::string_view text) {
  std::size_t length = 1;
  for (; length < text.size(); ++length) {
    const char c = text[length];
    const bool is_exponent_sign =
        (c == '+' || c == '-') && std::string_view("eEdD").find(text[length - 1]) != std::string_view::npos;
    if (!is_name_character(c) && c != '.' && !is_exponent_sign) break;
  }
  return length;
}

bool is_reference(std::string_view name) {
  return name.size() > 2 && name[1] == '_' && std::string_view("cCfFv").find(name[0]) != std::string_view::npos;
}

class Parser {
 public:
  explicit Parser(std::string_view text) : cursor_(text) {}

  std::vector<Operation> parse() {
    cursor_.accept('[') ? list() : expression();
    cursor_.expect_end();
    return std::move(operations_);
  }

 private:
  void list() {
    Operation list{.kind = Kind::list};
    for (const std::string& word : words_up_to(']')) list.numbers.push_back(io::to_real(word, "an element of a list"));
    if (list.numbers.empty()) throw Error("a list needs at least one number");
    operations_.push_back(std::move(list));
  }

  void expression(int weakest = 0) {
    operand();
    while (const BinaryOperator* found = cursor_.accept_operator(weakest, std::numeric_limits<int>::max())) {
      expression(found->strength + 1);
      add_math(find_math_function(found->symbol));
    }
  }

  void operand() {
    cursor_.descend();
    const std::string_view rest = cursor_.rest();
    if (cursor_.accept('-')) {
      operand();
      add_math(find_math_function(kNegation));
    } else if (cursor_.accept('!')) {
      operand();
      add_math(find_math_function("!"));
    } else if (cursor_.accept('+')) {
      operand();
    } else if (cursor_.accept('(')) {
      expression();
      cursor_.expect(')');
    } else if (!rest.empty() && starts_number(rest[0])) {
      add_number(io::to_real(cursor_.take(length_of_number(rest)), "a number in a formula"));
    } else if (!rest.empty() && is_name_character(rest[0])) {
      const std::string_view name = take_name();
      cursor_.accept('(') ? call(name) : named_value(name);
    } else {
      cursor_.fail(rest.starts_with('$') ? "v_name in place of `$`, which quotes keep from being replaced,"
                                         : "a number, a name or `(`");
    }
    cursor_.ascend();
  }

  std::string_view take_name() {
    const std::string_view rest = cursor_.rest();
    return cursor_.take(std::ranges::find_if_not(rest, is_name_character) - rest.begin());
  }

  std::vector<std::string> words_up_to(char closing) {
    std::vector<std::string> words;
    if (cursor_.accept(closing)) return words;
    do {
      words.emplace_back(io::trimmed(cursor_.take(cursor_.rest().find_first_of(std::string{',', closing}))));
    } while (cursor_.accept(','));
    cursor_.expect(closing);
    return words;
  }

  void call(std::string_view name) {
    if (const MathFunction* const math = find_math_function(name)) return call_math(*math);
    const NamedFunction* const named = find_named_function(name);
    if (named == nullptr) throw Error(unsupported("function", name, Formula::function_names()));
    if (named->of_vector == nullptr) {
      operations_.push_back({.kind = Kind::named_function, .words = words_up_to(')'), .named = named});
      return named->check(operations_.back().words);
    }
    const std::string_view argument = take_name();
    if (!is_reference(argument)) throw Error(fmt::format("`{}` takes one vector: c_ID, f_ID or v_name", name));
    named_value(argument);
    operations_.back().named = named;
    cursor_.expect(')');
  }

  void call_math(const MathFunction& function) {
    int count = 0;
    do {
      expression();
      ++count;
    } while (cursor_.accept(','));
    cursor_.expect(')');
    if (count != function.arity) {
      throw Error(fmt::format("`{}` takes {} argument{}, not {}", function.name, function.arity,
                              function.arity == 1 ? "" : "s", count));
    }
    add_math(&function);
  }

  void named_value(std::string_view name) {
    Operation operation{.name = std::string(name)};
    for (; cursor_.accept('['); ++operation.arity) {
      expression();
      cursor_.expect(']');
    }
    if (is_reference(name)) {
      operation.kind = Kind::reference;
    } else if (io::find_atom_column(name) != nullptr) {
      operation.kind = Kind::atom_property;
    } else if (operation.arity > 0) {
      throw Error(unsupported("property of an atom", name, names_in(io::atom_columns())));
    } else if (const auto* constant = std::ranges::find(kConstants, name, &Constant::name);
               constant != std::end(kConstants)) {
      return add_number(constant->value);
    } else {
      operation.kind = Kind::thermo_keyword;
      operation.quantity = &quantity_named(name);
    }
    const int most_indices = operation.kind == Kind::reference && name[0] != 'v' ? 2 : 1;
    if (operation.arity > most_indices) throw Error(fmt::format("`{}` has too many indices", io::excerpt(name)));
    operations_.push_back(std::move(operation));
  }

  void add_number(double value) { operations_.push_back({.kind = Kind::number, .numbers = {value}}); }

  void add_math(const MathFunction* function) {
    operations_.push_back({.kind = Kind::math, .arity = function->arity, .math = function});
  }

  ExpressionCursor cursor_;
  std::vector<Operation> operations_;
};

}  // namespace

Formula::Formula(std::string_view text) : operations_(Parser(text).parse()) {}

void Formula::require_no_atom_vector() const {
  for (const Operation& operation : operations_) {
    if (operation.kind != Kind::atom_property || operation.arity > 0) continue;
    throw Error(fmt::format("`{0}` differs from atom to atom; name one by its id, as in {0}[1]", operation.name));
  }
}

Names Formula::function_names() {
  Names names = names_in(named_functions());
  for (const MathFunction& function : math_functions()) {
    if (is_name_character(function.name[0])) names.push_back(function.name);
  }
  std::ranges::sort(names);
  return names;
}

}  // namespace lockstep::script
