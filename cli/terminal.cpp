#include "cli/terminal.hpp"

#include <fmt/core.h>
#include <poll.h>
#include <unistd.h>
#include <utf8proc.h>

#include <algorithm>
#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <cstring>

#include "schema/error.hpp"

namespace tfreach::cli {
namespace {

constexpr utf8proc_int32_t kInvalid = -1;

std::atomic<bool> interrupt_seen{false};

// Takes one character, or one invalid byte, off the front of `rest`.
utf8proc_int32_t take_character(std::string_view& rest) {
  utf8proc_int32_t character = static_cast<unsigned char>(rest[0]);
  utf8proc_ssize_t length = 1;
  if (character >= 0x80) {
    length = utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(rest.data()),
                              static_cast<utf8proc_ssize_t>(rest.size()), &character);
  }
  rest.remove_prefix(length < 0 ? 1 : length);
  return length < 0 ? kInvalid : character;
}

// Control characters, the marks that change the direction of text, and the line and paragraph separators.
bool is_unsafe(utf8proc_int32_t c) {
  return c < ' ' || (c >= 0x7f && c < 0xa0) || c == 0x61c || c == 0x200e || c == 0x200f ||
         (c >= 0x2028 && c <= 0x202e) || (c >= 0x2066 && c <= 0x2069);
}

// Nearly all text is plain ASCII, which needs no decoding.
bool is_plain_ascii(std::string_view text) {
  return std::all_of(text.begin(), text.end(), [](char byte) { return byte >= ' ' && byte <= '~'; });
}

std::string escape(std::string_view text, std::string_view kept) {
  if (is_plain_ascii(text)) return std::string(text);
  std::string safe;
  safe.reserve(text.size());
  while (!text.empty()) {
    const std::string_view before = text;
    const utf8proc_int32_t character = take_character(text);
    if (character == kInvalid) {
      safe += "\ufffd";
    } else if (!is_unsafe(character) || kept.find(before[0]) != std::string_view::npos) {
      safe.append(before.data(), before.size() - text.size());
    } else {
      safe += character == '\n' ? "\\n" : character == '\t' ? "\\t" : fmt::format("\\u{:04x}", character);
    }
  }
  return safe;
}

bool wants_colour(Channel channel) {
  const char* no_colour = std::getenv("NO_COLOR");
  const char* terminal = std::getenv("TERM");
  return (no_colour == nullptr || *no_colour == '\0') && (terminal == nullptr || std::strcmp(terminal, "dumb") != 0) &&
         is_terminal(channel);
}

}  // namespace

bool is_terminal(Channel channel) { return isatty(static_cast<int>(channel)) == 1; }

std::string printable(std::string_view text) { return escape(text, ""); }

std::string printable_lines(std::string_view text) { return escape(text, "\n"); }

std::string printable_json(std::string_view json) { return escape(json, "\n\r\t"); }

std::string paint(Style style, std::string_view text, Channel channel) {
  static const bool on_out = wants_colour(Channel::out);
  static const bool on_err = wants_colour(Channel::err);
  if (text.empty() || !(channel == Channel::out ? on_out : on_err)) return std::string(text);
  return fmt::format("\x1b[{}m{}\x1b[0m", static_cast<int>(style), text);
}

std::size_t display_width(std::string_view text) {
  if (is_plain_ascii(text)) return text.size();
  std::size_t width = 0;
  while (!text.empty()) {
    const utf8proc_int32_t character = take_character(text);
    if (character == '\x1b') {
      text.remove_prefix(text.find('m') + 1);
    } else {
      width += character < 0x80 ? 1 : utf8proc_charwidth(character);
    }
  }
  return width;
}

std::string pad(std::string text, std::size_t width) {
  text.append(width - std::min(width, display_width(text)), ' ');
  return text;
}

std::string counted(std::size_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

bool print(Channel channel, std::string_view text) {
  while (!text.empty()) {
    const ssize_t written = write(static_cast<int>(channel), text.data(), text.size());
    if (written >= 0) {
      text.remove_prefix(written);
    } else if (errno == EAGAIN) {
      // Node, and so many a CI runner, leaves its pipes non-blocking.
      pollfd output{.fd = static_cast<int>(channel), .events = POLLOUT};
      poll(&output, 1, -1);
    } else if (errno != EINTR) {
      if (errno == EPIPE || channel == Channel::err) return false;
      throw Error(fmt::format("cannot write the answer: {}", std::strerror(errno)));
    }
  }
  return true;
}

void catch_interrupt() {
  std::signal(SIGINT, [](int /*signal*/) {
    interrupt_seen = true;
    std::signal(SIGINT, SIG_DFL);
  });
}

bool is_interrupted() { return interrupt_seen; }

}  // namespace tfreach::cli
