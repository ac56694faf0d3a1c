#include "preview/confined_tree.hpp"

#include <gtest/gtest.h>
#include <sys/stat.h>

#include <fstream>

#include "schema/error.hpp"
#include "tests/support/temporary_folder.hpp"

namespace tfreach::preview {
namespace {

namespace fs = std::filesystem;
using Kind = ingest::FileSystem::Kind;

// The files are in `tree`, beside a `secret`, and are seen at /checkout.
class ConfinedTreeTest : public testing::Test {
 protected:
  ConfinedTreeTest() {
    fs::create_directories(files / "a/b");
    fs::create_directories(files / ".git");
    std::ofstream(files / "a/file") << "inside";
    std::ofstream(files / ".git/config") << "token";
    std::ofstream(files / "../secret") << "outside";
  }

  test::TemporaryFolder folder;
  fs::path files = fs::canonical(folder.path()) / "tree";
  DirectoryStorage storage{files};
  ReadingBudget budget{{}, 0};
  ConfinedTree tree{"/checkout", storage, budget};
};

TEST_F(ConfinedTreeTest, FollowsLinksThatStayInside) {
  fs::create_symlink("a/b", files / "relative");
  fs::create_symlink(files / "a", files / "absolute");
  EXPECT_EQ(tree.read("/checkout/relative/../file", 100), "inside");
  EXPECT_EQ(tree.real_path("/checkout/absolute/./b/"), "/checkout/a/b");
  EXPECT_EQ(tree.kind_of("/checkout/a/none"), Kind::absent);
  EXPECT_EQ(tree.kind_of("/checkout/a/file/none"), Kind::absent);
  EXPECT_THROW(tree.read("/checkout/a/file", 5), WorkspaceError);
}

TEST_F(ConfinedTreeTest, WhatIsOutsideIsUnknownWhetherOrNotItExists) {
  fs::create_symlink("..", files / "up");
  fs::create_symlink(files / "../secret", files / "absolute");
  fs::create_symlink(".git", files / "git");
  fs::create_symlink("loop", files / "loop");
  ASSERT_EQ(mkfifo((files / "pipe").c_str(), 0600), 0);
  for (const char* path : {"../secret", "../none", "up/secret", "up/none", "up/tree/a/file", "absolute", ".git/config",
                           "git/config", "loop", "pipe", "/checkout-2/a/file", "/etc/passwd"}) {
    const fs::path asked = fs::path("/checkout") / path;
    EXPECT_EQ(tree.kind_of(asked), Kind::unknown) << path;
    EXPECT_EQ(tree.real_path(asked), "") << path;
    EXPECT_THROW(tree.read(asked, 100), WorkspaceError) << path;
  }
}

TEST_F(ConfinedTreeTest, AnotherTreeCannotListThroughALink) {
  fs::create_symlink("..", files / "up");
  EXPECT_FALSE(storage.list("up"));
  EXPECT_FALSE(storage.has_file("up/secret"));
  EXPECT_TRUE(storage.has_file("a/file"));
}

}  // namespace
}  // namespace tfreach::preview
