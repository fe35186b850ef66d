#ifndef PROFCONV_EXPORT_WRITER_H_
#define PROFCONV_EXPORT_WRITER_H_

// What every output's folder has in common. It offers one function, which export/writers.cc lists:
//
//   absl::Status WriteName(const Profile&, Sink&, Diagnostics&, const ExportOptions&);
//
// It gives its warnings, and any error about the profile, before it writes the first byte.

#include <string>

namespace profconv {

struct ExportOptions {
  std::string sample_type;  // For a format that holds one. If empty, the profile's default.
  std::string title;        // If empty, the main program's name.
  int threads = 0;          // 0 is one for each core. The bytes do not depend on it.
};

}  // namespace profconv

#endif  // PROFCONV_EXPORT_WRITER_H_
