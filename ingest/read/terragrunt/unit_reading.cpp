// Evaluates a Terragrunt file in Terragrunt's order: its `include` blocks and their locals, its own locals, the
// `dependency` blocks of all these files merged, and then the rest of each file, which may use any of those.
#include "ingest/read/terragrunt/unit_reading.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "ingest/language/hcl/lookup.hpp"
#include "ingest/language/text/paths.hpp"
#include "ingest/read/terragrunt/config_scope.hpp"

namespace tfreach::ingest {
namespace {

constexpr const char* kStackValuesFile = "terragrunt.values.hcl";
constexpr const char* kAutoIncludeFile = "terragrunt.autoinclude.hcl";

// One of the files that are merged. `deep` is for merging the later ones over it.
struct ConfigLayer {
  ConfigScope* scope = nullptr;
  bool deep = false;
};

UnitBlock evaluate_block(const hcl::Block& block, ConfigScope& scope) {
  UnitBlock result{.label = block.labels.empty() ? "" : block.labels.front(), .place = scope.file().place(block.range)};
  for (const hcl::Attribute& attribute : block.body.attributes) {
    const hcl::Expr& expr = *attribute.expr;
    result.settings[attribute.name] = {scope.value_of(expr), scope.file().place(attribute.range)};
    if (attribute.name != "contents") continue;
    // The text of a heredoc starts on the line after its marker.
    const std::string_view written = std::string_view(scope.file().text).substr(attribute.range.begin);
    if (written.substr(0, written.find('\n')).find("<<") != std::string_view::npos)
      ++result.settings[attribute.name].place.line;
    if (expr.kind != hcl::ExprKind::template_) continue;
    for (const hcl::Expr& part : expr.operands) result.text_parts.push_back(scope.value_of(part));
  }
  return result;
}

std::vector<UnitBlock> evaluate_blocks(const hcl::Body& body, std::string_view type, ConfigScope& scope) {
  std::vector<UnitBlock> blocks;
  for (const hcl::Block& block : body.blocks) {
    if (block.type == type) blocks.push_back(evaluate_block(block, scope));
  }
  return blocks;
}

// `remote_state` and `generate` may be written as arguments too.
UnitBlock block_of_object(std::string label, const UnitSetting& object) {
  UnitBlock block{.label = std::move(label), .place = object.place};
  if (!object.value.is(Value::Kind::map)) {
    for (const char* name : {"backend", "config", "path", "contents"}) block.settings[name] = object;
    return block;
  }
  for (const auto& [name, value] : object.value.members()) block.settings[name] = {value, object.place};
  return block;
}

// Of two blocks with one label the later wins, whole or with `deep` argument by argument.
void merge_by_label(std::vector<UnitBlock>& blocks, std::vector<UnitBlock> later, bool deep) {
  std::map<std::string, std::size_t> positions;
  for (std::size_t i = 0; i < blocks.size(); ++i) positions[blocks[i].label] = i;
  for (UnitBlock& block : later) {
    const auto [position, is_new] = positions.try_emplace(block.label, blocks.size());
    if (is_new) blocks.emplace_back();
    if (deep) block.settings.merge(blocks[position->second].settings);
    blocks[position->second] = std::move(block);
  }
}

Value object_by_label(const std::vector<UnitBlock>& blocks) {
  Value::Members members;
  for (const UnitBlock& block : blocks) members.emplace_back(block.label, block.as_object());
  return Value::object(std::move(members));
}

// As `read_terragrunt_config` and an exposed `include` give it.
Value config_as_value(const UnitConfig& config) {
  Value::Members members = config.others.as_object().members();
  members.emplace_back("locals", config.locals);
  members.emplace_back("inputs", config.inputs);
  members.emplace_back("dependency", config.dependency);
  members.emplace_back("generate", object_by_label(config.generates));
  members.emplace_back("terraform", Value::object({{"source", config.source.value},
                                                   {"extra_arguments", object_by_label(config.extra_arguments)}}));
  if (config.remote_state) members.emplace_back("remote_state", config.remote_state->as_object());
  std::vector<Value> paths;
  paths.reserve(config.paths.size());
  for (const UnitSetting& path : config.paths) paths.push_back(path.value);
  members.emplace_back("dependencies", Value::object({{"paths", Value::tuple(std::move(paths))}}));
  return Value::object(std::move(members));
}

Value arguments_of(ConfigScope& scope) {
  Value::Members members;
  for (const hcl::Attribute& each : scope.file().body.attributes)
    members.emplace_back(each.name, scope.value_of(*each.expr));
  return Value::object(std::move(members));
}

void add_arms(const hcl::Expr& expr, ConfigScope& scope, std::vector<Value>& arms) {
  if (expr.kind == hcl::ExprKind::parentheses) return add_arms(expr.operands[0], scope, arms);
  if (expr.kind != hcl::ExprKind::conditional) return arms.push_back(scope.value_of(expr));
  add_arms(expr.operands[1], scope, arms);
  add_arms(expr.operands[2], scope, arms);
}

class ConfigEvaluation {
 public:
  ConfigEvaluation(const std::string& path, UnitReading& reading)
      : reading_(reading), directory_(text::directory_name(path)), own_(open(path)) {}

