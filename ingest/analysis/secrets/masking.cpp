#include "ingest/analysis/secrets/masking.hpp"

#include <algorithm>

#include "ingest/language/hcl/lookup.hpp"
#include "schema/attribute_path.hpp"

namespace tfreach::ingest {
namespace {

using hcl::Expr;
using hcl::ExprKind;

// A shorter number that equals a sensitive value does so by chance.
constexpr std::size_t kShortestSecretNumber = 4;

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
        if (expr.text == "sensitive" || expr.text == "bcrypt") literals = Literals::none;
        break;
      default: break;
    }
    const bool holds_text = expr.kind == ExprKind::template_ || text_.substr(expr.range.begin).starts_with("%{");
    for (const Expr& operand : expr.operands) walk(operand, path, literals, holds_text);
  }

  std::string finish() {
    copy_code(end_);
    return std::move(out_);
  }

 private:
  bool is_kept(const Expr& string, const std::string& path, Literals literals) const {
    if (string.text.empty()) return true;
    if (literals == Literals::none || (literals == Literals::identifiers && !is_identifier_path(path))) return false;
    return !secrets_.is_secret(string.text);
  }

  void walk_object(const Expr& object, const std::string& path, Literals literals) {
    const Expr* name = hcl::find_member(object, "name");
    const Expr* key_member = hcl::find_member(object, "key");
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
      const bool secret = is_secret_name(key.text) || is_named_secret(key.text, name, key_member) || key.text == "//";
      walk(value, with_name(path, key.text), secret ? Literals::none : literals);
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

bool is_named_secret(std::string_view member, const Expr* name, const Expr* key) {
  return member == "value" && (is_secret_name(hcl::literal_text(name)) || is_secret_name(hcl::literal_text(key)));
}

bool is_named_secret(std::string_view member, const hcl::Body& block) {
  return member == "value" &&
         is_named_secret(member, hcl::find_attribute(block, "name").get(), hcl::find_attribute(block, "key").get());
}

}  // namespace tfreach::ingest
