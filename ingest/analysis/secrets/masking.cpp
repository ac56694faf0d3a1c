#include "ingest/analysis/secrets/masking.hpp"

#include <algorithm>
#include <vector>

#include "ingest/analysis/secrets/free_text.hpp"
#include "ingest/language/hcl/lookup.hpp"
#include "schema/attribute_path.hpp"

namespace tfreach::ingest {
namespace {

using hcl::Expr;
using hcl::ExprKind;

constexpr std::size_t kLongestShortWord = 16;

// Copies the text from one literal to the next. Operands are in the order of the text, so one pass does it.
class Masker {
 public:
  Masker(const Expr& expr, const SourceFile& file, const Secrets& secrets)
      : text_(file.text), secrets_(secrets), at_(expr.range.begin), end_(expr.range.end) {}

  void walk(const Expr& expr, const std::string& path, Literals literals, bool in_template = false) {
    switch (expr.kind) {
      case ExprKind::string: write_string(expr, is_kept(expr, path, literals), in_template); return;
      case ExprKind::number: write_number(expr, literals); return;
      case ExprKind::object: walk_object(expr, path, literals); return;
      case ExprKind::index:
        walk(expr.operands[0], path, literals);
        walk(expr.operands[1], path, expr.operands[1].operands.empty() ? Literals::all : literals);
        return;
      case ExprKind::call:
        if (takes_secret(expr)) literals = Literals::none;
        break;
      case ExprKind::tuple: walk_tuple(expr, path, literals); return;
      case ExprKind::template_: walk_template(expr, path, literals); return;
      default: break;
    }
    const bool holds_text = text_.substr(expr.range.begin).starts_with("%{");
    for (const Expr& operand : expr.operands) walk(operand, path, literals, holds_text);
  }

  std::string finish() {
    copy_code(end_);
    return std::move(out_);
  }

 private:
  bool is_kept(const Expr& string, const std::string& path, Literals literals) const {
    if (string.text.empty()) return true;
    if (literals == Literals::none || secrets_.is_secret(string.text)) return false;
    if (literals == Literals::all || is_identifier_path(path)) return true;
    if (literals == Literals::values) return !may_hold_secret(path, string.text);
    return literals == Literals::words &&
           (is_short_word(string.text) || (secrets_.keeps_values() && is_keyword_like(string.text)));
  }

  // `format("postgres://app:%s@db", "...")` puts its operands where a credential stands.
  bool takes_secret(const Expr& call) const {
    if (call.text == "sensitive" || call.text == "bcrypt") return true;
    return call.text == "format" && !call.operands.empty() &&
           !find_credentials(hcl::literal_text(&call.operands.front())).empty();
  }

  void walk_tuple(const Expr& tuple, const std::string& path, Literals literals) {
    std::string_view previous;
    for (const Expr& item : tuple.operands) {
      walk(item, path, is_secret_option(previous) ? Literals::none : literals);
      previous = hcl::literal_text(&item);
    }
  }

  // Only the whole of `"postgres://${var.user}:plum@db"` shows that its second string holds a password.
  void walk_template(const Expr& expr, const std::string& path, Literals literals) {
    std::string whole;
    std::vector<TextSpan> parts;
    for (const Expr& part : expr.operands) {
      const std::size_t begin = whole.size();
      const bool may_be_url = begin == 0 && expr.operands.size() > 1 && expr.operands[1].text.starts_with('/');
      whole += part.kind == ExprKind::string ? std::string_view(part.text) : may_be_url ? "https://x" : "${x}";
      parts.push_back({begin, whole.size()});
    }
    const bool is_shown = literals == Literals::identifiers ? is_identifier_path(path) : literals != Literals::none;
    std::vector<bool> is_credential(whole.size());
    for (const TextSpan span : is_shown ? find_credentials(whole) : std::vector<TextSpan>()) {
      for (std::size_t at = span.begin; at < span.end; ++at) is_credential[at] = true;
    }
    // One part of a script may name the secret that another holds.
    if (literals == Literals::values && may_hold_secret(path, whole)) literals = Literals::identifiers;
    for (std::size_t i = 0; i < parts.size(); ++i) {
      bool is_hidden = false;
      for (std::size_t at = parts[i].begin; at < parts[i].end; ++at) is_hidden = is_hidden || is_credential[at];
      walk(expr.operands[i], path, is_hidden ? Literals::none : literals, true);
    }
  }

