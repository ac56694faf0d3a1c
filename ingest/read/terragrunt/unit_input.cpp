#include "ingest/read/terragrunt/unit_input.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <utility>

#include "ingest/language/functions/function.hpp"
#include "ingest/language/hcl/lookup.hpp"
#include "ingest/language/operators.hpp"
#include "ingest/language/text/paths.hpp"
#include "ingest/read/source/constants.hpp"
#include "ingest/workspace/module_versions.hpp"
#include "schema/listing.hpp"

namespace tfreach::ingest {
namespace {

constexpr std::size_t kMaxUnitWarnings = 10;
constexpr std::size_t kMostNamesInWarning = 5;
constexpr std::string_view kVariablePrefix = "TF_VAR_";

std::string real_directory(const FileSystem& disk, const std::string& checkout, const std::string& directory) {
  const std::string path = text::join_paths(checkout, directory);
  const std::string real = disk.real_path(path);
  return real.empty() ? path : real;
}

// A fingerprint of only the parts that are not known, so that editing a known part does not change it. It is 0 if all
// of the value is known.
Fingerprint fingerprint_of_unknown(const Value& value, Symbols& symbols) {
  if (value.is_concrete()) return 0;
  if (!value.is_collection()) return combined(0, symbols.fingerprint(value));
  Fingerprint all = 0;
  for (const Value& part : value.items()) {
    if (!part.is_concrete()) all = combined(all, fingerprint_of_unknown(part, symbols));
  }
  return all;
}

// A list that is not known counts as one item that is not known.
std::vector<Value> items_of(const Value& list) {
  return list.is_sequence() ? list.items() : list.is(Value::Kind::opaque) ? std::vector{list} : std::vector<Value>();
}

// Terragrunt puts each input in the environment: a string as it is, and anything else as JSON. Terraform takes that
// text as a string, unless the variable has a type that is not primitive: then it parses it. So without a `type`, the
// input `[1]` is the string "[1]"; and with `list(number)`, the input "[1]" is a list. Null stays null.
Value as_terraform_reads(const Value& input, const Declaration& variable, EvaluationContext& context) {
  if (variable.source == nullptr || input.is(Value::Kind::opaque) || input.is(Value::Kind::null)) return input;
  const hcl::Expr* type = variable.source->type.get();
  const bool is_parsed = type != nullptr && type->text != "string" && type->text != "number" && type->text != "bool";
  if (!is_parsed && input.is_collection()) return call(find_function("jsonencode"), std::array{input}, context);
  if (!is_parsed) return Value::string(text_of(input).value_or("")).with(input.deep());
  if (!input.is(Value::Kind::string)) return input;
  try {
    if (const auto parsed = constant_value(hcl::parse_expression(input.text()), context.steps_left))
      return parsed->with(input.deep().loosened(kLossy));
  } catch (const hcl::SyntaxError&) {
    return Value::opaque(input.deep());
  }
  return Value::opaque(input.deep());
}

std::set<std::string> used_variables(const Module& module) {
  std::set<std::string> names;
  for (const Declaration& declaration : module.declarations) {
    for (const BlockArgument& argument : declaration.arguments) {
      for (const Reference& reference : argument.references) {
        if (reference.subject.kind == NodeKind::variable && reference.subject != declaration.address)
          names.insert(reference.subject.name);
      }
    }
  }
  return names;
}

// Whether a value with this one trace is the output itself, and not something that was made of it.
bool is_output_itself(const Value& value, const OutputRead& read, const RecordedOutputs* outputs) {
  if (read.looseness != kExact || read.is_shape) return false;
  if (value.is(Value::Kind::opaque)) return value.type().is(Type::Kind::unsure);
  if (outputs == nullptr || !value.is_concrete()) return false;
  Value recorded = Value::of_json(outputs->values);
  for (const PathStep& step : read.path) {
    const auto* name = std::get_if<std::string>(&step);
    recorded = index_into(recorded, Value::string(name != nullptr ? *name : std::to_string(std::get<1>(step))));
  }
  return recorded.is_concrete() && (equal(recorded, value) || (text_of(value) && text_of(value) == text_of(recorded)));
}

void warn_of_problems(const char* code, const std::set<std::string>& problems, Workspace& workspace) {
  std::size_t count = 0;
  for (const std::string& problem : problems) {
    if (count++ < kMaxUnitWarnings) workspace.warn(code, problem);
  }
  if (count > kMaxUnitWarnings) workspace.warn(code, fmt::format("{} more like these", count - kMaxUnitWarnings));
}

}  // namespace

UnitInput::UnitInput(const UnitRequest& request, UnitCache& cache)
    : checkout_(real_directory(request.disk, request.checkout, ".")),
      reading_(checkout_, real_directory(request.disk, checkout_, request.root), cache, request.disk) {
  if (request.names_unknowns) {
    reading_.context.symbols = &reading_.symbols;
    reading_.values.name_with(&reading_.symbols);
  }
  reading_.outputs_of = [this, exports = request.exports_by_root,
                         max_size = request.max_size](const std::string& directory) {
    const std::string other = text::relative_path(directory, checkout_);
    const bool is_at_hand = exports != nullptr && exports->contains(other);
    return is_at_hand ? reading_.cache.outputs_of(exports->at(other), max_size) : nullptr;
  };
  try {
    evaluate(request.named_var_files);
  } catch (const SourceError& error) {
    fault_ = error.what();
    copy_.emplace(reading_.directory, UnitLocation(), std::vector<GeneratedFile>());
  }
}

std::string UnitInput::observed() const {
  std::string all = reading_.files.observed();
  for (const UnitDependency& dependency : reading_.dependencies)
    all.append(dependency.outputs ? dependency.outputs->digest : "").push_back('/');
  for (const VarFile& each : var_files_) all.append(each.file.name).push_back('\n');
  return all;
}

void UnitInput::evaluate(const std::vector<std::string>& named_var_files) {
  config_ = evaluate_unit(reading_);
  dependencies_ = dependencies_in_order(config_, reading_);
  std::vector<GeneratedFile> generated = generate_files(config_, reading_);
  backend_of_unit(config_, generated, reading_);  // for its problems
  // Problems in finding the module are kept apart, since they do not matter if a saved plan has the source.
  std::swap(reading_.problems, module_faults_);
  const WorkingCopy& copy = copy_.emplace(reading_.directory, locate_module(config_, reading_), std::move(generated));
  std::swap(reading_.problems, module_faults_);
  for (const std::string& name : copy.automatic_var_files(reading_.files))
    add_var_file({Value::string(name)}, IfMissing::skip);
  try {
    for (const UnitBlock& block : config_.extra_arguments) add_extra_arguments(block);
  } catch (const TooMuchWork&) {
    throw SourceError("terragrunt.hcl: its `extra_arguments` are past the limit on evaluation");
  }
  for (const std::string& name : named_var_files) add_var_file({Value::string(name)}, IfMissing::report);
}

void UnitInput::add_extra_arguments(const UnitBlock& block) {
  const auto is_planning = [](const Value& command) {
    return !command.is_concrete() || command.text() == "plan" || command.text() == "apply";
  };
  if (std::ranges::none_of(items_of(block["commands"]), is_planning)) return;
  add_environment(block.setting("env_vars"));
  add_command_line(block.setting("arguments"));
  const auto add_files = [&](const UnitSetting& paths, IfMissing if_missing) {
    for (const Value& path : items_of(paths.value)) add_var_file({path, paths.place}, if_missing);
  };
  add_files(block.setting("required_var_files"), IfMissing::report);
  add_files(block.setting("optional_var_files"), IfMissing::skip);
}

// A `TF_VAR_name` there overrides the input of that name.
void UnitInput::add_environment(const UnitSetting& env_vars) {
  Value::Members environment;
  for (const auto& [name, value] : env_vars.value.is(Value::Kind::map) ? env_vars.value.members() : Value::Members()) {
    if (name.starts_with(kVariablePrefix)) environment.emplace_back(name.substr(kVariablePrefix.size()), value);
  }
  for (const auto& [name, value] : environment) config_.input_places[name] = env_vars.place;
  const Value more = env_vars.value.is(Value::Kind::opaque) ? env_vars.value : Value::object(environment);
  config_.inputs = reading_.values.merge(std::vector{config_.inputs, more}, /*deep=*/false, reading_.context);
}

// Finds each `-var` and `-var-file`. An argument that is not known, and may be one of them, counts as a var file that
// cannot be read, since it may set any variable.
void UnitInput::add_command_line(const UnitSetting& arguments) {
  const Place& place = arguments.place;
  std::string option;  // that the last argument left without its value
  for (const Value& argument : items_of(arguments.value)) {
    const bool is_known = argument.is_concrete();
    std::string word = std::exchange(option, "") + (is_known ? argument.text() : argument.known().prefix);
    if (word.starts_with("--")) word.erase(0, 1);
    const std::string rest = word.substr(std::min(word.find('='), word.size() - 1) + 1);
    const auto with_text = [&](const std::string& known) {
      return UnitSetting{is_known ? Value::string(known).with(argument.deep()) : Value::opaque(argument.deep()), place};
    };
    if (is_known && (word == "-var" || word == "-var-file")) {
      option = word + '=';
    } else if (word.starts_with("-var=") && rest.find('=') != std::string::npos) {
      command_line_[rest.substr(0, rest.find('='))] = {with_text(rest.substr(rest.find('=') + 1)), var_files_.size()};
    } else if (word.starts_with("-var") || (!is_known && std::string_view("-var").starts_with(word))) {
      add_var_file(with_text(rest), IfMissing::report);
    }
  }
}

void UnitInput::add_var_file(const UnitSetting& path, IfMissing if_missing) {
  const std::string where = path.place.file.empty() ? "" : fmt::format("{}:{}: ", path.place.file, path.place.line);
  if (!path.value.is(Value::Kind::string)) {
    const std::string reason = reading_.values.why_unknown(path.value);
    var_files_.push_back(
        {{}, where + "the name of a var file is not known" + (reason.empty() ? "" : ", since " + reason)});
  } else if (auto file = copy_.value().var_file(path.value.text(), reading_.files)) {
    var_files_.push_back(std::move(*file));
  } else if (if_missing == IfMissing::report) {
    var_files_.push_back({{}, where + "there is no var file " + text::base_name(path.value.text())});
  }
}

SourceInput UnitInput::with_module(SourceInput input) const {
  // An export brings a copy of what was planned.
  if (!input.directory.empty() && input.disk->real_path(input.directory) != reading_.directory) return input;
  const WorkingCopy& copy = copy_.value();
  input.module_files = [&copy, disk = input.disk, by = input.installed_by](bool with_tofu_files) {
    return copy.module_files(with_tofu_files, *disk, by);
  };
  input.module_directory = copy.module_directory();
  return input;
}

void UnitInput::fill(Workspace& workspace, const SourceInput& source) {
  if (!fault_.empty() && source.is_only_input) throw SourceError(fault_);
  if (!fault_.empty()) return workspace.warn("source-error", "the Terragrunt configuration was not used: " + fault_);
  if (const auto& [value, place] = config_.source; !value.is(Value::Kind::null))
    workspace.unit_source =
        ModuleCall{written_source(value.is(Value::Kind::string) ? value.text() : "", ""), std::nullopt, place};
  if (source.module_files) workspace.data_files = copy_.value().data_files(workspace.data_files);
  if (source.module_files && source.saved_plan == nullptr)
    warn_of_problems("module-not-installed", module_faults_, workspace);
  for (std::size_t i = 0; i < dependencies_.size(); ++i) {
    if (dependencies_[i].directory.empty()) continue;
    if (i < config_.dependencies.size()) positions_[config_.dependencies[i]] = workspace.dependencies.size();
    add_dependency(dependencies_[i], workspace);
  }
  try {
    give_variables(workspace);
  } catch (const TooMuchWork&) {
    workspace.variable_origins.clear();
    reading_.problems.insert("terragrunt.hcl: its inputs are past the limit on evaluation");
  }
  warn_of_problems("terragrunt-unknown", reading_.problems, workspace);
  workspace.unevaluated_parts = reading_.unevaluated_parts;
  // Like a var file, any of these may name a secret.
  for (auto* files : {&reading_.parsed, &reading_.var_files}) {
    for (const auto& [path, file] : *files) workspace.var_files.push_back(file);
  }
}

void UnitInput::add_dependency(const UnitDependency& dependency, Workspace& workspace) const {
  const std::string root = text::relative_path(dependency.directory, checkout_);
  if (dependency.name.empty() && std::ranges::count(workspace.dependencies, root, &Dependency::root) > 0) return;
  Dependency added{.name = dependency.name.empty() ? text::base_name(root) : dependency.name,
                   .root = root,
                   .place = dependency.path.place};
  if (dependency.outputs) {
    std::vector<JsonMember> members;
    for (const auto& [name, value] : dependency.outputs->values.members()) {
      const bool is_sensitive = dependency.outputs->sensitive.contains(name);
      const Json copy = known_part(Value::of_json(value), workspace.arena);
      members.push_back({name, is_sensitive ? Json() : copy});
      if (is_sensitive) workspace.marked_values.push_back({copy, {{}, NodeKind::output, "", std::string(name)}});
    }
    added.outputs = workspace.arena.object(members);
  }
  workspace.dependencies.push_back(std::move(added));
}

// A block in a file that `read_terragrunt_config` reads is a dependency only once an output of it is passed.
Dependency& UnitInput::dependency_for(std::size_t number, Workspace& workspace) {
  const auto [position, is_new] = positions_.try_emplace(number, workspace.dependencies.size());
  const UnitDependency& dependency = reading_.dependencies[number];
  if (is_new) {
    const std::string root = text::relative_path(dependency.directory, checkout_);
    const auto same = std::ranges::find(workspace.dependencies, root, &Dependency::root);
    position->second = same - workspace.dependencies.begin();
    if (same == workspace.dependencies.end()) add_dependency(dependency, workspace);
  }
  return workspace.dependencies[position->second];
}

// The `-var` or the input that sets the variable. Nothing if there is none, or a var file overrides it.
std::optional<UnitSetting> UnitInput::given_to(const std::string& variable, const Workspace& workspace) {
  const auto argument = command_line_.find(variable);
  for (std::size_t at = argument == command_line_.end() ? 0 : argument->second.files_before; at < var_files_.size();
       ++at) {
    const auto parsed = std::ranges::find(workspace.var_files, var_files_[at].file.text, &SourceFile::text);
    if (parsed != workspace.var_files.end() && hcl::find_attribute(parsed->body, variable)) return std::nullopt;
  }
  if (argument != command_line_.end()) return argument->second.setting;
  const std::optional<Value> input = reading_.values.find(config_.inputs, variable, reading_.context);
  if (!input) return std::nullopt;
  const auto place = config_.input_places.find(variable);
  return UnitSetting{*input, place != config_.input_places.end() ? place->second : config_.input_places[""]};
}

// The root module's variables. Without the module, they are the names of the inputs, with no declarations: what is
// passed to them still tells which outputs the unit reads.
std::map<std::string, const Declaration*> UnitInput::variables_of(const Workspace& workspace) const {
  std::map<std::string, const Declaration*> variables;
  if (workspace.configuration.modules.empty()) {
    for (const Value& layer : reading_.values.layers_of(config_.inputs)) {
      for (std::size_t i = 0; layer.is(Value::Kind::map) && i < layer.length(); ++i)
        variables.emplace(layer.key(i), nullptr);
    }
    return variables;
  }
  for (const Declaration& declaration : workspace.configuration.modules.front().declarations) {
    if (declaration.address.kind == NodeKind::variable) variables[declaration.address.name] = &declaration;
  }
  return variables;
}

void UnitInput::give_variables(Workspace& workspace) {
  const bool are_files_read = assign_root_variables(var_files_, workspace, reading_.files.disk());
  const bool has_plan = has_input(workspace, Origin::plan);
  const std::vector<Module>& modules = workspace.configuration.modules;
  const std::set<std::string> used = modules.empty() ? std::set<std::string>() : used_variables(modules.front());
  std::map<std::string, std::vector<std::string>> unknown;  // by the reason
  for (const auto& [name, declaration] : variables_of(workspace)) {
    const std::optional<UnitSetting> given = given_to(name, workspace);
    if (!given) continue;
    const Value value =
        declaration != nullptr ? as_terraform_reads(given->value, *declaration, reading_.context) : given->value;
    pass_outputs({.variable = name, .place = given->place}, value, workspace);
    if (has_plan || declaration == nullptr) continue;
    VariableOrigin origin{VariableOrigin::Kind::input, given->place};
    // A collection that was turned into one JSON text is unknown as a whole, so its known parts count too.
    if (reading_.context.symbols != nullptr && are_files_read && !value.is_concrete()) {
      origin.fingerprint = value.is_collection() ? fingerprint_of_unknown(value, reading_.symbols)
                                                 : combined(0, reading_.symbols.fingerprint(given->value));
    }
    assign_variable(*declaration, are_files_read ? value : Value::opaque(), std::move(origin), workspace);
    if (const std::string reason = value.is_concrete() ? "" : reading_.values.why_unknown(value);
        !reason.empty() && used.contains(name)) {
      unknown[reason].push_back("var." + name);
    }
  }
  std::set<std::string> messages;
  for (const auto& [reason, names] : unknown) {
    messages.insert(fmt::format("{}, so the value of {} is not known, nor whether it comes from another workspace",
                                reason, some_of(names, kMostNamesInWarning)));
  }
  warn_of_problems("unknown-input", messages, workspace);
}

// `part` has the variable, and the steps that lead to this value in it. No value is deeper than kMaxValueDepth.
void UnitInput::pass_outputs(const PassedOutput& part, const Value& value, Workspace& workspace) {
  if (!value.deep()) return;
  const bool descends = value.is_collection() && !value.is_attribute() && !value.is(Value::Kind::set);
  const std::vector<OutputRead> reads = reading_.values.outputs_in(descends ? value.shape() : value.deep());
  reading_.context.spend(1 + reads.size());
  for (const OutputRead& read : reads) {
    const UnitDependency& from = reading_.dependencies[read.dependency];
    if (from.directory.empty()) {
      reading_.report_unknown(from.path, "the path of this dependency");
      continue;
    }
    PassedOutput passed = part;
    passed.output = read.path;
    const auto* output = read.path.empty() ? nullptr : std::get_if<std::string>(&read.path.front());
    const bool is_secret = from.outputs && (output != nullptr ? from.outputs->sensitive.contains(*output)
                                                              : !from.outputs->sensitive.empty());
    // The keys of a sensitive map are secret too, so no path may lead into it.
    passed.is_copy = !descends && reads.size() == 1 && is_output_itself(value, read, from.outputs.get()) &&
                     !(is_secret && value.is(Value::Kind::map));
    if (is_secret && output != nullptr) {
      passed.output.resize(1);
      passed.is_copy = passed.is_copy && read.path.size() == 1;
      workspace.marked_values.push_back({known_part(value, workspace.arena), {{}, NodeKind::output, "", *output}});
    }
    dependency_for(read.dependency, workspace).passed.push_back(std::move(passed));
  }
  if (!descends) return;
  const Value bare = value.bare();
  for (std::size_t i = 0; i < bare.length(); ++i) {
    PassedOutput inner = part;
    inner.within.push_back(bare.is_sequence() ? PathStep(static_cast<std::int64_t>(i))
                                              : PathStep(std::string(bare.key(i))));
    pass_outputs(inner, bare.at(i), workspace);
  }
}

}  // namespace tfreach::ingest
