#include "profile/origin.h"

#include <algorithm>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"

namespace profconv {
namespace {

constexpr absl::string_view kHostPrefix = "host: ";
constexpr absl::string_view kKernelPrefix = "kernel: ";

void AddOnce(std::vector<std::string>& values, absl::string_view value) {
  if (std::find(values.begin(), values.end(), value) == values.end()) values.emplace_back(value);
}

}  // namespace

void AddHost(Profile& profile, absl::string_view host) {
  if (host.empty()) return;
  Origin& origin = profile.origin;
  if (origin.host.empty()) origin.host = std::string(host);
  if (origin.host != host) AddOnce(origin.other_hosts, host);
  profile.AddComment(absl::StrCat(kHostPrefix, host));
}

void AddKernelRelease(Profile& profile, absl::string_view release) {
  if (release.empty()) return;
  AddOnce(profile.origin.kernel_releases, release);
  profile.AddComment(absl::StrCat(kKernelPrefix, release));
}

void RestoreOrigin(Profile& profile) {
  Origin& origin = profile.origin;
  origin = {"", origin.written_nanos};
  std::vector<bool> is_seen(profile.strings.size());
  for (const StringId id : profile.comments) {
    if (is_seen[id]) continue;
    is_seen[id] = true;
    absl::string_view value = profile.strings[id];
    if (absl::ConsumePrefix(&value, kKernelPrefix)) {
      origin.kernel_releases.emplace_back(value);
    } else if (absl::ConsumePrefix(&value, kHostPrefix)) {
      (origin.host.empty() ? origin.host : origin.other_hosts.emplace_back()) = std::string(value);
    }
  }
}

}  // namespace profconv
