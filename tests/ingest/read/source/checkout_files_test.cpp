#include "ingest/read/source/checkout_files.hpp"

#include <gmock/gmock.h>
#include <sys/stat.h>

#include <filesystem>
#include <fstream>
#include <functional>
#include <string>
#include <vector>

#include "tests/support/temporary_folder.hpp"

namespace tfreach::ingest {
namespace {

// A checkout with its root module in `live/app`, and a file beside it that must stay unread.
class CheckoutFilesTest : public testing::Test {
 protected:
  using Kind = DataFiles::Kind;

  CheckoutFilesTest() {
    write("outside.txt", "outside");
    write("checkout/.git/config", "token");
    write("checkout/shared/b.yaml", "b");
    write("checkout/live/app/main.tf", "");
    write("checkout/live/app/conf/a.yaml", "a");
  }

  std::filesystem::path at(const std::string& name) const { return std::filesystem::canonical(folder_.path()) / name; }

  void write(const std::string& name, const std::string& text) const {
    std::filesystem::create_directories(at(name).parent_path());
    std::ofstream(at(name)) << text;
  }

  void link(const std::string& name, const std::string& target) const {
    std::filesystem::create_symlink(target, at("checkout/live/app/" + name));
  }

  CheckoutFiles files(const std::vector<std::string>& modules = {}, const std::string& searched = "") const {
    ModuleTree tree{.modules = {{.location = {"", "."}}}};
    for (const std::string& directory : modules) tree.modules.push_back({.location = {"m", directory}});
    return CheckoutFiles(Checkout(at("checkout/live/app"), searched, tree));
  }

  static std::string text_in(CheckoutFiles files, const std::string& path) {
    const std::string* bytes = files.read(path);
    return bytes != nullptr ? *bytes : "(unread)";
  }

 private:
  test::TemporaryFolder folder_;
};

TEST_F(CheckoutFilesTest, ReadsAnywhereInTheCheckout) {
  link("linked", "../../shared");
  EXPECT_EQ(text_in(files(), "conf/a.yaml"), "a");
  EXPECT_EQ(text_in(files(), "./missing/../../../shared/b.yaml"), "b");
  EXPECT_EQ(text_in(files(), at("checkout/shared/b.yaml")), "b");
  EXPECT_EQ(text_in(files(), "linked/b.yaml"), "b");
  EXPECT_EQ(files().kind_of("conf"), Kind::directory);
  EXPECT_EQ(files().kind_of("conf/none.yaml"), Kind::absent);
  EXPECT_THAT(files().list("."), testing::Optional(testing::ElementsAre("conf", "linked", "main.tf")));
}

TEST_F(CheckoutFilesTest, KnowsNothingOutsideIt) {
  write("checkout-2/c.txt", "c");
  link("out", at("outside.txt"));
  link("up", "../../..");
  link("git", "../../.git");
  link("loop", "loop");
  ASSERT_EQ(mkfifo(at("checkout/live/app/pipe").c_str(), 0600), 0);
  for (const std::string& path : std::vector<std::string>{
           "../../../outside.txt", "../../../none.txt", "../../../checkout-2/c.txt", at("outside.txt"), "out",
           "up/outside.txt", "../../.git/config", "git/config", "loop", "pipe", "../../.."}) {
    EXPECT_EQ(text_in(files(), path), "(unread)") << path;
    EXPECT_EQ(files().kind_of(path), Kind::unknown) << path;
    EXPECT_EQ(files().list(path), std::nullopt) << path;
  }
}

TEST_F(CheckoutFilesTest, WithoutGitTheCheckoutIsWhatWasSearched) {
  std::filesystem::remove_all(at("checkout/.git"));
  EXPECT_EQ(text_in(files({}, at("checkout")), "../../shared/b.yaml"), "b");
  EXPECT_EQ(text_in(files({}, at("checkout/live")), "../../shared/b.yaml"), "(unread)");
}

TEST_F(CheckoutFilesTest, AModuleElsewhereCountsOnlyIfItsSourceIsThere) {
  write("modules/m/main.tf", "");
  write("modules/m/t.tpl", "t");
  EXPECT_EQ(text_in(files({"../../../modules/m"}), "../../../modules/m/t.tpl"), "t");
  EXPECT_EQ(text_in(files({"../../.."}), "../../../outside.txt"), "(unread)");
  EXPECT_EQ(files({".terraform/modules/m"}).kind_of(".terraform/modules/m/t.tpl"), Kind::unknown);
}

TEST_F(CheckoutFilesTest, BesideASavedPlanAloneNothingIsKnownToBeMissing) {
  std::filesystem::remove(at("checkout/live/app/main.tf"));
  EXPECT_EQ(text_in(files(), "conf/a.yaml"), "a");
  EXPECT_EQ(files().kind_of("conf/none.yaml"), Kind::unknown);
  EXPECT_EQ(files().list("conf"), std::nullopt);
  EXPECT_EQ(files().working_directory(), std::nullopt);
}

TEST_F(CheckoutFilesTest, AFilePastTheLimitIsThereButUnread) {
  write("checkout/live/app/large", "");
  std::filesystem::resize_file(at("checkout/live/app/large"), kMaxDataFileBytes + 1);
  EXPECT_EQ(files().kind_of("large"), Kind::file);
  EXPECT_EQ(text_in(files(), "large"), "(unread)");
}

TEST_F(CheckoutFilesTest, AReplayShowsWhetherAnAnswerMayHaveChanged) {
  const auto changes = [&](const std::string& name, const std::string& text) {
    CheckoutFiles first = files();
    first.read("conf/a.yaml");
    first.kind_of("conf/new.yaml");
    EXPECT_THAT(first.journal(), testing::MatchesRegex("[0-9 ]+"));
    write("checkout/" + name, text);
    CheckoutFiles second = files();
    second.replay(first.journal());
    return second.observed() != first.observed();
  };
  EXPECT_FALSE(changes("live/app/conf/a.yaml", "a"));
  EXPECT_FALSE(changes("shared/b.yaml", "edited"));
  EXPECT_TRUE(changes("live/app/conf/a.yaml", "edited"));
  EXPECT_TRUE(changes("live/app/conf/new.yaml", ""));
}

}  // namespace
}  // namespace tfreach::ingest
