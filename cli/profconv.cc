#include <string>
#include <utility>
#include <vector>

#include "absl/strings/match.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "base/status.h"
#include "cli/common/filter.h"
#include "cli/flags/loader.h"
#include "export/writers.h"
#include "profile/sample_types.h"
#include "report/info/info.h"

namespace profconv {
namespace {

std::string ListFormats() {
  std::string text = "--from\n";
  for (const Reader& reader : Readers()) {
    absl::StrAppendFormat(&text, "  %-12s %s\n", reader.name, reader.what);
  }
  text += "--to\n";
  for (const Writer& writer : Writers()) {
    const std::string chosen_by =
        writer.file_names.empty() ? "the default" : absl::StrCat("-o ", writer.file_names);
    absl::StrAppendFormat(&text, "  %-12s %s (%s)\n", writer.name, writer.what, chosen_by);
  }
  return text;
}

void AddToFlag(cli::Flags& flags, const Writer** chosen) {
  std::vector<std::pair<std::string, const Writer*>> choices;
  std::vector<absl::string_view> names;
  for (const Writer& writer : Writers()) {
    choices.emplace_back(writer.name, &writer);
    names.push_back(writer.name);
  }
  flags.AddChoice("--to=FORMAT",
                  absl::StrJoin(names, ", ") + " (default: by the name of -o, else pprof)", chosen,
                  std::move(choices));
}

}  // namespace
}  // namespace profconv

int main(int argc, char** argv) {
  using namespace profconv;
  cli::Filter filter({
      "profconv",
      "[INPUT]",
      "Reads any profile, names its frames, and writes it for any viewer.",
      "profconv perf.data -o flame.html\n"
      "profconv --focus=Parse recording.jfr -o out.pb.gz\n"
      "profconv --to=folded app.cpuprofile\n"
      "profconv --info heap.pb.gz",
  });
  const Writer* writer = nullptr;
  ExportOptions options;
  bool lists_formats = false;
  bool describes = false;
  cli::Flags& flags = filter.flags();
  AddToFlag(flags, &writer);
  flags.Add("--sample-type=NAME", "the values to write, or to open with if the format holds all",
            &options.sample_type);
  flags.Add("--title=TEXT", "the heading; by default, the main program's name", &options.title);
  flags.Add("--formats", "list what is read and written", &lists_formats);
  flags.Add("--info", "describe the input: its format, totals, labels and binaries", &describes);
  cli::Loader loader(filter);
  loader.options().naming = LoadOptions::Naming::kAll;
  Profile profile;  // Here, so that it is never freed.
  filter.Run(argc, argv, [&](Sink& output) -> absl::Status {
    if (lists_formats) return output.Write(ListFormats());
    if (describes) {
      ASSIGN_OR_RETURN(profile, loader.Load());
      return output.Write(
          absl::StrCat("format    ", loader.reader().name, "\n", DescribeProfile(profile)));
    }
    if (writer == nullptr) writer = &WriterForPath(filter.output_path());
    if (writer->Has(Writer::kIsBinary)) filter.RefuseTerminal();
    loader.options().timeline = writer->Has(Writer::kShowsTimes);
    ASSIGN_OR_RETURN(profile, loader.Load());
    if (!options.sample_type.empty()) {
      ASSIGN_OR_RETURN(const size_t type,
                       filter.AboutInput(ChooseSampleType(profile, options.sample_type)));
      profile.default_sample_type = profile.sample_types[type].type;
    }
    options.threads = filter.threads();
    return ExportProfile(profile, *writer, output, filter.diagnostics(), options,
                         /*gzip=*/absl::EndsWith(filter.output_path(), ".gz"));
  });
}
