#include "lockstep/script/thermo.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <initializer_list>
#include <utility>

#include "lockstep/io/atom_columns.hpp"
#include "lockstep/io/table_file.hpp"
#include "lockstep/script/observer.hpp"
#include "lockstep/script/quantities.hpp"
#include "lockstep/script/reactions/intervener.hpp"
#include "lockstep/script/session.hpp"

namespace lockstep::script {
namespace {

ThermoStyle style_with(std::initializer_list<std::string_view> words, bool multi_line) {
  ThermoStyle style;
  for (const std::string_view word : words) style.columns.emplace_back(word);
  style.multi_line = multi_line;
  style.is_custom = false;
  return style;
}

std::string yaml_quoted(const std::string& text) {
  std::string quoted = "'";
  for (const char letter : text) quoted.append(letter == '\'' ? 2 : 1, letter);
  return quoted + '\'';
}

std::string_view default_format(const ThermoColumn& column, const ThermoStyle& style) {
  if (style.is_yaml) return column.holds_integers ? "%d" : "%.15g";
  if (style.multi_line) return column.holds_integers ? "%14d" : "%14.4f";
  return column.holds_integers ? "%8d" : "%12.8g";
}

}  // namespace

ThermoColumn::ThermoColumn(std::string_view word) : word(word), heading(word) {
  if (Reference::begins(word)) {
    reference = Reference::parse(word);
  } else if (word.ends_with(']') || io::find_atom_column(word) != nullptr) {
    Formula(word).require_no_atom_vector();
  } else {
    quantity = &quantity_named(word);
    heading = quantity->heading;
    holds_integers = quantity->kind == Quantity::Kind::integer;
  }
}

double ThermoColumn::value(Session& session) const {
  if (quantity != nullptr) return quantity->printed_value(session);
  if (!reference) return session.evaluate(word);
  const double number = number_of(session, *reference);
  return is_extensive(session, *reference) ? normalised(session.workspace, number) : number;
}

bool may_lose_atoms(const Workspace& workspace) {
  for (const auto& fix : workspace.fixes) {
    if (dynamic_cast<const Intervener*>(fix.get()) != nullptr) return true;
  }
  return workspace.thermo.on_loss != OnLoss::error && workspace.definition().box.can_lose_atoms();
}

ThermoStyle ThermoStyle::one() { return style_with({"step", "temp", "epair", "emol", "etotal", "press"}, false); }

ThermoStyle ThermoStyle::multi() {
  return style_with(
      {"etotal", "ke", "temp", "pe", "ebond", "eangle", "edihed", "eimp", "evdwl", "ecoul", "elong", "press"}, true);
}

ThermoStyle ThermoStyle::yaml() {
  ThermoStyle style = style_with(
      {"step", "temp", "ke", "pe", "ebond", "eangle", "edihed", "eimp", "evdwl", "ecoul", "elong", "press"}, false);
  style.is_yaml = true;
  return style;
}

ThermoPrinter::ThermoPrinter(Session& session) : session_(session), style_(session.workspace.thermo) {
  const bool volume_changes = session.workspace.definition().box.follows_atoms() || moves_box(session.workspace);
  if (!style_.is_custom && volume_changes) style_.columns.emplace_back("vol");
  for (const ThermoColumn& column : style_.columns) {
    formats_.push_back(
        style_.formats.of_column(formats_.size(), column.holds_integers, default_format(column, style_)));
  }
}

void ThermoPrinter::print_header() {
  if (session_.observer != nullptr) session_.observer->see_columns(style_.columns);
  if (style_.multi_line) return;
  std::string header;
  for (const ThermoColumn& column : style_.columns) {
    header += style_.is_yaml ? yaml_quoted(column.title()) + ", " : column.title() + ' ';
  }
  session_.log.write(style_.is_yaml ? fmt::format("---\nkeywords: [{}]\ndata:\n", header) : header + '\n');
}

void ThermoPrinter::print_footer() {
  if (style_.is_yaml) session_.log.write("...\n");
}

/// Apart from the header, which a resumed run does not print.
void ThermoPrinter::choose_table() {
  if (!session_.log.table || std::exchange(has_chosen_table_, true)) return;
  std::vector<std::string> titles;
  if (style_.multi_line) titles.emplace_back("Step");
  for (const ThermoColumn& column : style_.columns) titles.push_back(column.title());
  session_.log.table->use_columns(titles);
}

void ThermoPrinter::print_row() {
  constexpr std::size_t kColumnsPerLine = 3;
  Workspace& workspace = session_.workspace;
  choose_table();
  io::TableFile* const table = session_.log.table.get();
  if (table != nullptr && style_.multi_line) table->add(static_cast<double>(workspace.simulation.step()), true);
  row_ = style_.is_yaml ? "  - [" : "";
  if (style_.multi_line) {
    row_ += fmt::format("---------------- Step {:8} ----- CPU = {:11.4f} (sec) ----------------",
                        workspace.simulation.step(), workspace.progress.seconds);
  }
  for (std::size_t i = 0; i < formats_.size(); ++i) {
    const ThermoColumn& column = style_.columns[i];
    if (style_.multi_line) row_ += fmt::format("{}{:<8} = ", i % kColumnsPerLine == 0 ? "\n" : "", column.title());
    const double value = column.value(session_);
    if (session_.observer != nullptr) session_.observer->see_value(value);
    formats_[i].append_to(row_, value);
    if (table != nullptr) table->add(value, column.holds_integers);
    row_ += style_.is_yaml ? ", " : " ";
  }
  row_ += style_.is_yaml ? "]\n" : "\n";
  if (table != nullptr) table->end_row();
  session_.log.write(row_);
  style_.flush ? session_.log.flush() : session_.log.flush_if_due();
}

}  // namespace lockstep::script
