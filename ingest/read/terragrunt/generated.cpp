#include "ingest/read/terragrunt/generated.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "ingest/language/text/paths.hpp"
#include "ingest/read/source/backend_block.hpp"
#include "ingest/read/source/module_files.hpp"
#include "ingest/read/source/parse_file.hpp"

namespace tfreach::ingest {
namespace {

// The evaluator takes the result of a function that it does not know as opaque.
constexpr std::string_view kUnknownPart = "terragrunt::unknown()";

// The settings that tell one state from another. It does not matter if another one, such as a role, is not known.
constexpr std::string_view kPlacingSettings[] = {
    "bucket",      "key",          "prefix",         "path",
    "address",     "name",         "organization",   "storage_account_name",
    "namespace",   "workspaces",   "container_name", "workspace_key_prefix",
    "schema_name", "secret_suffix"};

bool is_placing_setting(std::string_view name) {
  return std::ranges::find(kPlacingSettings, name.substr(0, name.find('.'))) != std::end(kPlacingSettings);
}

bool ends_in_quotes(std::string_view text) {
  bool quoted = false;
  for (std::size_t at = text.rfind('\n') + 1; at < text.size(); at += text[at] == '\\' ? 2 : 1)
    quoted = quoted != (text[at] == '"');
  return quoted;
}

// The file's text, with a stand-in for each part that is not known. A dependency's output gets a stand-in too, since
// its value may be a secret. Adds the parts that got a stand-in to `left_out`.
std::string text_with_gaps(const UnitBlock& block, UnitReading& reading, std::vector<Value>& left_out) {
  std::string all;
  for (const Value& part : block.text_parts.empty() ? std::vector{block["contents"]} : block.text_parts) {
    const auto piece = reading.values.outputs_in(part.deep()).empty() ? text_of(part) : std::nullopt;
    if (!piece) left_out.push_back(part);
    all += piece ? *piece : ends_in_quotes(all) ? fmt::format("${{{}}}", kUnknownPart) : std::string(kUnknownPart);
  }
  return all;
}

std::optional<hcl::Body> parse_generated(const GeneratedFile& generated) {
  SourceFile file{.name = generated.path, .text = generated.text};
  try {
    parse_file(file);
  } catch (const SourceError&) {
    return std::nullopt;
  }
  return std::move(file.body);
}

void add_backend_setting(const std::string& name, const UnitSetting& setting, Backend& backend, UnitReading& reading) {
  const Value& value = setting.value;
  if (const auto written = text_of(value); written && (!written->empty() || may_be_empty(name)))
    backend.settings[name] = *written;
  if (value.is(Value::Kind::opaque) && is_placing_setting(name))
    reading.report_unknown(setting, fmt::format("the backend's `{}`", name));
  for (std::size_t i = 0; value.is(Value::Kind::map) && i < value.length(); ++i)
    add_backend_setting(fmt::format("{}.{}", name, value.key(i)), {value.at(i), setting.place}, backend, reading);
}

std::optional<Backend> backend_of_remote_state(const UnitBlock& block, UnitReading& reading) {
  if (!block["backend"].is(Value::Kind::string)) {
    reading.report_unknown({block["backend"], block.place}, "the backend");
    return std::nullopt;
  }
  Backend backend{.type = block["backend"].text()};
  const auto& [config, place] = block.setting("config");
  if (config.is(Value::Kind::opaque)) reading.report_unknown({config, place}, "some of the backend's configuration");
  // What a merge sets after its last unknown layer is known.
  for (const Value& layer : reading.values.layers_of(config)) {
    if (layer.is(Value::Kind::opaque)) backend.settings.clear();
    for (std::size_t i = 0; layer.is(Value::Kind::map) && i < layer.length(); ++i) {
      backend.settings.erase(std::string(layer.key(i)));
      add_backend_setting(std::string(layer.key(i)), {layer.at(i), place}, backend, reading);
    }
  }
  return backend;
}

}  // namespace

std::vector<GeneratedFile> generate_files(const UnitConfig& config, UnitReading& reading) {
  std::vector<GeneratedFile> files;
  for (const UnitBlock& block : config.generates) {
    if (truth_of(block["disable"]).value_or(false)) continue;
    if (!block["path"].is(Value::Kind::string) || !block["disable"].is_concrete()) {
      reading.report_unknown({block.as_object(), block.place}, "the file that this block generates");
      continue;
    }
    const UnitSetting& contents = block.setting("contents");
    std::vector<Value> left_out;
    GeneratedFile file{text::clean_path(block["path"].text()), text_with_gaps(block, reading, left_out), contents.place,
                       block["if_exists"].text() == "skip"};
    file.is_whole = file.text.find(kUnknownPart) == std::string::npos;
    if (!file.is_whole && is_configuration_file(text::base_name(file.path))) {
      if (!reading.values.outputs_in(contents.value.deep()).empty())
        reading.report(contents.place, kOutputIsWritten + file.path + ", and is not followed");
      if (!parse_generated(file)) {
        reading.report_unknown(contents, "the text of the generated " + file.path);
        continue;
      }
      reading.note_unevaluated(Value::tuple(std::move(left_out)), "a part of the generated " + file.path);
    } else if (!file.is_whole) {
      reading.note_unevaluated(contents.value, "the text of the generated " + file.path);
    }
    files.push_back(std::move(file));
  }
  return files;
}

std::optional<Backend> backend_of_unit(const UnitConfig& config, const std::vector<GeneratedFile>& generated,
                                       UnitReading& reading) {
  if (config.remote_state) return backend_of_remote_state(*config.remote_state, reading);
  for (const GeneratedFile& file : generated) {
    if (!is_configuration_file(file.path)) continue;
    const hcl::Body body = parse_generated(file).value_or(hcl::Body());
    for (const hcl::Block& outer : body.blocks) {
      for (const hcl::Block& block : outer.body.blocks) {
        if (outer.type != "terraform" || !is_backend_block(block)) continue;
        Backend backend = read_backend(block);
        for (const hcl::Attribute& setting : block.body.attributes) {
          const hcl::Range range = setting.expr->range;
          if (is_placing_setting(setting.name) && file.text.find(kUnknownPart, range.begin) < range.end)
            reading.report(file.place, fmt::format("the backend's `{}` is not known", setting.name));
        }
        return backend;
      }
    }
  }
  return std::nullopt;
}

}  // namespace tfreach::ingest
