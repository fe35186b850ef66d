#include "profile/filter/nearest_names.h"

#include <algorithm>
#include <numeric>
#include <tuple>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "base/text.h"

namespace profconv {
namespace {

// These bound the work for each name.
constexpr size_t kLongestWord = 48;
constexpr size_t kLongestName = 160;

// The expression without its anchors and escapes, in lower case.
std::string WordOf(absl::string_view expression) {
  const std::string word =
      absl::StrReplaceAll(expression, {{"^", ""}, {"$", ""}, {".*", ""}, {"\\b", ""}, {"\\", ""}});
  return absl::AsciiStrToLower(word.substr(0, kLongestWord));
}

// The fewest edits that turn `word` into some part of `name`. A swap of neighbours is one edit.
size_t EditsToPart(absl::string_view word, absl::string_view name) {
  // For each prefix of the word: with the name read so far, and with one and two letters fewer.
  std::vector<size_t> now(word.size() + 1);
  std::iota(now.begin(), now.end(), 0);
  std::vector<size_t> last = now;
  std::vector<size_t> earlier = now;
  size_t least = word.size();
  for (size_t at = 0; at < name.size(); ++at) {
    earlier.swap(last);
    last.swap(now);
    for (size_t i = 1; i <= word.size(); ++i) {
      now[i] = std::min({last[i - 1] + (word[i - 1] != name[at]), last[i] + 1, now[i - 1] + 1});
      if (i > 1 && at > 0 && word[i - 1] == name[at - 1] && word[i - 2] == name[at]) {
        now[i] = std::min(now[i], earlier[i - 2] + 1);
      }
    }
    least = std::min(least, now.back());
  }
  return least;
}

}  // namespace

std::vector<absl::string_view> NearestNames(absl::string_view expression,
                                            absl::Span<const absl::string_view> names) {
  constexpr size_t kMostNames = 3;
  const std::string word = WordOf(expression);
  std::vector<std::tuple<size_t, size_t, absl::string_view>> near;
  for (const absl::string_view name : names) {
    const size_t edits = EditsToPart(word, absl::AsciiStrToLower(name.substr(0, kLongestName)));
    if (!word.empty() && edits <= word.size() / 3) near.emplace_back(edits, name.size(), name);
  }
  std::sort(near.begin(), near.end());
  std::vector<absl::string_view> nearest;
  for (size_t i = 0; i < std::min(near.size(), kMostNames); ++i) {
    nearest.push_back(std::get<2>(near[i]));
  }
  return nearest;
}

std::string SuggestFunctions(absl::string_view expression, const Profile& profile) {
  std::vector<bool> is_listed(profile.strings.size());
  std::vector<absl::string_view> names;
  for (const Function& function : profile.functions) {
    const StringId name = function.name != 0 ? function.name : function.system_name;
    if (name != 0 && !is_listed[name]) names.push_back(profile.strings[name]);
    is_listed[name] = true;
  }
  const std::vector<absl::string_view> nearest = NearestNames(expression, names);
  std::string text;
  for (size_t i = 0; i < nearest.size(); ++i) {
    const char* first = nearest.size() == 1 ? "; the nearest name is " : "; the nearest names are ";
    const char* later = i + 1 == nearest.size() ? " and " : ", ";
    absl::StrAppend(&text, i == 0 ? first : later, "\"",
                    Printable(nearest[i].substr(0, kLongestName)),
                    nearest[i].size() > kLongestName ? "...\"" : "\"");
  }
  return text;
}

}  // namespace profconv
