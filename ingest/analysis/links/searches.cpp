// What a data source searches by.
//
// Its record does not tell, since the provider writes what it found over what it was asked: `tags` comes back with all
// the object's tags. So the terms are the arguments that the source or the plan gives it. From a state alone they are
// its `filter` blocks and the arguments that its type cannot do without; failing those, they are guessed.
#include "ingest/analysis/links/searches.hpp"

#include <algorithm>
#include <string_view>

#include "ingest/language/hcl/lookup.hpp"
#include "schema/conventions.hpp"

namespace tfreach::ingest {
namespace {

constexpr std::string_view kFilter = "filter";

void add_scalars(const Json& value, const std::string& path, GivenValues& into) {
  if (!value.text().empty()) into[path] = value.text();
  std::int64_t index = 0;
  for (const Json& item : value.items()) add_scalars(item, with_index(path, index++), into);
  for (const JsonMember& member : value.members()) add_scalars(member.value, with_name(path, member.key), into);
}

void add_literals(const hcl::Expr& expr, const std::string& path, GivenValues& into) {
  const std::vector<hcl::Expr>& parts = expr.operands;
  if (expr.kind == hcl::ExprKind::tuple) {
    for (std::size_t at = 0; at < parts.size(); ++at)
      add_literals(parts[at], with_index(path, static_cast<std::int64_t>(at)), into);
  } else if (expr.kind == hcl::ExprKind::object) {
    for (std::size_t at = 0; at < parts.size(); at += 2)
      add_literals(parts[at + 1], with_name(path, hcl::literal_text(&parts[at])), into);
  } else if (expr.kind != hcl::ExprKind::null) {
    into[path] = hcl::literal_text(&expr);
  }
}

void add_literals(const hcl::Body& body, const std::string& path, GivenValues& into) {
  for (const hcl::Attribute& attribute : body.attributes)
    add_literals(*attribute.expr, with_name(path, attribute.name), into);
  std::map<std::string_view, std::int64_t> counts;
  for (const hcl::Block& block : body.blocks)
    add_literals(block.body, with_index(with_name(path, block.type), counts[block.type]++), into);
}

// Without evaluation: the literals of the source, or the constants of a plan.
GivenValues declared_values(const Declaration& declaration) {
  GivenValues given;
  if (declaration.source) {
    add_literals(declaration.source->body, "", given);
    return given;
  }
  for (const BlockArgument& argument : declaration.arguments) {
    if (argument.kind != LabelKind::reference) continue;
    std::string path = argument.name;
    if (const std::string_view block = root_of(argument.name); block != path) path.insert(block.size(), "[0]");
    if (argument.constant.is_null()) given[path];
    add_scalars(argument.constant, path, given);
  }
  return given;
}

bool is_tag_path(std::string_view path) { return follows(Convention::tags, parent_of(path)); }

// Each entry that is the path or lies in it.
std::vector<std::pair<std::string, std::string>> values_within(const GivenValues& values, const std::string& path) {
  std::vector<std::pair<std::string, std::string>> found;
  for (auto at = values.lower_bound(path); at != values.end() && at->first.starts_with(path); ++at) {
    if (is_within(at->first, path)) found.emplace_back(*at);
  }
  return found;
}

// The name of each `filter` block, by the block's path.
GivenValues filters_in(const GivenValues& values) {
  GivenValues names;
  for (const auto& [path, text] : values_within(values, std::string(kFilter))) {
    if (schema_path(path) == with_name(kFilter, "name")) names.emplace(parent_of(path), text);
  }
  return names;
}

class SearchReader {
 public:
  SearchReader(const Workspace& workspace, const Secrets& secrets, NodeId node, FlowEnd reader)
      : workspace_(workspace), secrets_(secrets), node_(node), reader_(reader), type_(workspace.address(node).type) {
    if (reader.is_instance()) add_scalars(workspace.values[reader.instance()].known(), "", recorded_);
  }

  std::vector<SearchTerm> read(const GivenValues* evaluated) && {
    const Declaration* declaration = workspace_.declaration(node_);
    if (declaration == nullptr) {
      read_filters({}, SearchBasis::likely);
      read_state();
      return std::move(terms_);
    }
    if (!declaration->check.empty()) return {};  // where a failed read is only a warning
    const GivenValues given = evaluated != nullptr ? *evaluated : declared_values(*declaration);
    const bool takes_latest = std::ranges::any_of(given, [](const auto& argument) {
      return follows(Convention::takes_latest, argument.first) && argument.second != "false";
    });
    const SearchBasis basis = takes_latest ? SearchBasis::likely : SearchBasis::configured;
    read_filters(given, basis);
    read_arguments(given, basis);
    return std::move(terms_);
  }

 private:
  bool is_always_searched(std::string_view path) const {
    return follows(Convention::always_searched, schema_path(path), type_);
  }

