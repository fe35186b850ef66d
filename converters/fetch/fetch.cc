#include "converters/fetch/fetch.h"

#include <algorithm>
#include <chrono>
#include <utility>
#include <vector>

#include "absl/algorithm/container.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "base/http/http.h"
#include "base/http/url.h"
#include "base/input.h"
#include "base/io/file.h"
#include "base/status.h"
#include "base/text.h"
#include "converters/fetch/pprof_pages.h"
#include "converters/legacy/legacy.h"
#include "converters/legacy/probe.h"
#include "profile/codec.h"
#include "profile/proto/probe.h"

namespace profconv {
namespace {

using std::chrono::milliseconds;
using std::chrono::nanoseconds;
using std::chrono::seconds;

constexpr int kDefaultSeconds = 30;

// A failure that takes longer came while the server profiled, and would again.
constexpr seconds kPromptFailure(5);

int64_t NowNanos() {
  return nanoseconds(std::chrono::system_clock::now().time_since_epoch()).count();
}

// A file's name would otherwise be looked up as a host's.
bool IsPath(absl::string_view text) {
  if (text == "-" || absl::StartsWith(text, "/") || absl::StartsWith(text, ".")) return true;
  return !absl::StrContains(text, ':') && OpenRegularFile(std::string(text)).ok();
}

absl::StatusOr<Url> ParseProfileUrl(absl::string_view text, const HttpOptions& options) {
  if (IsPath(text)) {
    return BadInput(Printable(text), "not a URL; legacy2pb and pbsymbolize read saved profiles");
  }
  ASSIGN_OR_RETURN(Url url, ParseServerUrl(text, options));
  const absl::string_view page = url.Page();
  if (page == "trace" || page == "cmdline" || page == "symbol") {
    return BadInput(url.Display(),
                    "this page is no profile; ask for profile, heap, block, mutex or goroutine");
  }
  if (page == "goroutine" && url.Parameter("debug") == "2") {
    return BadInput(url.Display(), "debug=2 gives a stack dump, not a profile; leave it out");
  }
  int time = 0;
  if (const auto given = url.Parameter("seconds");
      given && (!absl::SimpleAtoi(*given, &time) || time <= 0)) {
    return BadInput(url.Display(), "seconds must be a whole number from 1 up");
  }
  return url;
}

// Puts the time into the URL, and gives it. 0 is a page that answers at once.
seconds SetDuration(int wanted, Url& url) {
  if (wanted <= 0 && !absl::SimpleAtoi(url.Parameter("seconds").value_or(""), &wanted)) {
    // brpc refuses these pages without a time.
    const absl::string_view page = url.Page();
    const auto timed = {"profile", "profilez", "pmuprofile", "contention"};
    wanted = absl::c_linear_search(timed, page) ? kDefaultSeconds : 0;
  }
  url.RemoveParameter("seconds");
  if (wanted > 0) url.query.push_back(absl::StrCat("seconds=", wanted));
  return seconds(wanted);
}

HttpOptions WithTimeFor(seconds duration, HttpOptions options) {
  if (options.timeout.count() != 0) options.timeout += duration;
  if (options.stall_timeout.count() != 0) options.stall_timeout += duration;
  return options;
}

absl::StatusOr<std::string> Download(HttpClient& client, const Url& url, seconds duration,
                                     uint64_t max_size, Diagnostics& diagnostics) {
  const auto waited = [start = std::chrono::steady_clock::now()] {
    return std::chrono::duration_cast<milliseconds>(std::chrono::steady_clock::now() - start);
  };
  const std::string stage = absl::StrCat("profiling for ", duration.count(), " s:");
  HttpRequest request;
  request.url = url.ToString();
  request.max_size = max_size;
  request.retry_within = std::min(duration, kPromptFailure);
  request.progress = [&](uint64_t received, uint64_t total) {
    if (const milliseconds time = waited(); time < duration) {
      diagnostics.Progress(stage, time.count(), milliseconds(duration).count());
    } else {
      diagnostics.Progress(received == 0 ? "waiting for the server:" : "downloading", received,
                           total);
    }
  };
  absl::StatusOr<HttpReply> reply = client.Send(request);
  absl::Status status = ExplainHttpFailure(request.url, reply);
  if (status.ok()) return std::move(reply->body);
  const bool was_cut = reply.ok() ? reply->status == 502 || reply->status == 504
                                  : absl::IsUnavailable(status) && waited() > request.retry_within;
  if (!was_cut || duration.count() == 0) return status;
  return Because(kRequestCut, absl::UnavailableError(status.message()));
}

// A reply that is no profile is kNotFound, since many servers give one page for any unknown path.
absl::StatusOr<Profile> Decode(std::string body, const Url& url, const HttpClient& client,
                               Diagnostics& diagnostics, const LegacyOptions& legacy) {
  Input input = Input::FromBytes(std::move(body), url.Display());
  ASSIGN_OR_RETURN(const Preview preview, PreviewOf(input, size_t{512} << 10));
  const Confidence is_proto = ProbeProfile(preview);
  if (ProbeLegacy(preview) > is_proto) return ConvertLegacy(input, diagnostics, legacy);
  if (is_proto != Confidence::kNo) return ReadProfile(input);
  const absl::string_view start = preview.head;
  const std::string text = client.Excerpt(url.ToString(), start);
  return absl::NotFoundError(absl::StrCat(input.name(), ": the reply is ",
                                          start.empty() ? "empty" : "no profile",
                                          text.empty() ? "" : ": ", text));
}

bool IsLoopback(absl::string_view host) {
  const bool is_number = host.find_first_not_of("0123456789.") == absl::string_view::npos;
  return host == "localhost" || host == "[::1]" || (is_number && absl::StartsWith(host, "127."));
}

// Even a loopback port may be forwarded from a container or another machine, so the origin is never
// this host. There a file may still prove itself by its inode; elsewhere only by its build ID.
void SetOrigin(const Url& url, Profile& profile) {
  profile.origin = {url.Origin(), NowNanos()};
  if (IsLoopback(url.host)) return;
  for (Mapping& mapping : profile.mappings) mapping.inode = mapping.inode_generation = 0;
}

bool IsEmpty(const Profile& profile) {
  for (size_t i = 0; i < profile.samples.size(); ++i) {
    const absl::Span<const int64_t> values = profile.samples.values(i);
    if (std::any_of(values.begin(), values.end(), [](int64_t v) { return v != 0; })) return false;
  }
  return true;
}

void ExplainEmptiness(const Url& url, seconds duration, Diagnostics& diagnostics) {
  const absl::string_view page = url.Page();
  const std::string start = absl::StrCat(url.Display(), ": the profile is empty");
  if (page == "block" || page == "mutex") {
    diagnostics.Warning(absl::StrCat(
        start, ": nothing waited, or the sampling rate is not set; the program must call runtime.",
        page == "block" ? "SetBlockProfileRate" : "SetMutexProfileFraction"));
  } else if (duration.count() > 0) {
    diagnostics.Note(absl::StrCat(start, ": nothing was sampled in ", duration.count(),
                                  " s; was the server idle?"));
  } else if (page == "heap" || page == "allocs") {
    diagnostics.Warning(absl::StrCat(
        start,
        ": sampling may be off; set TCMALLOC_SAMPLE_PARAMETER, jemalloc's prof:true or Go's "
        "runtime.MemProfileRate"));
  } else {
    diagnostics.Note(start);
  }
}

absl::StatusOr<FetchedProfile> FetchPage(Url url, Diagnostics& diagnostics,
                                         const FetchOptions& options) {
  const seconds duration = SetDuration(options.seconds, url);
  HttpClient client(WithTimeFor(duration, options.http));
  const int64_t start = NowNanos();
  ASSIGN_OR_RETURN(std::string body,
                   Download(client, url, duration, options.max_size, diagnostics));
  const int64_t waited = NowNanos() - start;
  ASSIGN_OR_RETURN(Profile profile,
                   Decode(std::move(body), url, client, diagnostics, options.legacy));
  // Legacy formats have no times. A server that answered early has ignored `seconds`.
  if (profile.time_nanos == 0) profile.time_nanos = start;
  if (profile.duration_nanos == 0 && nanoseconds(waited) >= duration) {
    profile.duration_nanos = nanoseconds(duration).count();
  }
  SetOrigin(url, profile);
  if (IsEmpty(profile)) ExplainEmptiness(url, duration, diagnostics);
  return FetchedProfile{std::move(profile), SymbolPageBeside(url).ToString()};
}

}  // namespace

absl::StatusOr<FetchedProfile> FetchProfile(absl::string_view url, Diagnostics& diagnostics,
                                            const FetchOptions& options) {
  ASSIGN_OR_RETURN(const Url given, ParseProfileUrl(url, options.http));
  // Any of the misses may hold the reason: brpc's 404 says that its profiler is not linked in.
  std::string misses;
  for (const Url& candidate : ProfilePageCandidates(given)) {
    absl::StatusOr<FetchedProfile> fetched = FetchPage(candidate, diagnostics, options);
    if (!absl::IsNotFound(fetched.status())) return fetched;
    const absl::string_view miss = fetched.status().message();
    if (!absl::StrContains(misses, absl::StripPrefix(miss, candidate.Display()))) {
      absl::StrAppend(&misses, miss, "; ");
    }
  }
  return absl::NotFoundError(
      absl::StrCat(misses, "check the path, and that a Go server imports net/http/pprof"));
}

absl::Status CheckProfileUrl(absl::string_view url) { return ParseProfileUrl(url, {}).status(); }

}  // namespace profconv
