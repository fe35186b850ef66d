#ifndef PROFCONV_TESTS_SUPPORT_PROFILE_TEXT_H_
#define PROFCONV_TESTS_SUPPORT_PROFILE_TEXT_H_

// Profiles as text that a test can state. A stack is written root first:
//
//   main;parse|next:12;0x4010 {comm=sh,size=64 bytes}
//
// ";" separates locations. "parse|next" is one location, where `next` is inlined into `parse`.
// ":12" is a line number, and "0x4010" a location without a name. Labels follow in braces; a
// numeric one has a space and its unit, if any, after the number.
//
//   Profile profile = ProfileFromStacks({{"main;f", {3}}, {"main;g", {1}}});
//   EXPECT_EQ(StacksOf(profile), (Stacks{{"main;f", {3}}, {"main;g", {1}}}));

#include <cstdint>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "profile/profile.h"

namespace profconv {

// For each stack, a value for each sample type.
using Stacks = std::map<std::string, std::vector<int64_t>>;

// What a stack's text shows besides names.
struct StackStyle {
  bool labels = false;
  bool lines = false;
};

inline constexpr StackStyle kWithLabels = {true, false};
inline constexpr StackStyle kWithLines = {false, true};

// Samples with the same text are summed.
Stacks StacksOf(const Profile& profile, StackStyle style = {});

// Each as "TYPE/UNIT".
std::vector<std::string> SampleTypesOf(const Profile& profile);

std::vector<std::string> CommentsOf(const Profile& profile);

// A sample for each row, in order. The profile has no mappings, and named locations have no
// address.
Profile ProfileFromStacks(const std::vector<std::pair<std::string, std::vector<int64_t>>>& rows,
                          const std::vector<std::string>& sample_types = {"samples/count"});

// Every field that profile.proto stores, an item a line. Two profiles have the same dump if they
// differ only in their string tables' order and unused strings.
std::string DumpProfile(const Profile& profile);

}  // namespace profconv

#endif  // PROFCONV_TESTS_SUPPORT_PROFILE_TEXT_H_
