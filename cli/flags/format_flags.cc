#include "cli/flags/format_flags.h"

#include <utility>

#include "absl/algorithm/container.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "cli/flags/perf_flags.h"
#include "cli/flags/text_flags.h"

namespace profconv::cli {
namespace {

void AddTypeFlag(Flags& flags, LoadOptions& options) {
  flags.Add("--type=NAME/UNIT",
            "what the counts mean, such as alloc_space/bytes (default: samples/count)",
            [&options](absl::string_view text) {
              const size_t slash = text.rfind('/');
              if (slash == absl::string_view::npos || slash == 0 || slash + 1 == text.size()) {
                return absl::InvalidArgumentError("a name and a unit, such as wall/milliseconds");
              }
              options.type = {std::string(text.substr(0, slash)),
                              std::string(text.substr(slash + 1))};
              return absl::OkStatus();
            });
}

void AddSnapshotFlag(Flags& flags, LoadOptions& options) {
  flags.Add("--snapshot=N", "read this snapshot, not the peak", [&options](absl::string_view text) {
    int& number = options.snapshot.emplace();
    return absl::SimpleAtoi(text, &number) && number >= 0
               ? absl::OkStatus()
               : absl::InvalidArgumentError("a whole number from 0 up");
  });
}

// What some formats have, and the others do not.
constexpr struct Group {
  const char* heading;
  const char* formats;
  void (*add_flags)(Flags&, LoadOptions&);
  const char* labels;  // Besides those of every format.
} kGroups[] = {
    {"perf recordings", "perf,quipper", AddPerfFlags,
     "cpu,execution_mode,cgroup,code_page_size,data_page_size,cache_latency,data_src"},
    {"perf script", "perf-script", nullptr, "cpu"},
    {"Legacy profiles", "legacy", AddLegacyFlags, "thread"},
    {"HPCToolkit", "hpctoolkit", AddHpctoolkitFlags,
     "rank,thread,node,core,gpu_device,gpu_context,gpu_stream"},
    {"Folded stacks", "folded", AddFoldedFlags, ""},
    {"Folded stacks, printed stacks and raw dumps", "folded,dumps,legacy", AddTypeFlag, ""},
    {"Massif", "massif", AddSnapshotFlag, ""},
};

bool Covers(const Group& group, absl::string_view format) {
  return absl::c_linear_search(SplitList(group.formats), format);
}

void AddLabelsFlag(Flags& flags, const std::vector<const Group*>& groups, LoadOptions& options) {
  std::vector<std::string> words = {"comm", "pid", "tid", "thread_comm", "timestamp_ns"};
  for (const Group* group : groups) {
    for (std::string& word : SplitList(group->labels)) {
      if (!absl::c_linear_search(words, word)) words.push_back(std::move(word));
    }
  }
  const std::string choice = "some of " + absl::StrJoin(words, ", ");
  flags.Add(
      "--labels=LIST",
      absl::StrCat("label samples by ", choice, " (default: the format's own; empty for none)"),
      [&options, words, choice](absl::string_view list) {
        options.labels = SplitList(list);
        for (const std::string& word : *options.labels) {
          if (!absl::c_linear_search(words, word)) return absl::InvalidArgumentError(choice);
        }
        return absl::OkStatus();
      });
}

void AddRemedies(Flags& flags) {
  constexpr std::pair<absl::string_view, absl::string_view> kConverters[] = {
      {"perf", "perf_to_profile"}, {"legacy", "legacy2pb"},      {"hpctoolkit", "hpctoolkit2pb"},
      {"folded", "stacks2pb"},     {"perf-script", "stacks2pb"},
  };
  for (const auto& [format, converter] : kConverters) {
    flags.AddRemedy(InputIsIn(*FindReader(format)),
                    absl::StrCat("convert it with ", converter, " or profconv"));
  }
  flags.AddRemedy(InputIsIn(*FindReader("pprof")),
                  "it needs no converting: give it to pbsymbolize, pbtop or pprof");
  for (const Reader& reader : Readers())
    flags.AddRemedy(InputIsIn(reader), "convert it with profconv");
  flags.AddRemedy(kAmbiguousFormat, "say which with --from");
  flags.AddRemedy(kUnknownFormat, "profconv --formats lists what is read");
  flags.AddRemedy(kNotThisFormat, "is it the right file?");
  flags.AddRemedy(kInputIsProgram, "give the profile as the input, and this file as --binary");
  flags.AddRemedy(kProgramNotNamed,
                  "for the missing names, give that as --binary, or its server as --remote");
}

}  // namespace

void AddFormatFlags(Flags& flags, const std::vector<std::string>& formats, LoadOptions& options) {
  std::vector<std::pair<std::string, std::string>> choices;
  std::vector<std::string> names;
  for (const Reader& reader : Readers()) {
    if (!formats.empty() && !absl::c_linear_search(formats, reader.name)) continue;
    names.emplace_back(reader.name);
    choices.emplace_back(reader.name, reader.name);
  }
  if (!formats.empty()) options.accepted_formats = names;
  std::vector<const Group*> groups;
  for (const Group& group : kGroups) {
    if (absl::c_any_of(names, [&](const std::string& name) { return Covers(group, name); })) {
      groups.push_back(&group);
    }
  }
  flags.Section("Input");
  flags.AddChoice("--from=FORMAT", absl::StrJoin(names, ", ") + " (default: as the input looks)",
                  &options.format, std::move(choices));
  AddLabelsFlag(flags, groups, options);
  flags.Add("--keep-arguments", "keep the profiled program's arguments, which can hold secrets",
            &options.keep_arguments);
  for (const Group* group : groups) {
    flags.Section(group->heading);
    if (group->add_flags != nullptr) group->add_flags(flags, options);
  }
  AddRemedies(flags);
}

std::string FlagNotFor(const Flags& flags, const Reader& reader) {
  for (const Group& group : kGroups) {
    std::string flag = flags.FirstGiven(group.heading);
    if (!flag.empty() && !Covers(group, reader.name)) return flag;
  }
  return "";
}

}  // namespace profconv::cli