  UnitConfig run() {
    if (const std::string path = text::join_paths(directory_, kStackValuesFile); exists(path))
      own_.names["values"] = arguments_of(open(path));
    const std::vector<UnitBlock> blocks = evaluate_blocks(own_.file().body, "include", own_);
    std::vector<ConfigScope*> included;
    std::vector<ConfigLayer> layers;
    for (const UnitBlock& block : blocks) {
      ConfigScope* scope = included.emplace_back(include(block));
      const std::string& strategy = block["merge_strategy"].text();
      if (scope != nullptr && strategy != "no_merge") layers.push_back({scope, strategy == "deep"});
    }
    layers.push_back({&own_});
    if (const std::string path = text::join_paths(directory_, kAutoIncludeFile);
        exists(path) && directory_ == reading_.directory && reading_.open_configs.empty()) {
      layers.push_back({&open(path)});
      layers.back().scope->names = own_.names;
    }
    evaluate_features(layers);
    Value::Members exposed;
    for (std::size_t i = 0; i < blocks.size(); ++i) {
      if (included[i] != nullptr) included[i]->evaluate_locals();
      if (!truth_of(blocks[i]["expose"]).value_or(false)) continue;
      exposed.emplace_back(blocks[i].label,
                           included[i] != nullptr ? config_as_value(merge({{included[i]}})) : missing_);
    }
    const bool is_bare = blocks.size() == 1 && exposed.size() == 1 && exposed.front().first.empty();
    own_.names["include"] = is_bare ? exposed.front().second : Value::object(std::move(exposed));
    own_.evaluate_locals();
    if (layers.back().scope != &own_) layers.back().scope->evaluate_locals();
    UnitConfig config = merge(layers);
    config.locals = own_.variable("local");
    if (!missing_.is(Value::Kind::null))
      config.inputs = reading_.values.merge(std::vector{missing_, config.inputs}, false, reading_.context);
    return config;
  }

 private:
  bool exists(const std::string& path) { return reading_.files.kind_of(path) == DataFiles::Kind::file; }
  ConfigScope& open(const std::string& path) { return scopes_.emplace_back(reading_, path, directory_); }

