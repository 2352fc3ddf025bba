#include "lockstep/script/thermo.hpp"

#include <fmt/core.h>

#include <initializer_list>
#include <limits>

#include "lockstep/script/quantities.hpp"
#include "lockstep/script/session.hpp"

namespace lockstep::script {
namespace {

ThermoStyle style_with(std::initializer_list<std::string_view> words, bool multi_line) {
  ThermoStyle style;
  for (const std::string_view word : words) style.columns.emplace_back(word);
  style.multi_line = multi_line;
  return style;
}

std::string_view default_format(const ThermoColumn& column, bool multi_line) {
  if (multi_line) return column.holds_integers ? "%14d" : "%14.4f";
  return column.holds_integers ? "%8d" : "%12.8g";
}

}  // namespace

ThermoColumn::ThermoColumn(std::string_view word) : heading(word), name(word) {
  if (const std::size_t bracket = word.find('['); bracket != std::string_view::npos && word.ends_with(']')) {
    name.resize(bracket);
    index = io::to_integer(word.substr(bracket + 1, word.size() - bracket - 2), fmt::format("the index of `{}`", name),
                           1, std::numeric_limits<std::int32_t>::max());
  }
  check_name(name, index.has_value());
  quantity = find_quantity(name);
  if (quantity != nullptr) {
    heading = quantity->heading;
    holds_integers = quantity->kind == Quantity::Kind::integer;
  }
  is_total = name.starts_with("f_") || name == "c_thermo_pe";
}

ThermoStyle ThermoStyle::one() { return style_with({"step", "temp", "epair", "emol", "etotal", "press"}, false); }

ThermoStyle ThermoStyle::multi() {
  return style_with(
      {"etotal", "ke", "temp", "pe", "ebond", "eangle", "edihed", "eimp", "evdwl", "ecoul", "elong", "press"}, true);
}

ThermoPrinter::ThermoPrinter(Session& session) : session_(session), style_(session.workspace.thermo) {
  for (const ThermoColumn& column : style_.columns) {
    formats_.push_back(
        style_.formats.of_column(formats_.size(), column.holds_integers, default_format(column, style_.multi_line)));
  }
}

void ThermoPrinter::print_header() {
  if (style_.multi_line) return;
  std::string header;
  for (const ThermoColumn& column : style_.columns) header += column.heading + ' ';
  session_.log.write(header + '\n');
}

void ThermoPrinter::print_row() {
  constexpr std::size_t kColumnsPerLine = 3;
  Workspace& workspace = session_.workspace;
  row_.clear();
  if (style_.multi_line) {
    row_ += fmt::format("---------------- Step {:8} ----- CPU = {:11.4f} (sec) ----------------",
                        workspace.simulation.step(), workspace.progress.seconds);
  }
  for (std::size_t i = 0; i < formats_.size(); ++i) {
    const ThermoColumn& column = style_.columns[i];
    const double value = column.quantity != nullptr ? column.quantity->printed_value(session_)
                                                    : session_.look_up(column.name, column.index);
    if (style_.multi_line) row_ += fmt::format("{}{:<8} = ", i % kColumnsPerLine == 0 ? "\n" : "", column.heading);
    formats_[i].append_to(row_, column.is_total ? normalised(workspace, value) : value);
    row_ += ' ';
  }
  row_ += '\n';
  session_.log.write(row_);
  style_.flush ? session_.log.flush() : session_.log.flush_if_due();
}

}  // namespace lockstep::script
