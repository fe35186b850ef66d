#include <cmath>
#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "base/json/reader.h"
#include "base/json/writer.h"
#include "tests/support/status_matchers.h"

namespace profconv::json {
namespace {

using ::testing::ElementsAre;
using ::testing::UnorderedElementsAre;

TEST(JsonWriterTest, WritesEachKindOfValue) {
  StringSink sink;
  Writer out(sink);
  out.BeginObject().Key("a\"").BeginArray().Int(-1).Uint(UINT64_MAX).Double(0.5).Double(NAN);
  out.Bool(true).Raw("[1]").String({}).String("<\n\xff").EndArray().Key("ms").BeginArray();
  for (const int64_t nanos : {0, 1, -1500000, 2000000, 1000010}) out.Millionths(nanos);
  ASSERT_OK(out.EndArray().EndObject().Finish());
  EXPECT_EQ(sink.bytes(),
            "{\"a\\\"\":[-1,18446744073709551615,0.5,null,true,[1],\"\",\"<\\n\xef\xbf\xbd\"],"
            "\"ms\":[0,0.000001,-1.5,2,1.00001]}");
}

TEST(JsonWriterTest, TextCannotEndAScriptElement) {
  StringSink sink;
  ASSERT_OK(Writer(sink, Writer::Place::kHtmlScript).String("</script>").Finish());
  EXPECT_EQ(sink.bytes(), "\"\\u003c/script>\"");
}

TEST(JsonWriterTest, StreamsAndStopsAtTheSinksFirstError) {
  struct FullSink : Sink {
    absl::Status Write(absl::string_view /*bytes*/) override {
      return absl::UnknownError(absl::StrCat("call ", ++calls));
    }
    int calls = 0;
  } sink;
  Writer out(sink);
  out.BeginArray();
  for (int i = 0; i < 1000; ++i) out.String(std::string(1000, 'x'));
  EXPECT_FALSE(out.ok());
  EXPECT_THAT(out.EndArray().Finish(), FailsWith("call 1"));
}

TEST(JsonReaderTest, GivesWhatThePatternAsksFor) {
  const struct {
    const char* what;
    const char* text;
    std::vector<int64_t> ids;
    const char* error;
  } kCases[] = {
      {"the rest is skipped", R"({"x":{"ids":[9]},"ids":[1,2],"y":[[NaN]]})", {1, 2}, ""},
      {"numbers in other dress", R"({"ids":["3",4.0,null,]})", {3, 4, -1}, ""},
      {"null is absence", R"({"ids":null})", {}, ""},
      {"a fraction", R"({"ids":[1.5]})", {-1}, "in: has an unexpected value in \"ids\" at byte 8"},
      {"an object", R"({"ids":{}})", {}, "unexpected object in \"ids\""},
      {"a cut number is not given", R"({"ids":[1,23)", {1}, "in: is cut short at byte 12"},
      {"damage", R"({"ids":[1 2]})", {1}, "in: is damaged at byte 10: missing a comma"},
      {"more text", R"({"ids":[1]} x)", {1}, "is damaged at byte 12: text follows"},
      {"an exponent that overflows", R"({"x":0.0000000000001e-2147483639,"x)", {}, "at byte"},
  };
  for (const auto& c : kCases) {
    SCOPED_TRACE(c.what);
    std::vector<int64_t> ids;
    Pattern root;
    root["ids"].AppendTo(ids, -1);
    const absl::Status status = Reader(c.text, "in").ReadLast(root);
    EXPECT_EQ(ids, c.ids);
    EXPECT_EQ(status.ok(), *c.error == '\0');
    EXPECT_THAT(std::string(status.message()), ::testing::HasSubstr(c.error));
  }
}

TEST(JsonReaderTest, GivesTheSameOnTwoThreadsAndStopsAtTheFirstProblem) {
  std::string start = "[";
  std::vector<std::string> wanted;
  for (int i = 0; i < 100000; ++i) {
    absl::StrAppend(&start, R"({"k":")", wanted.emplace_back(absl::StrCat(i * 7919)), R"("}, )");
  }
  const std::string at_end = absl::StrCat(" at byte ", start.size());
  const std::pair<std::string, std::string> kCases[] = {
      {"]", ""},
      {"12", absl::StrCat("in: is cut short at byte ", start.size() + 2)},
      {absl::StrCat(R"("x",)", start.substr(1), "}"), "in: has an unexpected text" + at_end},
      {"}", "in: is damaged" + at_end + ": invalid value"},
  };
  for (const auto& [end, error] : kCases) {
    for (const int threads : {1, 2}) {
      std::vector<std::string> got;
      Pattern root;
      root.Items()["k"].OnScalar(
          [&](const Scalar& value) { return value.Get(got.emplace_back()); });
      Input input = Input::FromBytes(start + end, "in");
      EXPECT_EQ(Reader(input, threads).ReadLast(root).message(), error);
      EXPECT_TRUE(got == wanted) << error;
    }
  }
}

TEST(JsonReaderTest, ReplacesHalfASurrogatePairWhereverAPieceEnds) {
  for (size_t padding = 65490; padding < 65540; ++padding) {
    Input input = Input::FromBytes(
        std::string(padding, ' ') + R"(["\ud83d\ude00\ud83d\\ud83d\uDE00"])", "in");
    std::vector<std::string> texts;
    Pattern root;
    ASSERT_OK(Reader(input, 1).ReadLast(root.AppendTo(texts)));
    EXPECT_THAT(texts, ElementsAre("\U0001f600\ufffd\\ud83d\ufffd"));
  }
}

TEST(JsonReaderTest, FollowsATreeToTheLimitOfDepth) {
  size_t depth = 0;
  Pattern root;
  root.OnBegin([&] { ++depth; }).Items().SameAs(root);
  EXPECT_THAT(Reader(std::string(Reader::kMaxDepth + 1, '['), "in").Read(root),
              FailsWith("nested past the limit"));
  EXPECT_EQ(depth, Reader::kMaxDepth);
}

TEST(JsonReaderTest, ALenientItemSurvivesAMismatch) {
  std::string seen;
  std::string key;
  Pattern root;
  Pattern& item = root.Items().OnMismatch([&] { seen += "?"; }).OnEnd([&] { seen += ";"; });
  item.OtherMembers(key).OnScalar([&](const Scalar& value) {
    absl::StrAppend(&seen, key, value.integer);
    return true;
  });
  Reader reader(R"([{"a":[{"b":1}],"c":2},{"d":3},)", "in");
  EXPECT_THAT(reader.Read(root), FailsWith("cut short"));
  EXPECT_TRUE(reader.lacks_only_last_bracket());
  EXPECT_EQ(seen, "?c2;d3;");
}

TEST(JsonReaderTest, FindsPathsInACutDocument) {
  EXPECT_THAT(FindPaths(R"( {"a":1,"b":[{"c":{"d":[)", {"a", "a/x", "b/*/c", "c", "*/a"}),
              UnorderedElementsAre("a", "b/*/c"));
}

}  // namespace
}  // namespace profconv::json
