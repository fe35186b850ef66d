#include "converters/speedscope/producers.h"

#include "absl/algorithm/container.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "re2/re2.h"

namespace profconv::speedscope {
namespace {

constexpr absl::string_view kManagedLeaf = "CPU_TIME";
constexpr absl::string_view kUnmanagedLeaf = "UNMANAGED_CODE_TIME";

template <typename... Parts>
bool Matches(absl::string_view text, const LazyRE2& expression, Parts*... parts) {
  return RE2::FullMatch({text.data(), text.size()}, *expression, parts...);
}

std::optional<int64_t> IdOf(absl::string_view text) {
  int64_t id = 0;
  const bool is_number =
      absl::StartsWith(text, "0x") ? absl::SimpleHexAtoi(text, &id) : absl::SimpleAtoi(text, &id);
  return is_number ? std::optional(id) : std::nullopt;
}

Meaning DotnetMeaningOf(absl::string_view name) {
  static const LazyRE2 kProcess = {R"((?s)Process(?:32|64)? .*?\((\d+)\).*)"};
  static const LazyRE2 kGroup = {R"(Threads|\((?:Non-)?Activities\)|Thread \(\d+\).*)"};
  Meaning meaning;
  if (name == kManagedLeaf) meaning.code = "managed";
  if (name == kUnmanagedLeaf) meaning.code = "unmanaged";
  if (std::string pid; Matches(name, kProcess, &pid)) meaning.pid = IdOf(pid).value_or(0);
  meaning.is_code = meaning.code.empty() && !meaning.pid && !Matches(name, kGroup);
  if (const size_t mark = name.find('!'); mark != absl::string_view::npos) {
    meaning.system_name = name;
    meaning.module = name.substr(0, mark);
    name.remove_prefix(mark + 1);
    name = name.substr(0, name.find('(', 1));
  }
  meaning.function = std::string(name);
  return meaning;
}

}  // namespace

std::optional<Thread> ThreadOfName(absl::string_view name) {
  static const LazyRE2 kPySpy = {
      R"re((?s)(?:Process (-?\d+) )?Thread(?: (-?\d+|0x[[:xdigit:]]+))?(?: "(.*)")?)re"};
  static const LazyRE2 kDotnet = {R"(Thread \((\d+)\).*)"};
  static const LazyRE2 kAustin = {R"(\w+ \w+ profile for P?(\d+):(?:\d+:)?T?(\w+))"};
  Thread thread;
  std::string pid;
  std::string tid;
  if (!Matches(name, kPySpy, &pid, &tid, &thread.name) && !Matches(name, kDotnet, &tid) &&
      !Matches(name, kAustin, &pid, &tid)) {
    return std::nullopt;
  }
  thread.pid = IdOf(pid);
  thread.tid = IdOf(tid);
  return thread;
}

std::vector<absl::string_view> SampleTypesOf(const std::vector<Track>& tracks) {
  const auto measures = [](const Track& track, absl::string_view what) {
    return absl::StartsWith(track.name, absl::StrCat(what, " profile for "));
  };
  const bool has_wall =
      absl::c_any_of(tracks, [&](const Track& track) { return measures(track, "Wall time"); });
  std::vector<absl::string_view> types;
  for (const Track& track : tracks) {
    if (track.dimension == Dimension::kTime) {
      types.push_back(has_wall && measures(track, "CPU time") ? "cpu" : "time");
    } else if (track.dimension == Dimension::kMemory) {
      types.push_back(measures(track, "Memory release") ? "freed_space" : "space");
    } else {
      types.push_back("samples");
    }
  }
  return types;
}

bool IsDotnet(const std::vector<Frame>& frames) {
  return absl::c_any_of(frames, [](const Frame& frame) {
    return frame.name == kManagedLeaf || frame.name == kUnmanagedLeaf ||
           absl::StartsWith(frame.name, "Process64 ") || absl::StartsWith(frame.name, "Process32 ");
  });
}

Meaning MeaningOf(absl::string_view name, bool is_dotnet, bool keep_arguments) {
  if (is_dotnet) return DotnetMeaningOf(name);
  // py-spy's root for each process holds its command line.
  static const LazyRE2 kCommand = {R"re((?s)(process \d+:"[^ ]*) .*)re"};
  std::string program;
  if (!keep_arguments && absl::StartsWith(name, "process ") && Matches(name, kCommand, &program)) {
    return {true, program + "\""};
  }
  return {true, std::string(name)};
}

}  // namespace profconv::speedscope
