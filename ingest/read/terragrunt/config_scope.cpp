#include "ingest/read/terragrunt/config_scope.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <set>

#include "ingest/language/evaluation/evaluator.hpp"
#include "ingest/language/evaluation/naming.hpp"
#include "ingest/language/evaluation/templates.hpp"
#include "ingest/language/functions/function.hpp"
#include "ingest/language/hcl/lookup.hpp"
#include "ingest/language/text/paths.hpp"
#include "ingest/read/source/constants.hpp"
#include "ingest/read/source/parse_file.hpp"

namespace tfreach::ingest {
namespace {

constexpr std::size_t kHashedBytesOfStep = 1024;
constexpr std::size_t kParsedBytesOfStep = 16;

// They give a string that depends on who runs Terragrunt, and where.
constexpr std::string_view kOutsideFunctions[] = {"get_env",
                                                  "run_cmd",
                                                  "sops_decrypt_file",
                                                  "get_platform",
                                                  "get_working_dir",
                                                  "get_terraform_command",
                                                  "get_terragrunt_source_cli_flag",
                                                  "get_aws_account_id",
                                                  "get_aws_account_alias",
                                                  "get_aws_caller_identity_arn",
                                                  "get_aws_caller_identity_user_id"};

Value commands_that_need(std::string_view what) {
  using Names = std::vector<std::string>;
  static const std::map<std::string_view, Names> kCommands{
      {"vars", {"apply", "console", "destroy", "import", "plan", "push", "refresh"}},
      {"locking", {"apply", "destroy", "import", "plan", "refresh", "taint", "untaint"}},
      {"input", {"apply", "import", "init", "plan", "refresh"}},
      {"parallelism", {"apply", "plan", "destroy"}}};
  const auto found = kCommands.find(what);
  if (found == kCommands.end()) return Value::error();
  std::vector<Value> commands;
  for (const std::string& command : found->second) commands.push_back(Value::string(command));
  return Value::list(Type::string(), std::move(commands));
}

const SourceFile& load_config_file(const std::string& path, UnitReading& reading) {
  if (const auto known = reading.parsed.find(path); known != reading.parsed.end()) return known->second;
  SourceFile file{.name = reading.name_of(path)};
  const std::string* bytes = reading.files.read(path);
  if (bytes == nullptr) {
    const DataFiles::Kind kind = reading.files.kind_of(path);
    throw SourceError(file.name + (kind == DataFiles::Kind::absent ? ": there is no such file"
                                   : kind == DataFiles::Kind::file ? ": the file cannot be read, or is past a limit"
                                                                   : ": it is not a file inside the checkout"));
  }
  file.text = *bytes;
  file.body = *reading.cache.body_of(file);
  return reading.parsed.emplace(path, std::move(file)).first->second;
}

void add_named_locals(const hcl::Expr& expr, std::vector<std::string_view>& names) {
  const bool steps = expr.kind == hcl::ExprKind::attribute || expr.kind == hcl::ExprKind::index;
  if (steps && expr.operands[0].kind == hcl::ExprKind::variable && expr.operands[0].text == "local")
    names.push_back(expr.kind == hcl::ExprKind::attribute ? expr.text : hcl::literal_text(&expr.operands[1]));
  for (const hcl::Expr& operand : expr.operands) add_named_locals(operand, names);
}

}  // namespace

ConfigScope::ConfigScope(UnitReading& reading, std::string path, std::string directory)
    : reading_(reading),
      path_(std::move(path)),
      directory_(std::move(directory)),
      file_(load_config_file(path_, reading)),
      files_(reading.files, text::directory_name(path_)) {}

Value ConfigScope::value_of(const hcl::Expr& expr) {
  Scope scope{.extension = this};
  Evaluator evaluator(reading_.context, scope);
  DataFiles* const outer = std::exchange(reading_.context.files, &files_);
  Value value = evaluator.evaluate(expr);
  const bool fails = value.is(Value::Kind::error);
  if (fails && expr.kind != hcl::ExprKind::object) value = evaluator.value_of(expr);
  reading_.context.files = outer;
  if (!fails) return value;
  const auto failed = [&] {
    const Value result = unknown(expr, "cannot be evaluated");
    return reading_.context.symbols != nullptr ? reading_.symbols.named(result, fingerprint_of(expr)) : result;
  };
  if (expr.kind != hcl::ExprKind::object) return failed().with(value.deep());
  // One input that fails leaves the others known.
  Value::Members members;
  for (std::size_t i = 0; i + 1 < expr.operands.size(); i += 2) {
    const auto key = text_of(value_of(expr.operands[i]));
    if (!key) return failed();
    members.emplace_back(*key, value_of(expr.operands[i + 1]));
  }
  return Value::object(std::move(members));
}

// Each local is evaluated after those that it names. In a cycle, the local that closes it fails.
void ConfigScope::evaluate_locals() {
  std::map<std::string_view, const hcl::Expr*> unvisited;
  for (const hcl::Block& block : file_.body.blocks) {
    if (block.type != "locals") continue;
    for (const hcl::Attribute& local : block.body.attributes) unvisited[local.name] = local.expr.get();
  }
  struct Visit {
    std::string_view name;
    const hcl::Expr* expr;
    std::vector<std::string_view> needs;
  };
  std::vector<Visit> stack;
  const auto enter = [&](std::string_view name) {
    const auto local = unvisited.extract(name);
    if (local) add_named_locals(*local.mapped(), stack.emplace_back(Visit{name, local.mapped(), {}}).needs);
  };
  while (!stack.empty() || !unvisited.empty()) {
    if (stack.empty()) {
      enter(unvisited.begin()->first);
    } else if (Visit& visit = stack.back(); visit.needs.empty()) {
      locals_.emplace(visit.name, value_of(*visit.expr));
      stack.pop_back();
    } else {
      const std::string_view next = visit.needs.back();
      visit.needs.pop_back();
      enter(next);
    }
  }
}

Value ConfigScope::variable(std::string_view name) {
  if (name == "local") {
    reading_.context.spend(locals_.size());
    return Value::object({locals_.begin(), locals_.end()});
  }
  const auto found = names.find(name);
  return found != names.end() ? found->second : Value::error();
}

Value ConfigScope::member(std::string_view root, std::string_view name) {
  if (root != "local") return attribute_of(variable(root), name);
  const auto found = locals_.find(name);
  return found != locals_.end() ? found->second : Value::error();
}

std::optional<Value> ConfigScope::part_of(const Value& opaque, const Value& key) {
  return reading_.values.part_of(opaque, key, reading_.context);
}

Value ConfigScope::unknown(const hcl::Expr& expr, const std::string& what, Type type) {
  return reading_.values.unknown(fmt::format("{}:{} {}", file_.name, expr.range.line, what), std::move(type));
}

std::optional<Value> ConfigScope::call(const hcl::Expr& expr, std::span<const Value> arguments) {
  const std::string& name = expr.text;
  if (std::ranges::any_of(arguments, [](const Value& each) { return each.is(Value::Kind::error); }))
    return std::nullopt;
  if (auto result = call_with_maps(expr, arguments)) return result;
  if (const Function* function = find_any_function(name)) {
    const Value result = ingest::call(function, arguments, reading_.context);
    // A file that is missing, or a function such as `timestamp`.
    const bool is_first_unknown = result.is(Value::Kind::opaque) && std::ranges::all_of(arguments, &Value::is_concrete);
    return is_first_unknown ? result.with(unknown(expr, "calls " + name + ", which gave no value").deep()) : result;
  }
  const Trace given = unsure_of(arguments).deep();
  if (std::ranges::find(kOutsideFunctions, name) != std::end(kOutsideFunctions))
    return call_outside(expr, arguments).with(given);
  const bool has_default = name == "read_terragrunt_config" && arguments.size() == 2;
  const auto texts = has_default ? arguments.first(1) : arguments;
  if (!std::ranges::all_of(texts, &Value::is_concrete)) return Value::opaque(given);
  if (!std::ranges::all_of(texts, [](const Value& each) { return each.is(Value::Kind::string); }))
    return Value::error();
  const auto result = call_with_texts(expr, arguments);
  return (result ? *result : unknown(expr, "calls " + name)).with(unsure_of(texts).deep());
}

// What a script prints, or what a file decrypts to, may change when that file is edited.
Value ConfigScope::call_outside(const hcl::Expr& expr, std::span<const Value> arguments) {
  Value result = unknown(expr, "calls " + expr.text, Type::string());
  if (reading_.context.symbols == nullptr) return result;
  Fingerprint operation = fingerprint_of(expr.text);
  for (const Value& argument : arguments) {
    if (expr.text == "get_env" || !argument.is(Value::Kind::string)) continue;
    if (const std::string* bytes = reading_.files.read(path_from(directory_, argument.text()))) {
      reading_.context.spend(bytes->size() / kHashedBytesOfStep);
      operation = combined(operation, fingerprint_of(*bytes));
    }
  }
  return reading_.symbols.named(result, operation, arguments);
}

std::optional<Value> ConfigScope::call_with_maps(const hcl::Expr& expr, std::span<const Value> arguments) {
  if (expr.text == "merge" || expr.text == "deep_merge")
    return reading_.values.merge(arguments, expr.text == "deep_merge", reading_.context);
  if (expr.text != "lookup" || arguments.size() < 2 || !arguments[0].is(Value::Kind::opaque)) return std::nullopt;
  auto part = part_of(arguments[0], arguments[1]);
  if (!part || !part->is(Value::Kind::opaque)) return part;
  return Value::opaque(part->deep() | unsure_of(arguments.subspan(2)).deep());
}

std::optional<Value> ConfigScope::call_with_texts(const hcl::Expr& expr, std::span<const Value> arguments) {
  constexpr std::string_view kCommands = "get_terraform_commands_that_need_";
  const std::string& name = expr.text;
  const std::string& top = reading_.files.top();
  if (name == "get_terragrunt_dir") return Value::string(directory_);
  if (name == "get_original_terragrunt_dir") return Value::string(reading_.directory);
  if (name == "get_repo_root") return Value::string(top);
  if (name == "get_path_from_repo_root") return Value::string(text::relative_path(directory_, top));
  if (name == "get_path_to_repo_root") return Value::string(text::relative_path(top, directory_));
  if (name == "path_relative_to_include" || name == "path_relative_from_include" || name == "get_parent_terragrunt_dir")
    return include_path(expr, arguments);
  if (name == "find_in_parent_folders") return find_in_parent_folders(arguments);
  if (name.starts_with(kCommands)) return commands_that_need(std::string_view(name).substr(kCommands.size()));
  if (arguments.empty()) return std::nullopt;
  if (name == "read_terragrunt_config") return read_terragrunt_config(expr, arguments);
  if (name == "read_tfvars_file") return read_tfvars_file(expr, path_from(directory_, arguments[0].text()));
  if (name == "mark_as_read") return arguments[0];
  return std::nullopt;
}

Value ConfigScope::include_path(const hcl::Expr& expr, std::span<const Value> arguments) {
  const auto chosen = std::ranges::find_if(includes, [&](const auto& include) {
    return includes.size() == 1 || (arguments.size() == 1 && arguments[0].text() == include.first);
  });
  if (chosen == includes.end() && !includes.empty()) return Value::error();
  Value parent = includes.empty() ? Value::string(directory_) : chosen->second;
  if (expr.text == "get_parent_terragrunt_dir" || !parent.is_concrete()) return parent;
  return Value::string(expr.text == "path_relative_to_include" ? text::relative_path(directory_, parent.text())
                                                               : text::relative_path(parent.text(), directory_));
}

// Terragrunt would go on above the checkout, where a team keeps nothing that its units need.
Value ConfigScope::find_in_parent_folders(std::span<const Value> arguments) {
  const std::string name = arguments.empty() ? "" : arguments[0].text();
  for (std::string above = directory_; above != reading_.files.top() && reading_.files.holds(above);) {
    reading_.context.spend(1);
    above = text::directory_name(above);
    const std::string path = name.empty() ? config_file_in(above, reading_.files) : text::join_paths(above, name);
    if (reading_.files.holds(path) && reading_.files.kind_of(path) != DataFiles::Kind::absent)
      return Value::string(path);
  }
  return arguments.size() == 2 ? arguments[1] : Value::error();
}

Value ConfigScope::read_terragrunt_config(const hcl::Expr& expr, std::span<const Value> arguments) {
  std::string path = path_from(directory_, arguments[0].text());
  if (reading_.files.kind_of(path) == DataFiles::Kind::directory) path = config_file_in(path, reading_.files);
  if (reading_.files.kind_of(path) == DataFiles::Kind::absent)
    return arguments.size() == 2 ? arguments[1] : Value::error();
  try {
    return read_config(path, reading_);
  } catch (const SourceError& error) {
    return unknown(expr, fmt::format("reads a file that was not used ({})", error.what()));
  }
}

// It gives the variables as JSON text.
Value ConfigScope::read_tfvars_file(const hcl::Expr& expr, const std::string& path) {
  Value unread = unknown(expr, "reads a var file that is missing or not valid", Type::string());
  const std::string* bytes = reading_.files.read(path);
  if (bytes == nullptr) return unread;
  SourceFile file{.name = reading_.name_of(path), .text = *bytes};
  reading_.context.spend(bytes->size() / kParsedBytesOfStep);
  try {
    parse_settings_file(file);
  } catch (const SourceError&) {
    return unread;
  }
  Value::Members members;
  for (const hcl::Attribute& attribute : file.body.attributes) {
    const auto value = constant_value(*attribute.expr, reading_.context.steps_left);
    if (!value) return unread;
    members.emplace_back(attribute.name, *value);
  }
  reading_.var_files.emplace(path, std::move(file));
  return ingest::call(find_function("jsonencode"), std::array{Value::object(std::move(members))}, reading_.context);
}

}  // namespace tfreach::ingest