  bool is_searchable(std::string_view path) const {
    const bool is_top_level = root_of(path) == path;
    return is_tag_path(path) || is_always_searched(path) || (is_top_level && follows(Convention::searchable, path));
  }

  static SearchBasis basis_of_guess(std::string_view path) {
    return follows(Convention::usually_searched, path) ? SearchBasis::likely : SearchBasis::guessed;
  }

  void read_arguments(const GivenValues& given, SearchBasis basis) {
    const auto searchable = std::ranges::count_if(given, [&](const auto& argument) {
      return is_searchable(argument.first) || follows(Convention::tags, argument.first);
    });
    const bool has_one_term = searchable == 1 && terms_.empty();
    for (const auto& [path, text] : given) {
      if (!text.empty()) {
        if (is_searchable(path)) add(path, path, path, text, basis);
        continue;
      }
      // The record has the value, unless that was null, or a map to which the provider has added.
      for (const auto& [inner, recorded] : values_within(recorded_, path)) {
        const bool was_given = inner == path && (has_one_term || is_tag_path(path) || is_always_searched(path));
        if (is_searchable(inner)) add(inner, inner, inner, recorded, was_given ? basis : basis_of_guess(inner));
      }
    }
  }

  void read_state() {
    for (const auto& [path, text] : recorded_) {
      if (is_always_searched(path)) add(path, path, path, text, SearchBasis::likely);
    }
    if (!terms_.empty()) return;
    for (const auto& [path, text] : recorded_) {
      if (is_tag_path(path) || path == "id" || path == "name") add(path, path, path, text, basis_of_guess(path));
    }
  }

  // Filters are recorded as they were given, but in another order than the source's, by which flows name them.
  void read_filters(const GivenValues& given, SearchBasis basis) {
    const GivenValues& values = reader_.is_instance() ? recorded_ : given;
    GivenValues written = workspace_.declaration(node_) != nullptr && workspace_.declaration(node_)->source
                              ? filters_in(given)
                              : GivenValues();
    for (const auto& filter : filters_in(values)) {
      const auto& [block, name] = filter;
      std::string argument = block;
      const auto same = std::ranges::find(written, name, &GivenValues::value_type::second);
      if (same != written.end()) argument = written.extract(same).key();
      const auto accepted = values_within(values, with_name(block, "values"));
      std::string attribute = name;
      std::ranges::replace(attribute, '-', '_');
      if (name.starts_with("tag:")) attribute = with_name("tags", name.substr(name.find(':') + 1));
      for (const auto& [path, text] : accepted) {
        if (name == "tag-key" && accepted.size() == 1 && may_keep(path, path, text)) {
          add(argument, with_name("tags", text), path, "*", basis);
        } else if (is_searchable(attribute)) {
          add(argument, attribute, path, text, basis);
        }
      }
    }
  }

  bool may_keep(const std::string& attribute, const std::string& path, const std::string& text) const {
    const auto is_marked = [&](const std::string& marked) { return is_within(path, marked); };
    if (reader_.is_instance() && std::ranges::any_of(workspace_.values[reader_.instance()].sensitive_paths, is_marked))
      return false;
    const AttributePath steps = parse_attribute_path(attribute);
    const std::string* tag = is_tag_path(attribute) ? std::get_if<std::string>(&steps.back()) : nullptr;
    return (tag == nullptr || !is_secret_name(*tag)) && find_hex_digests(text).empty() && !secrets_.is_secret(text) &&
           !secrets_.copied_outputs.occur_in(text, AttributeRole::own) &&
           !secrets_.secret_attributes.contains({node_, std::string(root_of(path))});
  }

  // `path` is where the text stands.
  void add(const std::string& argument, const std::string& attribute, const std::string& path, const std::string& text,
           SearchBasis basis) {
    // The keys of a marked map, and the name of a marked filter, are part of the secret.
    const auto hides_name = [&](const std::string& marked) {
      return marked != path && is_within(path, marked) && schema_path(marked) != "filter.values";
    };
    if (reader_.is_instance() && std::ranges::any_of(workspace_.values[reader_.instance()].sensitive_paths, hides_name))
      return;
    // A guess is only ever the object's own value, which need not be kept twice.
    const bool keeps = basis != SearchBasis::guessed && may_keep(attribute, path, text);
    terms_.push_back({reader_, "", argument, attribute, keeps ? text : "", basis});
  }

  const Workspace& workspace_;
  const Secrets& secrets_;
  NodeId node_;
  FlowEnd reader_;
  const std::string& type_;
  GivenValues recorded_;
  std::vector<SearchTerm> terms_;
};

}  // namespace

std::vector<SearchTerm> search_terms_of(const Workspace& workspace, const Secrets& secrets, FlowEnd reader,
                                        const GivenValues* evaluated) {
  const NodeId node = reader.is_instance() ? workspace.instances[reader.instance()].node : reader.node();
  return SearchReader(workspace, secrets, node, reader).read(evaluated);
}

}  // namespace tfreach::ingest
