// The library's entry for a database in memory. The Python tests beside this cover the formats.

#include <string>

#include "converters/hpctoolkit/hpctoolkit.h"
#include "gtest/gtest.h"
#include "tests/support/status_matchers.h"

namespace profconv {
namespace {

constexpr char kExperiment[] = R"xml(<HPCToolkitExperiment version="2.0"><SecCallPathProfile>
  <SecHeader><MetricDB n="cycles (I)" db-id="0"/></SecHeader>
  <SecCallPathProfileData><PF i="2" n="main"/></SecCallPathProfileData>
</SecCallPathProfile></HPCToolkitExperiment>)xml";

TEST(HpctoolkitFilesTest, FindsTheThreadsFilesAmongTheOthers) {
  const std::string two_rows_of_one("\0\0\0\2\0\0\0\1", 8);
  const std::string two("\x40\0\0\0\0\0\0\0", 8);
  const std::string matrix = "HPCPROF-metricdb__00.10b" + two_rows_of_one + two + two;
  Diagnostics diagnostics;
  ASSERT_OK_AND_ASSIGN(const Profile profile,
                       ConvertHpctoolkitFiles({{"experiment.xml", kExperiment},
                                               {"1.app-000007-000-a8c0-1-0.metric-db", matrix}},
                                              diagnostics));
  ASSERT_EQ(profile.samples.size(), 1);
  EXPECT_EQ(profile.samples.value(0, 0), 2);
  EXPECT_EQ(profile.samples.labels(0)[0].num, 7);
  EXPECT_EQ(profile.strings[profile.functions[0].name], "main");
}

TEST(HpctoolkitFilesTest, AnErrorNamesTheFile) {
  Diagnostics diagnostics;
  const auto profile = ConvertHpctoolkitFiles({{"meta.db", "HPCTOOLKITmeta\4\1"}}, diagnostics);
  EXPECT_THAT(std::string(profile.status().message()),
              testing::StartsWith("meta.db: is cut short"));
}

}  // namespace
}  // namespace profconv
