#include "symbolize/kernel/kallsyms.h"

#include <cstdint>
#include <string>
#include <vector>

#include "gtest/gtest.h"
#include "symbolize/kernel/kallsyms_files.h"

namespace profconv {
namespace {

TEST(KallsymsTest, SkipsALineOver64KiB) {
  EXPECT_FALSE(Kallsyms("1000 T " + std::string(65'000, 'f')).empty());
  EXPECT_TRUE(Kallsyms("1000 T " + std::string(66'000, 'f')).empty());
}

TEST(KallsymsTest, AFunctionReachesToTheNextSymbol) {
  const Kallsyms kallsyms(
      "9000 t late\t[snd]\n"
      "0 A per_cpu_thing\n"
      "1000 T _text\n"
      "1000 T startup\n"
      "not a line\n"
      "1100 t __do_read\n"
      "1100 T read\n"
      "1180 t $x\n"
      "1200 D table\n"
      "1300 W weak\n"
      "1400 T _etext\n");
  const struct {
    const char* what;
    uint64_t address;
    const char* want;
  } kCases[] = {
      {"before all", 0xfff, ""},
      {"a function rather than a marker", 0x1000, "startup"},
      {"the global alias, past Arm's marker", 0x11ff, "read"},
      {"data is no code", 0x1200, ""},
      {"a weak function", 0x1300, "weak"},
      {"past the end of the code", 0x1400, ""},
      {"a module, out of order", 0x9fff, "late"},
      {"past the page of a module's last function", 0xa000, ""},
  };
  for (const auto& c : kCases) {
    EXPECT_EQ(kallsyms.Find(RuntimeAddress(c.address)).value_or(Kallsyms::Symbol()).name, c.want)
        << c.what;
  }
  EXPECT_EQ(kallsyms.AddressOf("_text"), RuntimeAddress(0x1000));
  EXPECT_EQ(kallsyms.StartOf("snd"), RuntimeAddress(0x9000));
  EXPECT_FALSE(kallsyms.is_restricted());
  EXPECT_TRUE(Kallsyms("0000000000000000 T _text\n").is_restricted());
}

TEST(KallsymsTest, OfEqualAliasesTheShortestNameWins) {
  const Kallsyms kallsyms(
      "1000 t __do_sys_getpid\n"
      "1000 T __ia32_sys_getpid\n"
      "1000 T __x64_sys_getpid\n"
      "1100 T __pi___x86_indirect_thunk_rax\n"
      "1100 T __x86_indirect_thunk_array\n"
      "1100 T __x86_indirect_thunk_rax\n");
  const auto name_at = [&](uint64_t address) {
    return kallsyms.Find(RuntimeAddress(address)).value_or(Kallsyms::Symbol()).name;
  };
  EXPECT_EQ(name_at(0x1000), "__x64_sys_getpid");
  EXPECT_EQ(name_at(0x1100), "__x86_indirect_thunk_rax");
}

TEST(KallsymsTest, ACutGivesNoHalfNameAndCoversNothing) {
  const std::string kernel = "1000 T _stext\n1100 T read\n";
  const std::string whole = kernel + "1200 T _etext\n8000 t pcm\t[snd]\n9000 t open\t[fs]\n";
  const struct {
    const char* what;
    std::string text;
    uint64_t address;
    const char* want;
    bool is_cut_short;
  } kCases[] = {
      {"cut in a name", kernel + "1180 T wri", 0x1180, "", true},
      {"what precedes the cut", kernel + "1180 T wri", 0x117f, "read", true},
      {"cut in an address", kernel + "11", 0x1100, "", true},
      {"cut between lines", kernel, 0x1180, "", true},
      {"only the newline is missing", kernel + "1200 T _etext", 0x1100, "read", false},
      {"typed by hand", "1000 T _text\n1100 T read", 0x1104, "read", false},
      {"cut in a module's symbol", whole + "9100 t clo", 0x9100, "", true},
      {"that module may have holes", whole + "9100 t close\t[f", 0x9000, "", true},
      {"other modules are whole", whole + "91", 0x8000, "pcm", true},
      {"a module's line lacks its newline", whole + "9100 t close\t[fs]", 0x9100, "close", false},
  };
  for (const auto& c : kCases) {
    SCOPED_TRACE(c.what);
    const Kallsyms kallsyms(c.text);
    EXPECT_EQ(kallsyms.Find(RuntimeAddress(c.address)).value_or(Kallsyms::Symbol()).name, c.want);
    EXPECT_EQ(kallsyms.is_cut_short(), c.is_cut_short);
  }
  const auto is_in_doubt = [](const char* text) {
    return Kallsyms(text).Find(RuntimeAddress(0x1000)).value_or(Kallsyms::Symbol()).is_in_doubt;
  };
  EXPECT_TRUE(is_in_doubt("1000 T read"));
  EXPECT_FALSE(is_in_doubt("1000 T read\n"));
}

TEST(KallsymsTest, TellsAnotherKernelByItsEnd) {
  const Kallsyms kallsyms("1000 T _stext\n2010 T _etext\n5000 D _edata\n");
  for (const uint64_t limit : {0x2010, 0x3000, 0x5000}) {
    EXPECT_TRUE(kallsyms.CanEndAt(RuntimeAddress(limit))) << limit;
  }
  for (const uint64_t limit : {0x2000, 0x2020, 0x4000, 0x6000}) {
    EXPECT_FALSE(kallsyms.CanEndAt(RuntimeAddress(limit))) << limit;
  }
  EXPECT_TRUE(Kallsyms("1000 T _text\n").CanEndAt(RuntimeAddress(0x9000)));
}

TEST(KallsymsTest, TellsAnotherBootByStraySamples) {
  const char* x86 = "ffffffff81200000 T _text\nffffffff82000000 T _etext\n";
  const char* arm = "ffff800081200000 T _text\nffff800082000000 T _etext\n";
  const struct {
    const char* what;
    const char* text;
    uint64_t inside;  // 20 samples are there.
    uint64_t other;
    size_t others;
    bool want;
  } kCases[] = {
      {"one below the kernel", x86, 0xffffffff81300000, 0xffffffff81000104, 1, false},
      {"one above it", x86, 0xffffffff81300000, 0xffffffff82100000, 1, false},
      {"many among the modules", x86, 0xffffffff81300000, 0xffffffffc0100000, 9, true},
      {"one outside, where modules may be", arm, 0xffff800081300000, 0xffff800080000000, 1, true},
      {"many there", arm, 0xffff800081300000, 0xffff800080000000, 9, false},
  };
  for (const auto& c : kCases) {
    std::vector<RuntimeAddress> addresses(20, RuntimeAddress(c.inside));
    addresses.insert(addresses.end(), c.others, RuntimeAddress(c.other));
    EXPECT_EQ(Kallsyms(c.text).CanHold(addresses), c.want) << c.what;
  }
}

TEST(KallsymsFilesTest, ReadsTheRunningKernelOnceUntilItsModulesMayHaveChanged) {
  KallsymsFiles files("", "");
  const SharedKallsyms first = files.Live();
  EXPECT_EQ(files.Live(KallsymsFiles::Extent::kOwnCode), first);
  EXPECT_EQ(files.Live(), first);
  files.ForgetModules();
  EXPECT_NE(files.Live(), first);
}

}  // namespace
}  // namespace profconv
