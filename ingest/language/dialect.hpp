#pragma once

#include <string_view>

#include "ingest/language/trace.hpp"

namespace tfreach::ingest {

// Whether the release that plans a workspace has some behaviour.
class Feature {
 public:
  enum class Support { no, unsure, yes };

  Feature(Support support = Support::yes) : support_(support) {}

  bool is_present() const { return support_ == Support::yes; }
  bool is_absent() const { return support_ == Support::no; }

  // For a trace that leaves a value unknown only in releases without the feature. It gives an empty trace if this
  // release has the feature, the same trace if it does not, and the trace as `kMentioned` if we cannot tell.
  Trace unless_present(Trace trace) const;

 private:
  Support support_;
};

// The ways in which releases of Terraform and OpenTofu evaluate differently. The default is the newest.
struct Dialect {
  // An export gives a version but not its maker, so a feature is unsure where the two differ at that version.
  static Dialect of_version(std::string_view version);

  Feature refinements;       // facts about unknown values: see Refinement
  Feature precise_try;       // `try` and `can` look at their argument's value, and not at all that it refers to
  Feature short_circuit;     // `false && x` is known, and no error, whatever `x` is
  Feature negative_element;  // `element(list, -1)` counts from the end
  Feature contains_null;     // `contains(list, null)` is no error
  Feature late_actions;      // the condition of an `action_trigger` may be unknown until apply
};

}  // namespace tfreach::ingest
