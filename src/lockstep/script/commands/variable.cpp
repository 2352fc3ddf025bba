#include <fmt/core.h>

#include <algorithm>
#include <limits>
#include <utility>

#include "lockstep/io/number_format.hpp"
#include "lockstep/script/commands/language.hpp"
#include "lockstep/script/session.hpp"

namespace lockstep::script {
namespace {

using Style = Variable::Style;
using Maker = std::function<Variable(Session&)>;
using Words = std::vector<std::string_view>;

Maker just(Variable variable) {
  return [variable = std::move(variable)](Session& /*session*/) { return variable; };
}

Maker parse_index(Arguments& arguments) {
  std::vector<std::string> values{arguments.word("a value")};
  while (!arguments.empty()) values.push_back(arguments.word("a value"));
  return just(Variable::listing(std::move(values)));
}

Maker parse_world(Arguments& arguments) {
  const std::string value = arguments.word("the value");
  if (!arguments.peek().empty()) throw SyntaxError("there is one partition, so a world variable takes one value");
  return just(Variable::listing({value}));
}

Maker parse_loop(Arguments& arguments) {
  Variable loop{.style = Style::loop, .position = 1, .last = arguments.count("the count", 0)};
  if (!arguments.empty() && arguments.peek() != "pad") {
    loop.position = std::exchange(loop.last, arguments.count("the last value", 0));
  }
  if (arguments.accept("pad")) loop.digits = static_cast<int>(std::to_string(loop.last).size());
  if (loop.position > loop.last) throw Error(fmt::format("a loop from {} to {} is empty", loop.position, loop.last));
  return just(loop);
}

template <Style Kind>
Maker parse_text(Arguments& arguments) {
  const std::string text = arguments.word("the value");
  if (!arguments.peek().empty()) throw SyntaxError("a formula or string with spaces must be in quotes");
  return [=](Session& session) {
    return Variable{.style = Kind, .values = {Kind == Style::string ? session.expand(text) : text}};
  };
}

Maker parse_formatted(Arguments& arguments) {
  const std::string name = arguments.name("the name of the variable to format");
  const std::string format = arguments.word("the format");
  std::ignore = io::NumberFormat(format);
  return just({.style = Style::format, .values = {name, format}});
}

Maker parse_internal(Arguments& arguments) {
  return just({.style = Style::internal, .number = arguments.real("the value")});
}

Maker parse_timer_variable(Arguments& /*arguments*/) {
  return [](Session& session) {
    const std::chrono::duration<double> seconds = std::chrono::steady_clock::now() - session.began;
    return Variable{.style = Style::internal, .number = seconds.count()};
  };
}

/// Of the next line that has any; none at the end of the file.
Words next_words(io::LineReader& lines) {
  Words words;
  while (const auto line = lines.next()) {
    io::split_words(*line, words);
    if (!words.empty()) break;
  }
  return words;
}

Variable::AtomValues read_set(io::LineReader& lines, std::string_view count_word) {
  const std::int64_t count = io::parse_integer(count_word).value_or(-1);
  if (count < 0) lines.fail("a set of values must begin with the number of its lines");
  Variable::AtomValues set;
  while (std::ssize(set) < count) {
    const Words words = next_words(lines);
    if (words.size() < 2) lines.fail(fmt::format("the set needs {} lines of an atom's id and a value", count));
    const std::int64_t id = io::parse_integer(words[0]).value_or(0);
    const std::optional<double> value = io::parse_real(words[1]);
    if (id < 1 || id > std::numeric_limits<AtomId>::max() || !value) lines.fail("this is not an atom's id and a value");
    set.emplace_back(static_cast<AtomId>(id), value.value_or(0));
  }
  return set;
}

template <Style Kind>
Maker parse_file(Arguments& arguments) {
  return [path = arguments.word("the file")](Session& session) {
    io::LineReader lines(session.files.for_reading(path));
    Variable variable{.style = Kind, .last = -1};
    for (Words words = next_words(lines); !words.empty(); words = next_words(lines), ++variable.last) {
      if (Kind == Style::file) variable.values.emplace_back(words[0]);
      if (Kind == Style::atomfile) variable.sets.push_back(read_set(lines, words[0]));
    }
    if (variable.last < 0) throw Error(fmt::format("`{}` holds no values", path));
    return variable;
  };
}

struct VariableSyntax {
  std::string_view name;
  Maker (*parse)(Arguments&) = nullptr;
};

constexpr VariableSyntax kStyles[] = {
    {"index", parse_index},
    {"loop", parse_loop},
    {"string", parse_text<Style::string>},
    {"equal", parse_text<Style::equal>},
    {"vector", parse_text<Style::vector>},
    {"atom", parse_text<Style::atom>},
    {"file", parse_file<Style::file>},
    {"atomfile", parse_file<Style::atomfile>},
    {"format", parse_formatted},
    {"getenv", parse_text<Style::getenv>},
    {"internal", parse_internal},
    {"timer", parse_timer_variable},
    {"world", parse_world},
    {"universe", parse_index},
    {"uloop", parse_loop},
    {"delete"},
};

Action parse_variable(Arguments& arguments) {
  const std::string name = arguments.name("the variable's name");
  const VariableSyntax& style = kStyles[arguments.index_among("variable style", names_in(std::span(kStyles)))];
  if (style.parse == nullptr) return [=](Session& session) { session.variables.remove(name); };
  return [=, make = style.parse(arguments), reads_file = style.name.ends_with("file")](Session& session) {
    // A loop passes its definition again and again.
    if (reads_file && session.variables.table().contains(name)) return;
    session.variables.define(name, make(session));
  };
}

Action parse_next(Arguments& arguments) {
  std::vector<std::string> names{arguments.name("a variable's name")};
  while (!arguments.empty()) names.push_back(arguments.name("a variable's name"));
  return [=](Session& session) {
    if (!session.variables.advance(names)) session.flow.skip_next_jump();
  };
}

}  // namespace

std::vector<Command> variable_commands() {
  return {{"variable",
           "NAME index|universe VALUE... | loop|uloop [FIRST] LAST [pad] | string|world TEXT | equal|vector|atom "
           "FORMULA | file|atomfile FILE | format VARIABLE FORMAT | getenv NAME | internal NUMBER | timer | delete",
           parse_variable},
          {"next", "NAME...", parse_next}};
}

}  // namespace lockstep::script
