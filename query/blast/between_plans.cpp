#include "query/blast/between_plans.hpp"

#include <algorithm>
#include <iterator>
#include <unordered_map>

#include "schema/attribute_path.hpp"
#include "store/ids.hpp"

namespace tfreach::query {
namespace {

// A pasted id does not dangle if the holder's own plan changes that argument.
void drop_mended_copies(const Start& start, std::vector<Arrival>& arrivals) {
  std::unordered_map<std::int64_t, const ObjectChange*> changes;
  for (const ObjectChange& change : start.changes) changes[change.id] = &change;
  std::erase_if(arrivals, [&](const Arrival& arrival) {
    const auto change = arrival.link == LinkKind::pasted ? changes.find(arrival.id) : changes.end();
    return change != changes.end() && std::ranges::any_of(change->second->paths, [&](const Change& changed) {
             return !changed.sensitivity_only && overlaps(changed.path, arrival.argument);
           });
  });
}

}  // namespace

bool is_news_to_plan(const Start& start, const Arrival& arrival) {
  return arrival.passes_value_on() && arrival.via != 0 &&
         store::workspace_of(arrival.via) != store::workspace_of(arrival.id) && start.has_plan(arrival.id) &&
         !is_of_one_plan(start) && !start.is_evaluated(arrival);
}

std::vector<Arrival> spread_between_plans(Session& session, const Start& start, const std::vector<Arrival>& first) {
  std::vector<std::int64_t> planned;
  planned.reserve(start.planned.size());
  for (const auto& [id, name] : start.planned) planned.push_back(id);
  std::vector<Arrival> arrivals = spread(session, first, planned);
  std::vector<Arrival> news;
  std::ranges::copy_if(arrivals, std::back_inserter(news),
                       [&](const Arrival& arrival) { return is_news_to_plan(start, arrival); });
  if (!news.empty()) std::ranges::move(spread(session, news, {}), std::back_inserter(arrivals));
  drop_mended_copies(start, arrivals);
  return arrivals;
}

}  // namespace tfreach::query