  // Null if the file cannot be used.
  ConfigScope* include(const UnitBlock& block) {
    const Value& written = block["path"];
    try {
      if (!written.is(Value::Kind::string)) {
        reading_.report_unknown({written, block.place}, "the path of this include");
      } else {
        const std::string path = path_from(directory_, written.text());
        ConfigScope& scope = open(path);
        reading_.included.insert(path);
        scope.includes = {own_.includes.emplace_back(block.label, Value::string(text::directory_name(path)))};
        scope.names = own_.names;
        for (const hcl::Block& inner : scope.file().body.blocks) {
          if (inner.type != "include") continue;
          reading_.report(scope.file().place(inner.range), "an included file cannot include another; this was ignored");
        }
        return &scope;
      }
    } catch (const SourceError& error) {
      reading_.report(block.place, fmt::format("the included file was not used: {}", error.what()));
    }
    missing_ = reading_.values.unknown(
        fmt::format("{}:{} includes a file that was not read", block.place.file, block.place.line));
    own_.includes.emplace_back(block.label, missing_);
    return nullptr;
  }

  void evaluate_features(const std::vector<ConfigLayer>& layers) {
    Value::Members features;
    for (const ConfigLayer& layer : layers) {
      for (const UnitBlock& block : evaluate_blocks(layer.scope->file().body, "feature", *layer.scope))
        features.emplace_back(block.label, Value::object({{"value", block["default"]}}));
    }
    const Value all = Value::object(std::move(features));
    for (ConfigScope& scope : scopes_) scope.names["feature"] = all;
  }

  // Terragrunt merges from the last file to the first, so each include's strategy holds against all that follow it.
  UnitConfig merge(const std::vector<ConfigLayer>& layers) {
    UnitConfig config;
    std::vector<UnitBlock> dependencies;
    for (auto layer = layers.rbegin(); layer != layers.rend(); ++layer) {
      std::vector<UnitBlock> earlier = evaluate_blocks(layer->scope->file().body, "dependency", *layer->scope);
      merge_by_label(earlier, std::move(dependencies), layer->deep);
      dependencies = std::move(earlier);
    }
    Value::Members named;
    for (const UnitBlock& block : dependencies) named.emplace_back(block.label, add_dependency(block, config));
    config.dependency = Value::object(std::move(named));
    std::vector<Value> inputs;
    for (const ConfigLayer& layer : layers) {
      layer.scope->names["dependency"] = config.dependency;
      add_blocks(*layer.scope, config);
      inputs.push_back(add_arguments(*layer.scope, config));
    }
    config.inputs = inputs.back();
    for (std::size_t i = layers.size() - 1; i-- > 0;)
      config.inputs = reading_.values.merge(std::vector{inputs[i], config.inputs}, layers[i].deep, reading_.context);
    config.locals = layers.back().scope->variable("local");
    return config;
  }

  // Gives `dependency.NAME`.
  Value add_dependency(const UnitBlock& block, UnitConfig& config) {
    const bool is_enabled = truth_of(block["enabled"]).value_or(true);
    Value::Members members = block.as_object().members();
    Value outputs = block["mock_outputs"];
    if (is_enabled) {
      const std::size_t number = reading_.dependencies.size();
      UnitDependency& dependency =
          reading_.dependencies.emplace_back(UnitDependency{block.label, block.setting("config_path")});
      config.dependencies.push_back(number);
      dependency.path.place = block.place;
      if (dependency.path.value.is(Value::Kind::string))
        dependency.directory = unit_directory(path_from(directory_, dependency.path.value.text()), reading_.files);
      if (!truth_of(block["skip_outputs"]).value_or(false)) {
        if (reading_.outputs_of && !dependency.directory.empty())
          dependency.outputs = reading_.outputs_of(dependency.directory);
        // Where either switch is not known, the mock outputs may be what is passed.
        const bool is_sure = block["enabled"].is_concrete() && block["skip_outputs"].is_concrete();
        outputs = reading_.values.outputs(number, is_sure && dependency.outputs ? dependency.outputs->values : Json());
      }
    }
    members.emplace_back("outputs", outputs);
    return Value::object(std::move(members));
  }

