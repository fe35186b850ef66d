#ifndef PROFCONV_SYMBOLIZE_LOCATE_OBJECTS_HEADERS_H_
#define PROFCONV_SYMBOLIZE_LOCATE_OBJECTS_HEADERS_H_

// The readers of ForeignFile's formats. Each takes a whole file that has the format's magic number.

#include <optional>
#include <vector>

#include "absl/strings/string_view.h"
#include "symbolize/locate/objects/foreign_file.h"

namespace profconv {

bool IsMachO(absl::string_view start);
std::vector<ForeignFile::Image> ReadMachOImages(absl::string_view bytes);

inline constexpr absl::string_view kPeMagic = "MZ";
std::optional<ForeignFile::Image> ReadPeImage(absl::string_view bytes);

inline constexpr absl::string_view kPdbMagic = "Microsoft C/C++ MSF 7.00";
std::optional<ForeignFile::Image> ReadPdbImage(absl::string_view bytes);

}  // namespace profconv

#endif  // PROFCONV_SYMBOLIZE_LOCATE_OBJECTS_HEADERS_H_
