#include "symbolize/demangle/demangle.h"

#include <optional>
#include <string>

#include "absl/strings/str_cat.h"
#include "gtest/gtest.h"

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
      {"_ZN4shop4CartIlE3addITk4FitsIT_EiEEvS4_", "shop::Cart::add", "shop::Cart<long>::add<int>",
       "void shop::Cart<long>::add<int>(T)"},
      {"?Checkout@shop@@YAXJ@Z", "shop::Checkout", "shop::Checkout", "void shop::Checkout(long)"},
      {"??$add@H@?$Cart@J@shop@@QEAAXH@Z", "shop::Cart::add", "shop::Cart<long>::add<int>",
       "void shop::Cart<long>::add<int>(int)"},
      {"_ZN1a1fEv | g | _Z1hi", "a::f | g | h", "a::f | g | h", "a::f() | g | h(int)"},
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

TEST(DemangleTest, GivesTheShortNameOfOtherCompilers) {
  const struct {
    const char* symbol;
    const char* want;
  } kCases[] = {
      // Microsoft's.
      {"??1?$Cart@J@@QEAA@XZ", "Cart::~Cart"},
      {"??$?6H@A@@QEAAXH@Z", "A::operator<<"},
      {"??MA@@QEBA_NH@Z", "A::operator<"},
      {"?f@?A0x1234ABCD@@YAXXZ", "(anonymous namespace)::f"},
      {"??R<lambda_2>@?0??f@?$A@H@@QEAAXH@Z@QEBA@XZ", "A::f()::{lambda#2}::operator()"},
      {"??R<lambda_1>@?0??main@@9@QEBA@XZ", "main()::{lambda#1}::operator()"},
      // D.
      {"_Dmain", "D main"},
      {"_D6ledger6settleFiZi", "ledger.settle"},
      {"_D6ledger4Book3mixMxFNaNbKAyaZv.part.0", "ledger.Book.mix"},
      {"_D6ledger4Book6__ctorMFiZCQzQu", "ledger.Book.this"},
      {"_D6ledger3sumFiZ5innerMFZi", "ledger.sum.inner"},
      {"_D3std4conv__T2toTiZQgFNaNfAyaZi", "std.conv.to"},
      {"_D3std4conv9__T2toTiZ2toFiZi", "std.conv.to"},
      {"_D1a__T3BoxVii42VAyaa2_6869TS1a1BZQBb3getMFZi", "a.Box.get"},
      // OCaml.
      {"camlLedger__settle_271", "Ledger.settle_271"},
      {"camlStdlib__List.map_482", "Stdlib.List.map_482"},
      {"camlStdlib__List$add_12", "Stdlib.List.add_12"},
      {"camlLedger.two__words_3", "Ledger.two__words_3"},
      {"camlFib__$5e$2a_272", "Fib.^*_272"},
      {"camlFib$$$5e$$2a_272", "Fib.^*_272"},
  };
  for (const auto& c : kCases) EXPECT_EQ(Demangle(c.symbol, DemangleStyle::kShort), c.want);
}

TEST(DemangleTest, LeavesOtherNamesAlone) {
  for (const char* name : {"",
                           "main",
                           "i",
                           "_start",
                           "_Z",
                           "_ZN1a",
                           "_Run",
                           "__libc_malloc",
                           "__BIG_MOD_N",
                           "main.(*T[...]).f",
                           "malloc@plt",
                           "?",
                           "??",
                           "?f@",
                           "_DYNAMIC",
                           "_D3f",
                           "_D1fFQa",
                           "caml_alloc",
                           "camlLedger",
                           "camlidl__free",
                           "a | b"}) {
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

}  // namespace
}  // namespace profconv