  static void add_blocks(ConfigScope& scope, UnitConfig& config) {
    const hcl::Body& body = scope.file().body;
    for (const hcl::Block& block : body.blocks) {
      if (block.type == "remote_state") config.remote_state = evaluate_block(block, scope);
      if (block.type != "terraform") continue;
      if (const hcl::ExprPtr source = hcl::find_attribute(block.body, "source")) {
        const Value value = scope.value_of(*source);
        if (!value.is(Value::Kind::null)) config.source = {value, scope.file().place(source->range)};
        config.possible_sources.clear();
        if (value.is(Value::Kind::opaque)) add_arms(*source, scope, config.possible_sources);
      }
      merge_by_label(config.extra_arguments, evaluate_blocks(block.body, "extra_arguments", scope), false);
    }
    merge_by_label(config.generates, evaluate_blocks(body, "generate", scope), false);
    for (const UnitBlock& block : evaluate_blocks(body, "dependencies", scope)) {
      const Value& paths = block["paths"];
      for (const Value& path : paths.is_sequence() ? paths.items() : std::vector{paths})
        config.paths.push_back({path, block.place});
    }
  }

  // Gives the file's `inputs`.
  static Value add_arguments(ConfigScope& scope, UnitConfig& config) {
    Value inputs = Value::object({});
    for (const hcl::Attribute& attribute : scope.file().body.attributes) {
      const UnitSetting setting{scope.value_of(*attribute.expr), scope.file().place(attribute.range)};
      if (setting.value.is(Value::Kind::null)) continue;
      if (attribute.name == "inputs") {
        inputs = setting.value;
        config.input_places[""] = setting.place;
        for (std::size_t i = 0; inputs.is(Value::Kind::map) && i < inputs.length(); ++i)
          config.input_places[std::string(inputs.key(i))] = setting.place;
        add_input_places(*attribute.expr, scope.file(), config);
      } else if (attribute.name == "remote_state") {
        config.remote_state = block_of_object("", setting);
      } else if (attribute.name == "generate") {
        std::vector<UnitBlock> blocks;
        if (!setting.value.is(Value::Kind::map)) blocks.push_back(block_of_object("", setting));
        for (std::size_t i = 0; setting.value.is(Value::Kind::map) && i < setting.value.length(); ++i)
          blocks.push_back(block_of_object(std::string(setting.value.key(i)), {setting.value.at(i), setting.place}));
        merge_by_label(config.generates, std::move(blocks), false);
      } else {
        config.others.settings[attribute.name] = setting;
      }
    }
    return inputs;
  }

  static void add_input_places(const hcl::Expr& expr, const SourceFile& file, UnitConfig& config) {
    for (std::size_t i = 0; i < expr.operands.size(); ++i) {
      const hcl::Expr& operand = expr.operands[i];
      if (expr.kind == hcl::ExprKind::call) add_input_places(operand, file, config);
      if (expr.kind == hcl::ExprKind::object && i % 2 == 0 && operand.kind == hcl::ExprKind::string)
        config.input_places[operand.text] = file.place(operand.range);
    }
  }

