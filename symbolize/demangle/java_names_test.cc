#include "symbolize/demangle/java_names.h"

#include <string>
#include <vector>

#include "absl/strings/str_join.h"
#include "gtest/gtest.h"

namespace profconv {
namespace {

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

}  // namespace
}  // namespace profconv
