#include "ingest/read/source/disagreement.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>
#include <map>
#include <optional>
#include <set>
#include <tuple>
#include <utility>

#include "schema/requirement.hpp"

namespace tfreach::ingest {
namespace {

using hcl::ExprKind;

// A plan's `configuration` lists every block of these kinds.
bool is_always_listed(NodeKind kind) {
  return kind == NodeKind::resource || kind == NodeKind::data || kind == NodeKind::module ||
         kind == NodeKind::variable || kind == NodeKind::output;
}

// The top-level argument, the subject, and the first attribute taken from it.
using Use = std::tuple<std::string_view, NodeKind, std::string_view, std::string_view, InstanceKey, std::string_view>;

Use use_of(const BlockArgument& argument, const Reference& reference, bool in_detail) {
  const Address& subject = reference.subject;
  const auto* attribute =
      in_detail && !reference.rest.empty() ? std::get_if<std::string>(&reference.rest.front()) : nullptr;
  return {root_of(argument.name),
          subject.kind,
          subject.type,
          subject.name,
          in_detail ? subject.key : InstanceKey(),
          attribute == nullptr ? std::string_view() : *attribute};
}

// Old plans give only the subject, so each use is also listed without its detail.
std::set<Use> uses_of(const Declaration& declaration) {
  std::set<Use> uses;
  for (const BlockArgument& argument : declaration.arguments) {
    for (const Reference& reference : argument.references) {
      uses.insert({use_of(argument, reference, true), use_of(argument, reference, false)});
    }
  }
  return uses;
}

bool has_dynamic_block(const hcl::Body& body) {
  for (const hcl::Block& block : body.blocks) {
    if (block.type == "dynamic" || has_dynamic_block(block.body)) return true;
  }
  return false;
}

// Whether a plan lists the references of this argument. It may leave out any nested block.
bool is_listed_in_plan(const BlockArgument& argument, const Declaration& declaration, const Declaration& planned) {
  if (argument.kind == LabelKind::provider || argument.kind == LabelKind::provisioner) return false;
  const bool is_named = std::ranges::count(planned.arguments, argument.name, &BlockArgument::name) > 0;
  if (argument.name.find('.') != std::string::npos) {
    return is_named && !has_dynamic_block(declaration.source->body);
  }
  // The JSON syntax writes nested blocks as attributes.
  if (argument.place.file.ends_with(".json") && !is_named) return false;
  return declaration.address.kind != NodeKind::module || argument.name != "source";
}

std::optional<std::string> compare_references(const Declaration& source, const Declaration& planned) {
  const std::set<Use> in_source = uses_of(source);
  std::set<Use> in_plan;
  for (const BlockArgument& argument : planned.arguments) {
    for (const Reference& reference : argument.references) {
      in_plan.insert(use_of(argument, reference, false));
      if (in_source.contains(use_of(argument, reference, !reference.rest.empty()))) continue;
      return fmt::format("`{}` refers to {} only in the plan", argument.name, reference.text);
    }
  }
  for (const BlockArgument& argument : source.arguments) {
    for (const Reference& reference : argument.references) {
      if (in_plan.contains(use_of(argument, reference, false))) continue;
      if (!is_listed_in_plan(argument, source, planned)) break;
      return fmt::format("`{}` refers to {} only in the source", argument.name, reference.text);
    }
  }
  return std::nullopt;
}

// For the JSON syntax a plan gives templates unevaluated, so text with a brace proves nothing.
bool differs(const hcl::Expr& literal, const Json& constant) {
  const std::string_view text = constant.text();
  switch (constant.kind()) {
    case Json::Kind::string:
      return literal.kind == ExprKind::string && literal.text != text && text.find('{') == text.npos;
    case Json::Kind::boolean: return literal.kind == ExprKind::boolean && literal.text != text;
    case Json::Kind::number:
      return literal.kind == ExprKind::number &&
             std::strtod(literal.text.c_str(), nullptr) != std::strtod(std::string(text).c_str(), nullptr);
    default: return false;
  }
}

std::optional<std::string> compare_constants(const BlockSource& source, const Declaration& planned) {
  std::map<std::string_view, const hcl::Expr*> written{{"count", source.count.get()},
                                                       {"for_each", source.for_each.get()}};
  for (const hcl::Attribute& attribute : source.body.attributes) written[attribute.name] = attribute.expr.get();
  for (const BlockArgument& argument : planned.arguments) {
    const auto found = written.find(argument.name);
    if (found == written.end()) continue;
    if (found->second == nullptr) return fmt::format("`{}` is set only in the plan", argument.name);
    if (differs(*found->second, argument.constant))
      return fmt::format("`{}` has another value in the plan", argument.name);
  }
  return std::nullopt;
}

// OpenTofu lets variables into a call's source and version, which only its plan then spells out.
ModuleSource follow_plan(const ModuleSource& written, const ModuleSource& planned) {
  const bool is_same = written.source == planned.source &&
                       (written.version.empty() || Requirement{"", planned.constraint}.admits(written.version));
  if (planned.source.empty()) return written;
  if (!is_same) return planned;
  return {written.source, written.version.empty() ? planned.version : written.version, planned.constraint};
}

}  // namespace

std::vector<std::string> defer_to_plan(Module& module, const Module& planned) {
  std::map<Address, const Declaration*> unmatched;
  for (const Declaration& declaration : planned.declarations) {
    if (is_always_listed(declaration.address.kind)) unmatched.emplace(declaration.address, &declaration);
  }
  std::vector<std::string> found;
  const auto report = [&](const Declaration& declaration, std::string_view what) {
    const Address address = address_in(module.path, declaration.address);
    const Place& place = declaration.place;
    const std::string where = place.file.empty() ? "" : fmt::format(" ({}:{})", place.file, place.line);
    found.push_back(fmt::format("{}{}: {}", to_string(address), where, what));
  };
  for (Declaration& declaration : module.declarations) {
    if (!is_always_listed(declaration.address.kind)) continue;
    const auto match = unmatched.extract(declaration.address);
    if (!match) {
      report(declaration, "it is only in the source");
      continue;
    }
    if (const auto& call = match.mapped()->module_source; call && declaration.module_source)
      declaration.module_source = follow_plan(*declaration.module_source, *call);
    std::optional<std::string> difference = compare_references(declaration, *match.mapped());
    if (!difference) difference = compare_constants(*declaration.source, *match.mapped());
    if (!difference) continue;
    report(declaration, *difference + ". Answers follow the plan, without this block's lifecycle and dynamic blocks");
    const Declaration written = std::exchange(declaration, *match.mapped());
    declaration.place = written.place;
    declaration.module_source = written.module_source;
  }
  for (const auto& [address, declaration] : unmatched) {
    report(*declaration, "it is only in the plan");
    module.declarations.push_back(*declaration);
  }
  return found;
}

}  // namespace tfreach::ingest
