#include "symbolize/native/elf/elf_file.h"

#include <elf.h>

#include <memory>
#include <string>
#include <vector>

#include "base/io/file.h"
#include "gtest/gtest.h"
#include "symbolize/native/elf/symbols.h"
#include "tests/support/status_matchers.h"

namespace profconv {
namespace {

extern "C" [[gnu::noinline, gnu::used]] int SomeFunction(int n) { return n * 3; }

TEST(ElfFileTest, FindsASymbolAndItsExtent) {
  ASSERT_OK_AND_ASSIGN(const std::unique_ptr<ElfFile> file, ElfFile::Open("/proc/self/exe"));
  const ElfAddress start = FindSymbol(*file, "SomeFunction").value_or(ElfAddress());
  EXPECT_TRUE(file->FindSection(".text")->Contains(start));
  const ElfAddress addresses[] = {ElfAddress(1), start, start + 1};
  SymbolMatcher matcher(addresses);
  matcher.Add(*file);
  const std::vector<SymbolMatcher::Match> matches = matcher.Matches();
  EXPECT_EQ(matches[0].name, "");
  EXPECT_EQ(matches[1].name, "SomeFunction");
  EXPECT_EQ(matches[2].start, start);
  EXPECT_EQ(file->BytesAt(start).substr(0, 4),
            absl::string_view(reinterpret_cast<const char*>(&SomeFunction), 4));
}

TEST(ElfFileTest, KnowsACutFile) {
  ASSERT_OK_AND_ASSIGN(const std::string whole, ReadRegularFile("/proc/self/exe"));
  for (const size_t size : {size_t{0}, size_t{3}, size_t{40}, size_t{100}, whole.size() / 2,
                            whole.size() - 1, whole.size()}) {
    const auto file = ElfFile::FromBytes(whole.substr(0, size), "cut");
    EXPECT_EQ(file.ok() && !(*file)->is_cut_short(), size == whole.size()) << size;
  }
}

TEST(ElfFileTest, ReadsTheBuildIdAmongOtherNotes) {
  const auto note = [](char type, const std::string& name) {
    return std::string{4, 0, 0, 0, 4, 0, 0, 0, type, 0, 0, 0} + name + '\0' + "\x12\x34\xab\xcd";
  };
  const struct {
    std::string notes;
    const char* want;
  } kCases[] = {
      {note(NT_GNU_BUILD_ID, "GNU"), "1234abcd"},
      {note(NT_GNU_ABI_TAG, "GNU") + note(NT_GNU_BUILD_ID, "GNU"), "1234abcd"},
      {note(NT_GNU_BUILD_ID, "Xen"), ""},
      {note(NT_GNU_BUILD_ID, "GNU").substr(0, 18), ""},
  };
  for (const auto& c : kCases) EXPECT_EQ(BuildIdFromNotes(c.notes, ByteOrder::kLittle), c.want);
}

TEST(ElfFileTest, AShortBuildIdMatchesOnlyItsPaddedForm) {
  const std::string id(32, 'a');
  EXPECT_TRUE(BuildIdMatches(id + "00000000", id));
  EXPECT_FALSE(BuildIdMatches(id + "00000001", id));
  EXPECT_FALSE(BuildIdMatches(id, id.substr(1) + "b"));
}

}  // namespace
}  // namespace profconv