  void walk_object(const Expr& object, const std::string& path, Literals literals) {
    for (std::size_t i = 0; i < object.operands.size(); i += 2) {
      const Expr& key = object.operands[i];
      const Expr& value = object.operands[i + 1];
      if (key.kind != ExprKind::string) {
        walk(key, path, literals);
        walk(value, path, literals);
        continue;
      }
      const bool quoted = text_[key.range.begin] == '"';
      walk(key, path, quoted && literals == Literals::none ? literals : Literals::all);
      const std::string_view name = name_of_member(object, key.text);
      // `--values` judges a value also by the name that it is given, as in `{ name = "Authorization", value = ... }`.
      const std::string outer = literals == Literals::values && name != key.text ? with_name(path, name) : path;
      walk(value, with_name(outer, key.text), is_secret_name(name) || key.text == "//" ? Literals::none : literals);
    }
  }

  void write_number(const Expr& number, Literals literals) {
    if (literals != Literals::none &&
        (number.text.size() < kShortestSecretNumber || !secrets_.is_secret(number.text))) {
      return;
    }
    copy_code(number.range.begin);
    out_ += kMask;
    at_ = number.range.end;
  }

  void write_string(const Expr& string, bool kept, bool in_template) {
    copy_code(string.range.begin);
    const std::string_view written = text_.substr(at_, string.range.end - at_);
    at_ = string.range.end;
    if (kept) {
      out_ += written;
    } else if (in_template) {
      out_.append(kMask).append(written.ends_with('\n') ? "\n" : "");
    } else {
      out_.append("\"").append(kMask).append("\"");
    }
  }

  void copy_code(std::size_t end) {
    std::string_view code = text_.substr(at_, end - at_);
    at_ = end;
    while (!code.empty()) {
      if (code.front() == '#' || code.starts_with("//") || code.starts_with("/*")) {
        code = after_comment(code);
        continue;
      }
      if (code.front() != '\r') out_ += code.front();
      code.remove_prefix(1);
    }
  }

  // A comment that had a line to itself takes the line with it.
  std::string_view after_comment(std::string_view code) {
    out_.erase(out_.find_last_not_of(" \t") + 1);
    const bool is_block = code.starts_with("/*");
    const std::size_t close = is_block ? code.find("*/", 2) : code.find('\n');
    if (close == std::string_view::npos) return {};
    if (is_block) out_ += ' ';
    return code.substr(close + (is_block ? 2 : out_.ends_with('\n') ? 1 : 0));
  }

  std::string_view text_;
  const Secrets& secrets_;
  std::size_t at_;
  std::size_t end_;
  std::string out_;
};

}  // namespace

std::string masked_text(const Expr& expr, const SourceFile& file, const std::string& path, Literals literals,
                        const Secrets& secrets) {
  Masker masker(expr, file, secrets);
  masker.walk(expr, path, literals);
  return masker.finish();
}

bool is_short_word(std::string_view text) { return text.size() <= kLongestShortWord && is_plain(text); }

std::string_view name_of_member(const Expr& object, std::string_view key) {
  return value_name(key, [&](std::string_view other) { return hcl::literal_text(hcl::find_member(object, other)); });
}

std::string_view name_of_member(const hcl::Body& block, std::string_view key) {
  return value_name(key,
                    [&](std::string_view other) { return hcl::literal_text(hcl::find_attribute(block, other).get()); });
}

}  // namespace tfreach::ingest
