#include "symbolize/native/dwarf/dwarf_frames.h"

#include <link.h>

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "base/concurrency/executor.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "tests/support/status_matchers.h"

namespace profconv::dwarf {
namespace {

// The test reads its own program's DWARF, at addresses whose lines it knows.
struct Place {
  uintptr_t address;
  int line;
};

[[gnu::noinline]] Place Here(int line = __builtin_LINE()) {
  return {reinterpret_cast<uintptr_t>(__builtin_return_address(0)) - 1, line};
}

struct Local {
  [[gnu::always_inline]] static Place Inner() { return Here(); }
  [[gnu::always_inline]] static Place Middle() { return Inner(); }
};

[[gnu::noinline]] void Outer(std::vector<Place>& places) {
  places.push_back(Here());
  places.push_back(Local::Middle());
}

ElfAddress InFile(uintptr_t address) {
  dl_iterate_phdr(
      [](dl_phdr_info* program, size_t, void* at) {
        *static_cast<uintptr_t*>(at) -= program->dlpi_addr;
        return 1;
      },
      &address);
  return ElfAddress(address);
}

TEST(DwarfFramesTest, GivesLinesAndInlinedFrames) {
  using testing::ContainsRegex;
  ASSERT_OK_AND_ASSIGN(const std::unique_ptr<ElfFile> file, ElfFile::Open("/proc/self/exe"));
  std::vector<Place> places;
  Outer(places);
  const ElfAddress addresses[] = {ElfAddress(1), InFile(places[0].address),
                                  InFile(places[1].address)};
  const int inner = places[1].line;
  const struct {
    const char* names;
    std::vector<int64_t> lines;
  } kCases[] = {{"^$", {}},
                {"^[^;]*Outer[^;]*;$", {places[0].line}},
                {"Inner.*;.*Middle.*;.*Outer", {inner, inner + 1, places[0].line + 1}}};

  Executor executor(1);
  DwarfFrames dwarf(*file, nullptr, {}, addresses, DemangleStyle::kShort, executor);
  EXPECT_EQ(dwarf.problem(), "");
  for (size_t i = 0; i < std::size(kCases); ++i) {
    std::vector<Frame> frames;
    dwarf.Get(i, frames);
    std::string names;
    std::vector<int64_t> lines;
    for (const Frame& frame : frames) {
      absl::StrAppend(&names, frame.system_name, ";");
      lines.push_back(frame.line);
      EXPECT_THAT(std::string(frame.file), testing::EndsWith("dwarf_frames_test.cc"));
    }
    EXPECT_THAT(names, ContainsRegex(kCases[i].names));
    EXPECT_EQ(lines, kCases[i].lines);
  }
}

}  // namespace
}  // namespace profconv::dwarf
