#include "ingest/read/document/kind.hpp"

#include <algorithm>
#include <initializer_list>

#include "schema/ascii.hpp"

namespace tfreach::ingest {
namespace {

using Words = std::initializer_list<std::string_view>;

bool has_any(const Outline& outline, Words keys) {
  return std::any_of(keys.begin(), keys.end(), [&](std::string_view key) { return outline.has(key); });
}

bool contains_any(std::string_view text, Words parts) {
  return std::any_of(parts.begin(), parts.end(), [&](auto part) { return text.find(part) != std::string_view::npos; });
}

bool is_plan(const Outline& outline) {
  return has_any(outline, {"planned_values", "resource_changes"}) ||
         (outline.has("format_version") &&
          has_any(outline, {"prior_state", "configuration", "resource_drift", "output_changes", "errored"}));
}

bool is_raw_state(const Outline& outline) {
  if (!is_digit(outline.version)) return false;
  return (outline.has("serial") && has_any(outline, {"lineage", "modules", "terraform_version"})) ||
         (outline.has("resources") && (outline.version == '4' || outline.has("lineage"))) ||
         (outline.has("modules") && outline.version == '3');
}

bool is_empty_state(const Outline& outline) {
  const auto allowed = [](auto key) {
    return key == "format_version" || key == "terraform_version" || key == "checks";
  };
  return outline.has("format_version") && std::all_of(outline.keys.begin(), outline.keys.end(), allowed);
}

}  // namespace

bool is_archive(std::string_view bytes) {
  constexpr std::size_t kTarMagic = 257;
  // zip, xz, bzip2, 7z and lz4
  const Words starts{"PK\x03\x04", "\xfd\x37zXZ", "BZh9", "7z\xbc\xaf", "\x04\x22\x4d\x18"};
  return std::any_of(starts.begin(), starts.end(), [&](auto start) { return bytes.starts_with(start); }) ||
         (bytes.size() > kTarMagic && bytes[kTarMagic - 1] == '\0' && bytes.substr(kTarMagic).starts_with("ustar"));
}

DocumentKind kind_of_json(const Outline& outline) {
  const bool versioned = has_any(outline, {"format_version", "terraform_version"});
  if (has_any(outline, {"encrypted_data", "encryption_version"})) return DocumentKind::encrypted;
  if (is_plan(outline)) return DocumentKind::plan;
  if (versioned && outline.has("values")) return DocumentKind::state;
  if (outline.has("backend") && outline.version == '3' && !outline.has("modules"))
    return DocumentKind::backend_settings;
  if (is_raw_state(outline)) return DocumentKind::raw_state;
  if (outline.has("@level") && outline.has("@message")) return DocumentKind::event_stream;
  if (outline.has("valid") && has_any(outline, {"error_count", "diagnostics"})) return DocumentKind::validation;
  if (outline.has("provider_schemas")) return DocumentKind::provider_schemas;
  if (outline.has("root_module") && !versioned) return DocumentKind::bare_configuration;
  if (outline.has("remote_plan_format")) return DocumentKind::remote_plan;
  if (outline.ending == Outline::Ending::closed) {
    return is_empty_state(outline) ? DocumentKind::state : DocumentKind::unknown;
  }
  return versioned ? DocumentKind::fragment : DocumentKind::unknown;
}

bool may_be_export(const Outline& outline) {
  return outline.ending == Outline::Ending::cut_off &&
         has_any(outline, {"format_version", "terraform_version", "applyable", "checks", "check_results",
                           "configuration", "lineage", "modules", "output_changes", "outputs", "prior_state",
                           "relevant_attributes", "resource_drift", "resources", "values", "variables"});
}

DocumentKind kind_of_dot(std::string_view text) {
  const bool from_terraform = contains_any(text, {"\"[root] ", "subgraph", "label"});
  return !from_terraform && contains_any(text, {"\" ;", "[color=red]"}) ? DocumentKind::unit_graph
                                                                        : DocumentKind::graph;
}

DocumentKind kind_of_text(std::string_view text) {
  if (trimmed(text).empty()) return DocumentKind::empty;
  if (text.starts_with("flowchart ")) return DocumentKind::mermaid;
  if (contains_any(text, {" will perform the following actions", " used the selected providers to generate",
                          "No changes. Your infrastructure", "No changes. Infrastructure is up-to-date", " to change, ",
                          "Changes to Outputs:", " will be created\n", " must be replaced\n"})) {
    return DocumentKind::plan_text;
  }
  return DocumentKind::unknown;
}

std::string_view explain(DocumentKind kind) {
  switch (kind) {
    case DocumentKind::event_stream:
      return "this is the event stream of `terraform plan -json`, which has no dependencies; "
             "run `terraform plan -out=tfplan` and then `terraform show -json tfplan`";
    case DocumentKind::validation:
      return "this is the output of `terraform validate -json`; export a plan with `terraform show -json tfplan`";
    case DocumentKind::provider_schemas:
      return "this is a provider schema, from `terraform providers schema -json`; "
             "export a plan with `terraform show -json tfplan`";
    case DocumentKind::bare_configuration:
      return "this is a configuration alone, from `tofu show -json -config`; "
             "ingest the source directory, or export a plan with `tofu show -json tfplan`";
    case DocumentKind::encrypted:
      return "this is an encrypted OpenTofu plan or state; export it with `tofu show -json`, which decrypts it";
    case DocumentKind::remote_plan:
      return "this is a saved HCP Terraform plan, which only points to a run; "
             "`terraform show -json` on it fetches the plan";
    case DocumentKind::backend_settings:
      return "this holds the backend settings of `terraform init`, not a state; export one with `terraform state pull`";
    case DocumentKind::plan_text:
      return "this is the human-readable text of a plan; "
             "run `terraform plan -out=tfplan` and then `terraform show -json tfplan`";
    case DocumentKind::mermaid: return "this is a Mermaid graph; export DOT with `terraform graph -type=plan`";
    case DocumentKind::archive:
      return "this is an archive, or is compressed with neither gzip nor zstd; unpack it and ingest what it holds";
    case DocumentKind::empty:
      return "line 1, column 1: the file is empty; export it again, and check that the command succeeds";
    default:
      return "line 1, column 1: no plan, state or graph starts here or on a later line, so the file is of another kind "
             "or its start is cut off; export it with `terraform show -json` or `terraform graph`";
  }
}

}  // namespace tfreach::ingest
