#include "converters/pstats/pstats.h"

#include <cstdint>
#include <string>

#include "gtest/gtest.h"
#include "tests/support/reader_cases.h"
#include "tests/support/status_matchers.h"

namespace profconv {
namespace {

// Values as Python's marshal writes them.
template <typename T>
std::string Raw(char tag, T value) {
  return tag + std::string(reinterpret_cast<const char*>(&value), sizeof value);
}
std::string Text(const std::string& text) { return Raw<uint8_t>('z', text.size()) + text; }
std::string Key(const char* name) {
  return Raw<uint8_t>(')', 3) + Text("a.py") + Raw('i', 1) + Text(name);
}
std::string Costs(uint8_t items, int calls, double own, double total) {
  return Raw(')', items) + Raw('i', calls) + Raw('i', calls) + Raw('g', own) + Raw('g', total);
}

TEST(PstatsTest, DividesOwnTimeAmongCallers) {
  const std::string stats = "{" + Key("main") + Costs(5, 1, 1, 4) + "{0" + Key("f") +
                            Costs(5, 6, 3, 3) + "{" + Key("main") + Costs(4, 6, 3, 3) + "00";
  ExpectCases(ConvertPstats,
              {
                  {"whole", stats, {{"main", {1'000'000'000, 1}}, {"main;f", {3'000'000'000, 6}}}},
                  {"cut", stats.substr(0, 20), {}, "cut"},
                  {"another format", "Dear reader,\n", {}, "is not"},
              });
}

}  // namespace
}  // namespace profconv
