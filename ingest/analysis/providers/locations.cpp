#include "ingest/analysis/providers/locations.hpp"

#include <algorithm>
#include <optional>
#include <set>
#include <string_view>

#include "schema/ascii.hpp"
#include "schema/attribute_path.hpp"
#include "schema/conventions.hpp"
#include "schema/identifier.hpp"

namespace tfreach::ingest {
namespace {

constexpr std::size_t kDigitsOfAccount = 12;

enum class Cloud { other, aws, azure, google };

Cloud cloud_of(std::string_view type) {
  if (type.starts_with("aws_") || type.starts_with("awscc_")) return Cloud::aws;
  if (type.starts_with("azurerm_") || type.starts_with("azapi_")) return Cloud::azure;
  return type.starts_with("google_") ? Cloud::google : Cloud::other;
}

bool is_arn_or_path(Shape shape) { return shape == Shape::arn || shape == Shape::resource_path; }

// The bare account in an ARN, a path or an attribute. Not the `aws` that owns a managed policy.
std::string account_in(Cloud cloud, std::string_view text) {
  if (const Shape shape = shape_of(text); is_arn_or_path(shape)) {
    text = account_of(text, shape);
  } else if (text.starts_with("projects/")) {
    text.remove_prefix(text.find('/') + 1);
  }
  if (cloud == Cloud::azure) {
    const bool is_guid = std::ranges::count(text, '-') == 4 && text.find('/') == std::string_view::npos;
    return is_guid ? canonical_identifier(text, Shape::uuid) : "";
  }
  const bool fits = cloud == Cloud::aws ? text.size() == kDigitsOfAccount && std::ranges::all_of(text, is_digit)
                                        : text.size() > 1 && text.find_first_of("/ ") == std::string_view::npos;
  return std::string(fits ? text : "");
}

// `eu-west-1` for an ARN or the zone `eu-west-1a`, `europe-west1` for `europe-west1-b`, `westeurope` for `West Europe`.
std::string region_in(Cloud cloud, std::string_view text) {
  if (const Shape shape = shape_of(text); shape != Shape::none) text = location_of(text, shape);
  std::string region = in_lower_case(text);
  std::erase(region, ' ');
  if (region == "global" || region.find_first_of("/:.,") != std::string::npos) return {};
  if (cloud == Cloud::azure) return region;
  const std::size_t number = region.find_first_of("0123456789");
  if (number != std::string::npos)
    region.resize(std::min(region.find_first_not_of("0123456789", number), region.size()));
  return cloud == Cloud::google || (number != std::string::npos && region.find('-') < number) ? region : "";
}

using Reading = std::string (*)(Cloud, std::string_view);

// The first result of `read` that is not empty, over the texts that stand under these names.
template <typename TextOf>
std::string first_of(const std::vector<std::string_view>& names, Reading read, Cloud cloud, const TextOf& text_of) {
  for (const std::string_view name : names) {
    const std::string_view text = text_of(name);
    if (std::string found = text.empty() ? "" : read(cloud, text); !found.empty()) return found;
  }
  return {};
}

// What is known of all the objects of one type.
struct TypeScope {
  explicit TypeScope(std::string_view type)
      : cloud(cloud_of(type)),
        account_names(names_under(Convention::account_attribute, type)),
        region_names(names_under(Convention::region_attribute, type)),
        is_global(follows(Convention::global_type, type)) {}

  Cloud cloud;
  std::vector<std::string_view> account_names;
  std::vector<std::string_view> region_names;
  bool is_global;
};

// What the objects of one provider configuration say of themselves.
struct Neighbours {
  std::set<std::string> accounts;
  std::set<std::string> regions;
};

class LocationFinder {
 public:
  LocationFinder(const Workspace& workspace, const std::map<NodeId, GivenValues>& evaluated)
      : workspace_(workspace), evaluated_(evaluated), locations_(workspace.instances.size()) {}

  ById<InstanceId, Location> run() && {
    std::vector<InstanceId> located;
    for (InstanceId id{}; id < workspace_.instances.size(); ++id) {
      const Address& address = workspace_.instances[id].address;
      if (address.kind != NodeKind::resource || scope_of(id).cloud == Cloud::other) continue;
      read_own(id);
      located.push_back(id);
    }
    for (const InstanceId id : located) complete(id);
    return std::move(locations_);
  }

 private:
  const TypeScope& scope_of(InstanceId id) {
    const std::string_view type = workspace_.instances[id].address.type;
    return scopes_.try_emplace(type, type).first->second;
  }

  void read_own(InstanceId id) {
    const TypeScope& scope = scope_of(id);
    const InstanceValues& values = workspace_.values[id];
    const auto text_of = [&](std::string_view name) {
      const std::string_view text = values.known()[name].text();
      // Only an id that is an ARN or a path says where it is.
      const bool tells = name != "id" || is_arn_or_path(shape_of(text));
      return tells && !std::ranges::binary_search(values.sensitive_paths, name) ? text : std::string_view();
    };
    Location& location = locations_[id];
    location.account = first_of(scope.account_names, account_in, scope.cloud, text_of);
    if (!scope.is_global) location.region = first_of(scope.region_names, region_in, scope.cloud, text_of);
    const std::string configuration = configuration_of(id);
    if (configuration.empty()) return;
    if (!location.account.empty()) neighbours_[configuration].accounts.insert(location.account);
    if (!location.region.empty()) neighbours_[configuration].regions.insert(location.region);
  }

