#include "ingest/read/document/bytes.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <string>
#include <utility>

#include "schema/error.hpp"

namespace tfreach::ingest {
namespace {

using namespace std::string_literals;

TEST(UnpackText, HonoursAByteOrderMark) {
  const std::pair<std::string, std::string> cases[] = {
      {"caf\xe9", "caf\xe9"},
      {"\xef\xbb\xbf{}", "{}"},
      {"\xff\xfe{\0\xe9\0}\0"s, "{é}"},
      {"\xfe\xff\0{\xd8\x3d\xde\x00\0\0\0}"s, "{\U0001F600\0}"s},
  };
  for (const auto& [bytes, text] : cases) EXPECT_EQ(unpack_text(bytes, "file", 100), text);
}

TEST(UnpackText, PlacesHalfACharacter) {
  EXPECT_THAT([] { unpack_text("\xff\xfe{\0\x3d\xd8}\0"s, "file", 100); },
              testing::ThrowsMessage<WorkspaceError>(
                  testing::StrEq("file: the UTF-16 text is cut off or damaged at byte 4; export it again")));
}

}  // namespace
}  // namespace tfreach::ingest
