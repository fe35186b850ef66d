#include "converters/firefox/firefox.h"

#include <string>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "gtest/gtest.h"
#include "profile/mapping_traits.h"
#include "tests/support/reader_cases.h"
#include "tests/support/status_matchers.h"

namespace profconv {
namespace {

constexpr char kFunctions[] = "'frameTable':{'func':[0,1]},'funcTable':{'name':[0,1]}";

std::string Processed(absl::string_view samples, absl::string_view stacks = "'prefix':[null,0]",
                      absl::string_view tables = kFunctions) {
  return Json(absl::StrCat(
      "{'meta':{'preprocessedProfileVersion':55,'interval':1},'libs':[{'path':'/bin/"
      "app','codeId':'AB12'}],'threads':[{'stringArray':['main','f','0x10'],'samples':{",
      samples, "},'stackTable':{'frame':[0,1],", stacks, "},", tables, "}]}"));
}

std::string Gecko(absl::string_view location) {
  return Json(
      absl::StrCat("{'meta':{'version':30,'interval':1},'libs':[{'path':'/lib/"
                   "a.so','start':4096,'end':8192,'offset':0}],'threads':[{'samples':{'data':[[1,0."
                   "5]],'schema':{'stack':0,'time':1}},"
                   "'stackTable':{'schema':{'prefix':0,'frame':1},'data':[[null,0],[0,0]]},'"
                   "frameTable':{'schema':{'location':0},'data':[[0,{'a':[1]}]]},'stringTable':['",
                   location, "']}]}"));
}

TEST(FirefoxTest, ReadsEachVersionOfTheProcessedFormat) {
  ExpectCases(
      ConvertFirefox,
      {
          {"no weights", Processed("'stack':[0,1,1,null]"), {{"main", {1}}, {"main;f", {2}}}},
          {"weights and CPU",
           Processed("'stack':[1,1],'weight':[3,-1],'threadCPUDelta':[null,7]"),
           {{"main;f", {2, 7000}}}},
          {"milliseconds",
           Processed("'stack':[0],'weight':[1.5],'weightType':'tracing-ms'"),
           {{"main", {1500000}}}},
          {"offsets of callers",
           Processed("'stack':[1]", "'prefixOffset':[0,1]"),
           {{"main;f", {1}}}},
          {"inlined",
           Processed("'stack':[1]", "'prefix':[null,0]",
                     "'frameTable':{'func':[0,1],'inlineDepth':[0,1]},'funcTable':{'name':[0,1]}"),
           {{"main|f", {1}}}},
          {"shared tables",
           Json(absl::StrCat("{'threads':[{'samples':{'stack':[1]}}],'shared':{'stringArray':['a','"
                             "b'],'stackTable':{'frame':[0,1],'prefix':[null,0]},",
                             kFunctions, "}}")),
           {{"a;b", {1}}}},
          {"a cycle", Processed("'stack':[1]", "'prefix':[1,0]"), {}, "does not come before"},
          {"no such stack", Processed("'stack':[2]"), {}, "stack 2 of 2"},
          {"cut", Processed("'stack':[1]").substr(0, 150), {}, "byte"},
          {"another format", "{}", {}, "is not"},
      });
}

TEST(FirefoxTest, LeavesSamplysAddressesToBeNamed) {
  ASSERT_OK_AND_ASSIGN(
      const Profile profile,
      ConvertBytes(ConvertFirefox,
                   Processed("'stack':[0]", "'prefix':[null,0]",
                             "'frameTable':{'func':[0,0],'address':[16,16]},'funcTable':{'name':[2]"
                             ",'resource':[0]},'resourceTable':{'lib':[0]}")));
  EXPECT_EQ(StacksOf(profile), (Stacks{{"0x10", {1}}}));
  EXPECT_TRUE(IsImageRelative(profile.mappings.at(0)));
  EXPECT_EQ(profile.strings[profile.mappings[0].build_id], "ab12");
}

TEST(FirefoxTest, ReadsGeckosLocations) {
  const std::string quoted = absl::StrReplaceAll(Gecko("b"), {{"\"", "\\\""}});
  ExpectCases(ConvertFirefox,
              {
                  {"a caller's address is moved back", Gecko("0x1010"), {{"0xf;0x10", {1}}}},
                  {"native", Gecko("f(int) (in a.so) + 12"), {{"f(int);f(int)", {1}}}},
                  {"script", Gecko("run (https://a.test:80/x.js:3:7)[2]"), {{"run;run", {1}}}},
                  {"label", Gecko("Paint 1:2"), {{"Paint 1:2;Paint 1:2", {1}}}},
                  {"a child process",
                   "{\"processes\":[" + Gecko("a") + ",\"" + quoted + "\"]}",
                   {{"a;a", {1}}, {"b;b", {1}}}},
                  {"of the developer tools", "{\"profile\":" + Gecko("a") + "}", {{"a;a", {1}}}},
              });
}

}  // namespace
}  // namespace profconv
