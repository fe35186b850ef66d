// Perf maps, and what no filter shows of the search for binaries.

#include <cstdint>
#include <optional>
#include <random>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "gtest/gtest.h"
#include "symbolize/jit/perf_map.h"
#include "symbolize/locate/binary_finder.h"

namespace profconv {
namespace {

// The name at each address, or "".
std::vector<std::string> NamesInMap(absl::string_view text, const std::vector<uint64_t>& at) {
  const std::vector<RuntimeAddress> addresses(at.begin(), at.end());
  Answers answers;
  ReadPerfMap(text, addresses, DemangleStyle::kShort, answers);
  std::vector<std::string> names;
  std::vector<Frame> frames;
  for (size_t i = 0; i < at.size(); ++i) {
    answers.Get(i, frames);
    names.emplace_back(frames.empty() ? "" : frames[0].system_name);
  }
  return names;
}

TEST(PerfMapTest, NamesOnlyTheCodeThatCoversAnAddress) {
  const struct {
    const char* what;
    const char* text;
    uint64_t address;
    const char* want;
  } kCases[] = {
      {"a name may hold spaces", "10 8 int A.f(long)\n", 0x17, "int A.f(long)"},
      {"numbers may have a prefix", "0x10 0X8 f\n", 0x10, "f"},
      {"the end is exclusive", "10 8 f\n", 0x18, ""},
      {"an empty function covers nothing", "10 0 f\n", 0x10, ""},
      {"a size does not wrap around", "10 ffffffffffffffff f\n", 0x8, ""},
      {"a bad line spoils no other", "zz\n10 8 f\n10 8", 0x10, "f"},
  };
  for (const auto& c : kCases) EXPECT_EQ(NamesInMap(c.text, {c.address})[0], c.want) << c.what;
}

TEST(PerfMapTest, TheLastLineToCoverAnAddressWins) {
  constexpr uint64_t kSize = 200;
  std::vector<uint64_t> all;
  for (uint64_t at = 0; at < kSize; ++at) all.push_back(at);
  for (uint32_t seed = 0; seed < 50; ++seed) {
    std::mt19937 random(seed);
    std::string text;
    std::vector<std::string> want(kSize);
    for (int line = 0; line < 20; ++line) {
      const uint64_t start = random() % kSize;
      const uint64_t size = random() % 40;
      const std::string name = absl::StrCat("f", line);
      absl::StrAppend(&text, absl::Hex(start), " ", absl::Hex(size), " ", name, "\n");
      for (uint64_t at = start; at < start + size && at < kSize; ++at) want[at] = name;
    }
    EXPECT_EQ(NamesInMap(text, all), want) << text;
  }
}

TEST(BinaryFinderTest, OpensAFileOnceWhileMoreBecomesKnownOfIt) {
  BinaryFinder finder((SearchPaths()));
  RecordedFile recorded;
  recorded.path = "/proc/self/exe";
  const Binary* first = finder.Find(recorded).binary;
  ASSERT_NE(first, nullptr);
  recorded.origin.written_nanos = INT64_MAX;
  EXPECT_EQ(finder.Find(recorded).binary, first);
  recorded.origin.written_nanos = 1;
  EXPECT_EQ(finder.Find(recorded).binary, nullptr);
  recorded.build_id = first->file().build_id();
  EXPECT_EQ(finder.Find(recorded).binary, recorded.build_id.empty() ? nullptr : first);
}

}  // namespace
}  // namespace profconv
