#include "base/http/url.h"

#include <string>
#include <vector>

#include "absl/strings/str_join.h"
#include "absl/strings/strip.h"
#include "converters/fetch/pprof_pages.h"
#include "gtest/gtest.h"

namespace profconv {
namespace {

struct Case {
  const char* given;
  const char* want;
};

TEST(UrlTest, TakesWhatPeopleType) {
  const Case kCases[] = {
      {"app:6060", "http://app:6060"},
      {":6060/heap", "http://localhost:6060/heap"},
      {" HTTPS://App:443/A?b=1&&c#part\n", "https://app/A?b=1&c"},
      {"[::1]:8/x", "http://[::1]:8/x"},
      {"me@corp:pass@app/x?to=http://b", "http://me%40corp:pass@app/x?to=http://b"},
  };
  for (const Case& c : kCases) {
    EXPECT_EQ(Url::Parse(c.given).value_or(Url()).ToString(), c.want);
  }
  EXPECT_EQ(Url::Parse("app:443", "https")->ToString(), "https://app");
  EXPECT_EQ(Url::Parse("http://app", "https")->ToString(), "http://app");
}

TEST(UrlTest, RefusesTheRestWithoutQuotingSecrets) {
  for (const char* text : {"", "ftp://me:secret@app", "me:secret@app:0", "app:65536?key=secret",
                           "me:secret/x@app", "app/a b?secret", "[::1", "http://", "app:port"}) {
    const absl::Status status = Url::Parse(text).status();
    EXPECT_FALSE(status.ok()) << text;
    EXPECT_EQ(status.message().find("secret"), std::string::npos) << status;
  }
  EXPECT_EQ(DisplayUrl("me:secret@app:1/x?key=secret"), "http://app:1/x");
}

// The paths and queries, joined by spaces.
std::string Paths(std::vector<Url> (*candidates)(const Url&), const std::string& path) {
  std::vector<std::string> paths;
  for (const Url& url : candidates(*Url::Parse("me:pw@app" + path))) {
    paths.emplace_back(absl::StripPrefix(url.ToString(), "http://me:pw@app"));
  }
  return absl::StrJoin(paths, " ");
}

TEST(PprofPagesTest, FindsTheProfile) {
  const Case kCases[] = {
      {"", "/debug/pprof/profile /pprof/profile"},
      {"/?key=1", "/debug/pprof/profile?key=1 /pprof/profile?key=1"},
      {"/debug/pprof", "/debug/pprof/profile"},
      {"/a/pprof/", "/a/pprof/profile"},
      {"/a/", "/a/debug/pprof/profile /a/pprof/profile /a/profile"},
      {"/heap", "/heap /debug/pprof/heap /pprof/heap"},
      {"/debug/pprof/heap?gc=1", "/debug/pprof/heap?gc=1"},
      {"/a/cpu", "/a/cpu"},
  };
  for (const Case& c : kCases) EXPECT_EQ(Paths(ProfilePageCandidates, c.given), c.want);
}

TEST(PprofPagesTest, FindsTheSymbolPage) {
  const Case kCases[] = {
      {"/", "/debug/pprof/symbol /pprof/symbol"},
      {"/a/symbol/", "/a/symbol"},
      {"/a/pprof/", "/a/pprof/symbol"},
      {"/a/profile?seconds=9&key=1&debug=1", "/a/symbol?key=1"},
      {"/profilez", "/symbolz"},
      {"/debug/pprof/quiz", "/debug/pprof/symbol"},
      {"/a", "/a /a/debug/pprof/symbol /a/pprof/symbol /a/symbol"},
  };
  for (const Case& c : kCases) EXPECT_EQ(Paths(SymbolPageCandidates, c.given), c.want);
}

}  // namespace
}  // namespace profconv
