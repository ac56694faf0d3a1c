#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <unordered_set>

#include "ingest/analysis/secrets/public_values.hpp"
#include "ingest/analysis/secrets/secret_values.hpp"
#include "ingest/workspace/workspace.hpp"

namespace tfreach::ingest {

// Takes apart the values that are secret or may be, and decides which texts are to be hidden wherever they turn up.
//
// A mark is no proof of a secret: providers mark every SSM parameter, and modules mark outputs that hold whole
// resources. Nor is a secret always copied whole. So from the marked text
//
//   {"host": "db.example.com", "engine": "postgres", "password": "plum-tree", "queue": "orders", "x": "Zq81-kk"}
//
// the text itself and `plum-tree` are secrets at once, and `postgres` is a setting. The others are suspects until
// `finish`, which clears the host by its shape, and `orders` if a queue has that name.
class ValueJudge {
 public:
  ValueJudge(const Workspace& workspace, SecretValues& secrets) : workspace_(workspace), secrets_(secrets) {}

  // What starts as a secret is one wherever it is copied. For a collection, that is every scalar.
  void add_secret(std::string_view text);
  void add_secret(const Json& value);

  // `name` is what the value is called.
  void add_suspect(std::string_view name, std::string_view text, Suspicion suspicion);
  void add_suspect(std::string_view name, const Json& value, Suspicion suspicion);

  // Only the credentials inside a text that is no secret itself.
  void add_credentials_in(std::string_view text);

  // Makes secrets of the suspects that are not public, and returns the others.
  Suspects finish();

 private:
  struct Context {
    std::string_view name;
    Suspicion suspicion;
    bool is_member = false;  // of a collection or a JSON text that was added as a whole
  };

  void judge(const Json& value, Context context);
  void judge_text(std::string_view text, Context context);
  void suspect(std::string_view text, Suspicion suspicion);
  void add_parts(std::string_view text, Suspicion suspicion);
  Json copied_object(const Json& object);

  const Workspace& workspace_;
  SecretValues& secrets_;
  Suspects suspects_;
  std::unordered_set<std::string> taken_apart_;
  int nested_texts_ = 0;
  std::optional<std::unordered_multimap<std::string_view, InstanceId>> by_id_;
};

}  // namespace tfreach::ingest
