#include "converters/hpctoolkit/content.h"

#include <utility>

#include "absl/strings/match.h"

namespace profconv::hpctoolkit {

Content ContentOfFile(absl::string_view start) {
  // The first that matches counts.
  constexpr std::pair<absl::string_view, Content> kMagics[] = {
      {"HPCTOOLKITmeta", Content::kVersion4}, {"HPCTOOLKITtrce", Content::kTrace},
      {"HPCTOOLKIT", Content::kPart},         {"HPCRUN-trace", Content::kTrace},
      {"HPCRUN-", Content::kRawMeasurements}, {"HPCPROF-trace", Content::kTrace},
      {"HPCPROF-", Content::kPart},
  };
  for (const auto& [magic, content] : kMagics) {
    if (absl::StartsWith(start, magic)) return content;
  }
  start = start.substr(0, kTellingSize);
  const bool is_xml = absl::StrContains(start, "<HPCToolkitExperiment") ||
                      absl::StrContains(start, "<!DOCTYPE HPCToolkitExperiment");
  return is_xml ? Content::kXml : Content::kOther;
}

Content ContentOfFolder(const Folder& folder) {
  if (folder.Has("meta.db")) return Content::kVersion4;
  if (folder.Has("experiment.xml")) return Content::kXml;
  if (folder.HasOneEndingIn(".hpcrun")) return Content::kRawMeasurements;
  if (folder.Has("profile.db") || folder.Has("cct.db") || folder.HasOneEndingIn(".metric-db")) {
    return Content::kPart;
  }
  if (folder.Has("trace.db") || folder.Has("experiment.mt") || folder.HasOneEndingIn(".hpctrace")) {
    return Content::kTrace;
  }
  return Content::kOther;
}

}  // namespace profconv::hpctoolkit
