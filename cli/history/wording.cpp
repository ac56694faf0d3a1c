#include "cli/history/wording.hpp"

#include <algorithm>

#include "cli/terminal.hpp"

namespace tfreach::cli {

std::string describe(const query::Event& event, std::size_t width) {
  std::string change = event.change;
  std::replace(change.begin(), change.end(), '_', ' ');
  const Style style = change.ends_with("added")                             ? Style::green
                      : change.ends_with("removed") || change == "replaced" ? Style::red
                                                                            : Style::yellow;
  const auto with_previous = [](const std::string& previous, const std::string& present) {
    return printable(previous.empty() ? present : previous + " → " + present);
  };
  std::string line = pad(paint(style, change), width) + "  " + with_previous(event.previous_address, event.address);
  if (!event.cloud_id.empty()) line += "  " + with_previous(event.previous_id, event.cloud_id);
  if (!event.detail.empty()) line += "  " + paint(Style::dim, printable(event.detail));
  return line;
}

}  // namespace tfreach::cli