  UnitReading& reading_;
  std::string directory_;
  std::deque<ConfigScope> scopes_;
  ConfigScope& own_;
  Value missing_;  // what an include that was not read may hold; null if all were
};

}  // namespace

const UnitSetting& UnitBlock::setting(std::string_view name) const {
  static const UnitSetting kUnset;
  const auto found = settings.find(name);
  return found != settings.end() ? found->second : kUnset;
}

Value UnitBlock::as_object() const {
  Value::Members members;
  for (const auto& [name, each] : settings) members.emplace_back(name, each.value);
  return Value::object(std::move(members));
}

std::string UnitReading::name_of(const std::string& path) const { return text::relative_path(path, directory); }

void UnitReading::report(const Place& place, const std::string& problem) {
  problems.insert(fmt::format("{}:{}: {}", place.file, place.line, problem));
}

void UnitReading::report_unknown(const UnitSetting& setting, const std::string& what) {
  const std::string reason = values.why_unknown(setting.value);
  report(setting.place, fmt::format("{} is not known{}{}", what, reason.empty() ? "" : ", since ", reason));
  note_unevaluated(setting.value, what);
}

void UnitReading::note_unevaluated(const Value& value, const std::string& what) {
  if (context.symbols != nullptr) unevaluated_parts.emplace(what, symbols.fingerprint(value));
}

std::string config_file_in(const std::string& directory, UnitFiles& files) {
  const std::string json = text::join_paths(directory, "terragrunt.hcl.json");
  return files.kind_of(json) == DataFiles::Kind::file ? json : text::join_paths(directory, "terragrunt.hcl");
}

std::string unit_directory(const std::string& path, UnitFiles& files) {
  return files.kind_of(path) == DataFiles::Kind::file ? text::directory_name(path) : path;
}

UnitConfig evaluate_unit(UnitReading& reading) {
  const std::string path = config_file_in(reading.directory, reading.files);
  try {
    return ConfigEvaluation(path, reading).run();
  } catch (const TooMuchWork&) {
    throw SourceError(fmt::format("{}: evaluating it is past the limit of {} steps, or on the size of a value",
                                  reading.name_of(path), kStepsForUnit));
  }
}

std::vector<UnitDependency> dependencies_in_order(const UnitConfig& config, UnitReading& reading) {
  std::vector<UnitDependency> all;
  all.reserve(config.dependencies.size() + config.paths.size());
  for (const std::size_t number : config.dependencies) all.push_back(reading.dependencies[number]);
  for (const UnitSetting& path : config.paths) {
    UnitDependency& dependency = all.emplace_back(UnitDependency{"", path});
    if (path.value.is(Value::Kind::string))
      dependency.directory = unit_directory(path_from(reading.directory, path.value.text()), reading.files);
  }
  for (const UnitDependency& dependency : all) {
    if (dependency.directory.empty()) reading.report_unknown(dependency.path, "the path of this dependency");
  }
  return all;
}

std::vector<std::string> sources_of_stack(UnitReading& reading, const char* block_type) {
  std::vector<std::string> sources;
  const std::string path = text::join_paths(reading.directory, "terragrunt.stack.hcl");
  if (reading.files.kind_of(path) != DataFiles::Kind::file) return sources;
  try {
    ConfigScope scope(reading, path, reading.directory);
    scope.evaluate_locals();
    for (const UnitBlock& block : evaluate_blocks(scope.file().body, block_type, scope)) {
      if (block["source"].is(Value::Kind::string)) sources.push_back(block["source"].text());
    }
  } catch (const SourceError&) {
    return sources;  // Terragrunt generates nothing from it either
  } catch (const TooMuchWork&) {
    return sources;
  }
  return sources;
}

Value read_config(const std::string& path, UnitReading& reading) {
  if (const auto known = reading.configs.find(path); known != reading.configs.end()) return known->second;
  std::vector<std::string>& open = reading.open_configs;
  if (std::find(open.begin(), open.end(), path) != open.end())
    throw SourceError(reading.name_of(path) + ": it reads itself");
  if (open.size() == kMaxConfigDepth) {
    throw SourceError(
        fmt::format("{}: files read one another past the limit of {} levels", reading.name_of(path), kMaxConfigDepth));
  }
  if (text::base_name(path) == kStackValuesFile) {
    ConfigScope scope(reading, path, text::directory_name(path));
    open.push_back(path);
    reading.configs[path] = arguments_of(scope);
  } else {
    ConfigEvaluation evaluation(path, reading);
    open.push_back(path);
    try {
      reading.configs[path] = config_as_value(evaluation.run());
    } catch (const SourceError&) {
      open.pop_back();
      throw;
    }
  }
  open.pop_back();
  return reading.configs[path];
}

}  // namespace tfreach::ingest
