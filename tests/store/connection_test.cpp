#include "store/connection.hpp"

#include <fcntl.h>
#include <gmock/gmock.h>
#include <unistd.h>

#include <fstream>

#include "tests/support/test_store.hpp"

namespace tfreach::test {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

// A lock of an open file description conflicts even with this process's own, so it shows what another would find.
bool is_locked(int descriptor) {
  struct flock lock {};
  lock.l_type = F_WRLCK;
  EXPECT_EQ(fcntl(descriptor, F_OFD_GETLK, &lock), 0);
  return lock.l_type != F_UNLCK;
}

TEST(Connection, AQuestionLeavesTheLockOfAnotherInTheSameProcess) {
  TestStore store;
  const std::string copy = store.path() + "-copy";
  store.execute("VACUUM INTO '" + copy + "'");
  const int descriptor = open(copy.c_str(), O_RDWR | O_CLOEXEC);
  {
    const query::Session first(copy, std::nullopt);
    ASSERT_TRUE(is_locked(descriptor));
    EXPECT_TRUE(store::holds_store(copy));
    EXPECT_TRUE(is_locked(descriptor));
    query::Session(copy, std::nullopt).ask("SELECT * FROM workspaces");
    EXPECT_TRUE(is_locked(descriptor));
  }
  EXPECT_FALSE(is_locked(descriptor));
  close(descriptor);
}

TEST(Connection, AMissingOrEmptyFileHoldsNoStore) {
  const TestStore store;
  const std::string path = store.path() + "-other";
  EXPECT_FALSE(store::holds_store(path));
  std::ofstream(path).close();
  EXPECT_FALSE(store::holds_store(path));
}

TEST(Connection, RefusesAnotherFile) {
  const TestStore store;
  const std::string path = store.path() + "-other";
  for (const std::string& text : {std::string("x"), std::string("SQLite format 3"), std::string(5000, 'x')}) {
    std::ofstream(path) << text;
    EXPECT_THAT([&] { store::holds_store(path); }, ThrowsMessage<Error>(HasSubstr("is not a tfreach store")));
    EXPECT_EQ(std::filesystem::file_size(path), text.size());
  }
}

TEST(Connection, RefusesANewerStoreWhoseHeaderLagsBehindItsLog) {
  TestStore store;
  store.execute("PRAGMA user_version = 999");
  EXPECT_THAT([&] { store.ask("SELECT 1"); }, ThrowsMessage<Error>(HasSubstr("is from a newer release")));
}

}  // namespace
}  // namespace tfreach::test