  void complete(InstanceId id) {
    const TypeScope& scope = scope_of(id);
    const InstanceValues& values = workspace_.values[id];
    Location& location = locations_[id];
    const auto has_blank = [&](std::string_view name) {
      const Json* value = values.known().find(name);
      return (value != nullptr && value->text().empty()) || values.after_unknown[name].is_true();
    };
    // Each Google object chooses its own project and region, and only one that has the argument takes the default.
    const bool is_google = scope.cloud == Cloud::google;
    const bool needs_account = location.account.empty() && (!is_google || has_blank("project"));
    const bool has_global_arn = values.known()["arn"].text().starts_with("arn:") && !has_blank("region");
    const bool needs_region = location.region.empty() && !scope.is_global &&
                              (is_google ? has_blank("region") : scope.cloud == Cloud::aws && !has_global_arn);
    if (!needs_account && !needs_region) return;
    const Neighbours& others = neighbours_[is_google ? "" : configuration_of(id)];
    if (needs_account) {
      location.account = others.accounts.size() == 1 ? *others.accounts.begin()
                                                     : configured(id, Convention::account_argument, account_in);
    }
    if (needs_region) {
      location.region =
          others.regions.size() == 1 ? *others.regions.begin() : configured(id, Convention::region_argument, region_in);
    }
  }

  // Empty if no input says which it is. A state's JSON does not tell the aliases of a provider apart.
  std::string configuration_of(InstanceId id) const {
    if (!workspace_.values[id].provider_configuration.empty()) return workspace_.values[id].provider_configuration;
    const Declaration* declaration = workspace_.declaration(workspace_.instances[id].node);
    if (declaration == nullptr || !declaration->provider) return {};
    const auto node = provider_of(id);
    const bool has_instances = node && workspace_.argument(*node, "for_each") != nullptr;
    return has_instances ? "" : to_string(*declaration->provider);
  }

  std::optional<NodeId> provider_of(InstanceId id) const {
    const Declaration* declaration = workspace_.declaration(workspace_.instances[id].node);
    if (declaration == nullptr || !declaration->provider) return std::nullopt;
    return workspace_.find_node(without_keys(*declaration->provider));
  }

  std::string configured(InstanceId id, Convention arguments, Reading read) {
    const std::optional<NodeId> provider = provider_of(id);
    if (!provider) return {};
    const auto [known, is_new] = configured_.try_emplace({*provider, arguments});
    if (is_new) {
      known->second = first_of(names_under(arguments, workspace_.instances[id].address.type), read, scope_of(id).cloud,
                               [&](std::string_view name) { return argument_text(*provider, name); });
    }
    return known->second;
  }

  // Of several `assume_role` blocks the last counts, but a list of several accounts tells nothing.
  std::string_view argument_text(NodeId provider, std::string_view name) const {
    const auto given = evaluated_.find(provider);
    if (given == evaluated_.end()) return planned_text(provider, name);
    std::string_view text;
    for (const auto& [path, value] : given->second) {
      if (schema_path(path) != name) continue;
      if (path.ends_with("[1]")) return {};
      text = value;
    }
    return text;
  }

  // A plan gives a constant, or only the references of an expression. So `var.region` cannot be told from
  // `lookup(..., var.region)`, and it is taken only if its value is a region.
  std::string_view planned_text(NodeId provider, std::string_view name) const {
    const BlockArgument* argument = workspace_.argument(provider, name);
    if (argument == nullptr || argument->terms.size() != 1) return {};
    if (const Json& constant = argument->constant; !constant.is_null())
      return constant.items().size() == 1 ? constant.items().front().text() : constant.text();
    const std::string_view reference = argument->terms.front().reference;
    if (name != "region" || !reference.starts_with("var.") || !workspace_.address(provider).module.empty()) return {};
    const auto variable = workspace_.variables.find(std::string(reference.substr(reference.find('.') + 1)));
    const bool is_region =
        variable != workspace_.variables.end() && follows(Convention::region, variable->second.text());
    return is_region ? variable->second.text() : std::string_view();
  }

  const Workspace& workspace_;
  const std::map<NodeId, GivenValues>& evaluated_;
  ById<InstanceId, Location> locations_;
  std::map<std::string_view, TypeScope> scopes_;
  std::map<std::string, Neighbours> neighbours_;  // by provider configuration
  std::map<std::pair<NodeId, Convention>, std::string> configured_;
};

}  // namespace

ById<InstanceId, Location> find_locations(const Workspace& workspace, const std::map<NodeId, GivenValues>& evaluated) {
  return LocationFinder(workspace, evaluated).run();
}

}  // namespace tfreach::ingest
