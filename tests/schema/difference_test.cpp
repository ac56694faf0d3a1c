#include "schema/difference.hpp"

#include <gtest/gtest.h>

#include <algorithm>

namespace tfreach {
namespace {

using Descriptions = std::vector<std::string>;

// The JSON has ' for ".
Descriptions differences_of(std::string before, std::string after) {
  std::ranges::replace(before, '\'', '"');
  std::ranges::replace(after, '\'', '"');
  const ValueTree old_object = ValueTree::parse(before);
  const ValueTree new_object = ValueTree::parse(after);
  EXPECT_TRUE(old_object.is_collection() && new_object.is_collection()) << before << after;
  const auto json = [](const ValueTree* value) { return value ? to_json(*value, EmptyMembers::written) : "-"; };
  Descriptions lines;
  for (const Difference& one : find_differences(old_object, new_object, "t")) {
    lines.push_back(one.path + ' ' + json(one.old_value) + ' ' + json(one.new_value));
    std::ranges::replace(lines.back(), '"', '\'');
  }
  return lines;
}

TEST(Difference, PassesOverOtherWaysToRecordTheSame) {
  const std::pair<const char*, const char*> cases[] = {
      {"{'a':null,'b':null,'c':null,'d':null,'e':null}", "{'a':{},'b':[],'c':'','d':false,'e':0,'f':null}"},
      {"{'a':['x','y']}", "{'a':['y','x']}"},
      {"{'r':[{'p':1,'c':['x','y']},{'p':2,'d':null}]}", "{'r':[{'p':2,'d':''},{'p':1,'c':['y','x']}]}"},
      {"{'a':'80','b':'false'}", "{'a':80,'b':false}"},
      {R"({'policy':'{\'a\':1,\'b\':2}'})", R"({'policy':' {\'b\': 2, \'a\': 1}'})"},
      {"{'latest_restorable_time':'1'}", "{'latest_restorable_time':'2'}"},
  };
  for (const auto& [before, after] : cases) EXPECT_EQ(differences_of(before, after), Descriptions{}) << after;
}

TEST(Difference, FindsThePathsThatDiffer) {
  const std::tuple<const char*, const char*, Descriptions> cases[] = {
      {"{'a':true,'b':1}", "{'a':false,'b':0}", {"a true false", "b 1 0"}},
      {"{'tags':null}", "{'tags':{'a':'b'}}", {"tags.a - 'b'"}},
      {"{'tags':{'a':'1'},'tags_all':{'a':'1','b':'1'}}",
       "{'tags':{'a':'2'},'tags_all':{'a':'2','b':'2'}}",
       {"tags.a '1' '2'", "tags_all.b '1' '2'"}},
      {"{'tags':{'latest_restorable_time':'1'}}", "{'tags':{}}", {"tags.latest_restorable_time '1' -"}},
      {"{'a':['x']}", "{'a':['x','x']}", {"a ['x'] ['x','x']"}},
      {"{'ports':[]}", "{'ports':[0]}", {"ports [] [0]"}},
      {"{'command':['x','y']}", "{'command':['y','x']}", {"command ['x','y'] ['y','x']"}},
      {"{'allow':[{}],'block':[]}", "{'allow':[],'block':[{}]}", {"allow[0] {} -", "block[0] - {}"}},
      {"{'r':[{'p':22},{'p':80,'to':'a'}]}",
       "{'r':[{'p':80,'to':'b'},{'p':443},{'p':22}]}",
       {"r[0].to 'a' 'b'", "r[1] - {'p':443}"}},
      {"{'r':[{'p':1,'to':'a'},{'p':2,'to':'b'}]}",
       "{'r':[{'p':1,'to':'b'},{'p':2,'to':'a'}]}",
       {"r[0].to 'a' 'b'", "r[1].to 'b' 'a'"}},
      {"{'r':[{'p':1},{'p':2}]}", "{'r':[{'p':2}]}", {"r[0] {'p':1} -"}},
      {"{'r':[{'p':1}]}", "{'r':[{'p':2}]}", {"r[0].p 1 2"}},
  };
  for (const auto& [before, after, expected] : cases) EXPECT_EQ(differences_of(before, after), expected) << after;
}

TEST(ValueTree, RefusesWhatIsNotJsonOrTooDeep) {
  EXPECT_FALSE(ValueTree::parse("{").is_collection());
  EXPECT_FALSE(ValueTree::parse(std::string(100'000, '[') + std::string(100'000, ']')).is_collection());
}

}  // namespace
}  // namespace tfreach
