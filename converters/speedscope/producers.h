#ifndef PROFCONV_CONVERTERS_SPEEDSCOPE_PRODUCERS_H_
#define PROFCONV_CONVERTERS_SPEEDSCOPE_PRODUCERS_H_

// What the format has no field for, and its producers put into names.

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "absl/strings/string_view.h"
#include "converters/speedscope/document.h"
#include "profile/timeline.h"

namespace profconv::speedscope {

// What the name of one of the file's profiles says. Nothing if it is in no known form.
//
//   py-spy, and our own   Process 12 Thread 13 "MainThread"
//   dotnet-trace          Thread (13)
//   Austin                Wall time profile for 12:13
std::optional<Thread> ThreadOfName(absl::string_view name);

// The sample type of each track. Austin measures different things in one unit.
std::vector<absl::string_view> SampleTypesOf(const std::vector<Track>& tracks);

// What a frame's name stands for.
struct Meaning {
  bool is_code = true;
  std::string function;
  absl::string_view system_name;
  absl::string_view module;
  std::optional<int64_t> pid;  // Of .NET's false root.
  absl::string_view code;      // Of .NET's false leaves: "managed" or "unmanaged".
};

// Whether dotnet-trace or PerfView wrote these frames.
bool IsDotnet(const std::vector<Frame>& frames);

// The views point into `name`.
Meaning MeaningOf(absl::string_view name, bool is_dotnet, bool keep_arguments);

}  // namespace profconv::speedscope

#endif  // PROFCONV_CONVERTERS_SPEEDSCOPE_PRODUCERS_H_
