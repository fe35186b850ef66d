#include "converters/fetch/pprof_pages.h"

#include <string>

#include "absl/strings/match.h"
#include "absl/strings/strip.h"

namespace profconv {
namespace {

bool IsInPprofFolder(const Url& url) { return absl::EndsWith(url.Sibling("").path, "/pprof/"); }

// Some servers end each page's name in a 'z', as in "heapz".
bool IsProfilePage(const Url& url) {
  const absl::string_view page = absl::StripSuffix(url.Page(), "z");
  for (const char* known : {"profile", "heap", "allocs", "growth", "contention", "block", "mutex",
                            "goroutine", "threadcreate", "pmuprofile"}) {
    if (page == known) return true;
  }
  return IsInPprofFolder(url);
}

Url Below(Url url, const char* path) {
  url.path += path;
  return url;
}

}  // namespace

std::vector<Url> ProfilePageCandidates(const Url& given) {
  const Url url = given.Page() == "pprof" ? Below(given, "/") : given;
  const bool is_folder = url.Page().empty();
  const std::string page(is_folder ? "profile" : url.Page());
  if (IsInPprofFolder(url)) return {url.Sibling(page)};

  const bool is_at_root = url.Sibling("").path == "/";
  const Url go = url.Sibling("debug/pprof/" + page);
  const Url gperftools = url.Sibling("pprof/" + page);
  if (is_folder && is_at_root) return {go, gperftools};
  if (is_folder) return {go, gperftools, url.Sibling(page)};
  if (is_at_root) return {url, go, gperftools};
  return {url};
}

std::vector<Url> SymbolPageCandidates(const Url& given) {
  Url base = given;
  while (absl::EndsWith(base.path, "/")) base.path.pop_back();
  const absl::string_view page = base.Page();
  if (page == "symbol" || page == "symbolz") return {base};
  if (page == "pprof") return {Below(base, "/symbol")};
  if (IsProfilePage(base)) return {SymbolPageBeside(base)};

  const Url go = Below(base, "/debug/pprof/symbol");
  const Url gperftools = Below(base, "/pprof/symbol");
  if (page.empty()) return {go, gperftools};
  return {given, go, gperftools, Below(base, "/symbol")};
}

Url SymbolPageBeside(const Url& profile_page) {
  const bool has_z = absl::EndsWith(profile_page.path, "z") && !IsInPprofFolder(profile_page);
  Url sibling = profile_page.Sibling(has_z ? "symbolz" : "symbol");
  for (const char* key : {"seconds", "debug", "gc"}) sibling.RemoveParameter(key);
  return sibling;
}

}  // namespace profconv
