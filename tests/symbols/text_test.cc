// The parts of naming that read text: symbols, Java names, perf maps and kallsyms. And what
// no filter shows of the search for binaries.

#include <cstdint>
#include <optional>
#include <random>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "gtest/gtest.h"
#include "symbolize/demangle/demangle.h"
#include "symbolize/demangle/java_names.h"
#include "symbolize/jit/perf_map.h"
#include "symbolize/kernel/kallsyms.h"
#include "symbolize/locate/binary_finder.h"

namespace profconv {
namespace {

TEST(DemangleTest, GivesEachStyle) {
  const struct {
    const char* symbol;
    const char* in_short;
    const char* with_templates;
    const char* in_full;
  } kCases[] = {
      {"_ZN1a1fIiEEvT_", "a::f", "a::f<int>", "void a::f<int>(int)"},
      {"_ZNK1AIiE1gEv", "A::g", "A<int>::g", "A<int>::g() const"},
      {"_ZN1AIiED2Ev", "A::~A", "A<int>::~A", "A<int>::~A()"},
      {"_ZN1AlsIiEEvT_", "A::operator<<", "A::operator<<<int>", "void A::operator<<<int>(int)"},
      {"_ZN1AclEv", "A::operator()", "A::operator()", "A::operator()()"},
      {"_ZN12_GLOBAL__N_11fEv", "(anonymous namespace)::f", "(anonymous namespace)::f",
       "(anonymous namespace)::f()"},
      {"_ZZ1fiENKUlvE0_clEv", "f()::{lambda#2}::operator()", "f()::{lambda#2}::operator()",
       "f(int)::'lambda0'()::operator()() const"},
      {"_Z1fi.cold", "f", "f", "f(int) (.cold)"},
      {"_ZThn8_N1A1fEi", "non-virtual thunk to A::f", "non-virtual thunk to A::f",
       "non-virtual thunk to A::f(int)"},
      {"_Z1fIiEN1AIXsrSt1BIT_E5valueEE4typeES2_", "f", "f<int>",
       "A<std::B<int>::value>::type f<int>(int)"},
      {"_ZN1AcvSt6vectorIiSaIiEEEv", "A::operator std::vector",
       "A::operator std::vector<int, std::allocator<int>>",
       "A::operator std::vector<int, std::allocator<int>>()"},
      {"_Z1fIIicEEvDpT_", "f", "f<int, char>", "void f<int, char>(int, char)"},
      {"_ZGTt1fi", "transaction clone for f", "transaction clone for f",
       "transaction clone for f(int)"},
      {"_Znwm@plt", "operator new@plt", "operator new@plt", "operator new(unsigned long)@plt"},
      {"_ZN4core3ptr13drop_in_place17h0123456789abcdefE.llvm.42", "core::ptr::drop_in_place",
       "core::ptr::drop_in_place", "core::ptr::drop_in_place::h0123456789abcdef"},
      {"_ZN38_$LT$a..B$LT$T$GT$$u20$as$u20$c..D$GT$1f17h0123456789abcdefE", "<a::B as c::D>::f",
       "<a::B<T> as c::D>::f", "<a::B<T> as c::D>::f::h0123456789abcdef"},
      {"_RINvCs1_1a1fmEB2_", "a::f", "a::f::<u32>", "a::f::<u32>"},
      {"__solver_MOD_relax.part.0", "solver::relax", "solver::relax", "solver::relax.part.0"},
      {"_QMsolverPrelax", "solver::relax", "solver::relax", "solver::relax"},
  };
  for (const auto& c : kCases) {
    SCOPED_TRACE(c.symbol);
    EXPECT_EQ(Demangle(c.symbol, DemangleStyle::kShort), c.in_short);
    EXPECT_EQ(Demangle(c.symbol, DemangleStyle::kTemplates), c.with_templates);
    EXPECT_EQ(Demangle(c.symbol, DemangleStyle::kFull), c.in_full);
    EXPECT_EQ(Demangle(c.symbol, DemangleStyle::kNone), c.symbol);
  }
}

TEST(DemangleTest, LeavesOtherNamesAlone) {
  for (const char* name : {"", "main", "i", "_start", "_Z", "_ZN1a", "_Run", "__libc_malloc",
                           "__BIG_MOD_N", "main.(*T[...]).f", "malloc@plt"}) {
    EXPECT_EQ(TryDemangle(name, DemangleStyle::kShort), std::nullopt) << name;
  }
}

TEST(DemangleTest, RefusesSymbolsThatExplode) {
  // Each parameter is a template of the one before, twice.
  std::string doubling = "_Z1f1AIiiE";
  for (const char previous : absl::string_view("0123456789ABCDEFGHIJKLMNOPQRSTUVWXY")) {
    const std::string reference = {'S', previous, '_'};
    absl::StrAppend(&doubling, "S_I", reference, reference, "E");
  }
  EXPECT_EQ(Demangle(doubling, DemangleStyle::kShort), "f");
  EXPECT_EQ(TryDemangle(doubling, DemangleStyle::kFull), std::nullopt);
  EXPECT_EQ(TryDemangle("_Z1f" + std::string(100'000, 'P') + "i", DemangleStyle::kFull),
            std::nullopt);
}

// "a::<(u8, u8), ((u8, u8), (u8, u8)), ...>": each argument is the one before, twice.
std::string DoublingRustSymbol(int doublings) {
  constexpr absl::string_view kDigits =
      "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";
  std::string text = "IC1aThhE";
  for (size_t previous = 4; doublings > 0; --doublings) {
    const std::string reference = {'B', kDigits[(previous - 1) / 62], kDigits[(previous - 1) % 62],
                                   '_'};
    previous = text.size();
    absl::StrAppend(&text, "T", reference, reference, "E");
  }
  return absl::StrCat("_R", text, "E");
}

TEST(DemangleTest, RefusesRustSymbolsThatExplode) {
  EXPECT_EQ(Demangle(DoublingRustSymbol(1), DemangleStyle::kFull),
            "a::<(u8, u8), ((u8, u8), (u8, u8))>");
  EXPECT_EQ(Demangle(DoublingRustSymbol(10), DemangleStyle::kShort), "a");
  EXPECT_EQ(TryDemangle(DoublingRustSymbol(20), DemangleStyle::kShort), std::nullopt);
}

TEST(JavaNamesTest, ReadsWhatEachProducerWrites) {
  const struct {
    const char* text;
    const char* want;  // Innermost first.
  } kCases[] = {
      {"void java.lang.Thread.run()", "java.lang.Thread.run"},
      {"java.lang.String[] a.B$C.<init>(int, long[])", "a.B$C.<init>"},
      {"void a.B$$Lambda$7/0x0000000800c01000.run()", "a.B$$Lambda$7/0x0000000800c01000.run"},
      {"Ljava/lang/Thread;::run", "java.lang.Thread.run"},
      {"Ljava/lang/Thread;run()V", "java.lang.Thread.run"},
      {"La/B;::f(Ljava/lang/String;)I", "a.B.f"},
      {"java.util.HashMap::put", "java.util.HashMap.put"},
      {"LShop;::pay->LCart;::sum->LItem;::price", "Item.price Cart.sum Shop.pay"},
      {"LCart;::sum in LShop;::pay", "Cart.sum Shop.pay"},
      {"Interpreter", ""},
      {"StubRoutines (1)", ""},
      {"JS:*mix /srv/a.js:3:18", ""},
      {"py::fib:/srv/a.py", ""},
      {"Iterator::operator->", ""},
      {"RegExp:a->b", ""},
      {"", ""},
  };
  for (const auto& c : kCases) {
    std::vector<std::string> names;
    for (const JavaMethod& method : ParseJavaMethods(c.text, DemangleStyle::kShort)) {
      names.push_back(method.name);
    }
    EXPECT_EQ(absl::StrJoin(names, " "), c.want) << c.text;
  }
}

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
