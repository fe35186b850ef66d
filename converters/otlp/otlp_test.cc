#include "converters/otlp/otlp.h"

#include <string>

#include "gtest/gtest.h"
#include "tests/support/reader_cases.h"
#include "tests/support/status_matchers.h"

namespace profconv {
namespace {

// Fields of protobuf, all under 128 in number and length.
std::string Number(int field, int value) {
  return {static_cast<char>(field << 3), static_cast<char>(value)};
}
std::string Bytes(int field, const std::string& bytes) {
  return std::string{static_cast<char>(field << 3 | 2), static_cast<char>(bytes.size())} + bytes;
}

std::string Dictionary(const std::string& name = "f") {
  return Bytes(2, Bytes(2, "") + Bytes(2, Bytes(3, Number(1, 1))) + Bytes(3, "") +
                      Bytes(3, Number(1, 1)) + Bytes(5, "") + Bytes(5, name) +
                      Bytes(5, "thread.id") + Bytes(6, "") +
                      Bytes(6, Number(1, 2) + Bytes(2, Number(3, 9))) + Bytes(7, "") +
                      Bytes(7, Bytes(1, "\1")));
}

std::string Samples(const std::string& sample, const std::string& more = "") {
  return Bytes(1, Bytes(2, Bytes(2, Bytes(1, "") + Bytes(2, Number(1, 1) + sample) + more)));
}

TEST(OtlpTest, TellsReleasesAndMessagesApart) {
  const std::string time = Bytes(5, std::string(16, '\1'));
  const std::string one = Samples(Bytes(4, "\5")) + Dictionary();
  const std::string length = {0, 0, 0, static_cast<char>(one.size())};
  ExpectCases(
      ConvertOtlp,
      {
          {"values add up",
           Samples(Bytes(2, "\1") + Bytes(4, "\5\6")) + Dictionary(),
           {{"f {tid=9}", {11}}}},
          {"times count", Samples(Bytes(2, "\1") + time) + Dictionary(), {{"f {tid=9}", {2}}}},
          {"release 1.9",
           Samples(Bytes(2, "\5\6") + Bytes(3, "\1")) + Dictionary(),
           {{"f {tid=9}", {11}}}},
          {"1.9, with only values", Samples(Bytes(2, "\1")) + Dictionary(), {{"f", {1}}}},
          {"1.9, by values that are no attributes",
           Samples(Bytes(2, "\5\6") + time) + Dictionary(),
           {{"f", {11}}}},
          {"joined", one + Samples(Bytes(4, "\2")) + Dictionary("g"), {{"f", {5}}, {"g", {2}}}},
          {"dictionaries first",
           Dictionary() + Samples(Bytes(4, "\5")) + Dictionary("g") + Samples(Bytes(4, "\2")),
           {{"f", {5}}, {"g", {2}}}},
          {"the Collector's, cut",
           length + one + length + one + length + one.substr(0, 9),
           {{"f", {10}}},
           "2 messages before"},
          {"release 1.7", Samples("", Bytes(3, "\1")) + Dictionary(), {}, "1.7"},
          {"release 1.5", Samples(""), {}, "no dictionary"},
          {"no such attribute",
           Samples(Bytes(2, "\7") + Bytes(4, "\1")) + Dictionary(),
           {},
           "attribute 7"},
      },
      kWithLabels);
}

TEST(OtlpTest, ReadsJsonLinesWithoutArguments) {
  const std::string line = Json(
      "{'resourceProfiles':[{'resource':{'attributes':[{'key':'process.pid','value':{'intValue':'7'"
      "}},{'key':'process.command_line','value':{'stringValue':'secret'}}]},"
      "'scopeProfiles':[{'profiles':[{'sample':[{'stackIndex':1,'values':['4']}]}]}]}],"
      "'dictionary':{'stackTable':[{},{'locationIndices':[1]}],'locationTable':[{},{'address':'16'}"
      "]}}\n");
  ExpectCases(ConvertOtlp,
              {{"two", line + line, {{"0x10 {pid=7}", {8}}}},
               {"cut", line + line.substr(0, 50), {{"0x10 {pid=7}", {4}}}, "1 message before"}},
              kWithLabels);
}

}  // namespace
}  // namespace profconv
