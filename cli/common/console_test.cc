#include "cli/common/console.h"

#include <fcntl.h>
#include <unistd.h>

#include <cstdlib>
#include <string>

#include "base/io/file.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"

namespace profconv::cli {
namespace {

using ::testing::EndsWith;
using ::testing::StartsWith;

// Standard error is a terminal.
class ConsoleTest : public ::testing::Test {
 protected:
  void SetUp() override {
    ASSERT_EQ(unlockpt(screen_.get()), 0);
    const UniqueFd terminal(open(ptsname(screen_.get()), O_WRONLY | O_NOCTTY));
    ASSERT_EQ(dup2(terminal.get(), STDERR_FILENO), STDERR_FILENO);
  }

  void TearDown() override { dup2(saved_.get(), STDERR_FILENO); }

  // Never waits, so that a loop over it keeps the processor busy.
  bool HasShown(const char* text) {
    for (char byte = 0; read(screen_.get(), &byte, 1) == 1;) shown_ += byte;
    return shown_.find(text) != std::string::npos;
  }

  const UniqueFd saved_{dup(STDERR_FILENO)};
  const UniqueFd screen_{posix_openpt(O_RDWR | O_NOCTTY | O_NONBLOCK)};
  std::string shown_;
};

TEST_F(ConsoleTest, AMessageReplacesTheProgressLine) {
  const Flags flags;
  Console console("tool", flags);
  while (!HasShown("%")) console.Progress("reading", 1, 4);
  console.Warning("two\nlines");
  while (!HasShown("\n")) usleep(1000);
  EXPECT_THAT(shown_, StartsWith("\r\033[Ktool: reading 25%"));
  EXPECT_THAT(shown_, EndsWith("25%\r\033[Ktool: warning: two\\x0alines\r\n"));
}

TEST_F(ConsoleTest, WorkThatReportsNothingShowsItsTime) {
  const Flags flags;
  Console console("tool", flags);
  console.WatchForSilentWork();
  while (!HasShown(" s")) continue;
  console.EndProgress();
  console.Note("done");
  while (!HasShown("\n")) usleep(1000);
  EXPECT_THAT(shown_, StartsWith("\r\033[Ktool: working, "));
  EXPECT_THAT(shown_, EndsWith(" s\r\033[Ktool: note: done\r\n"));
}

}  // namespace
}  // namespace profconv::cli
