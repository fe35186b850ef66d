#ifndef PROFCONV_BASE_IO_ARCHIVE_H_
#define PROFCONV_BASE_IO_ARCHIVE_H_

#include <cstddef>
#include <memory>
#include <optional>
#include <string>

#include "absl/status/statusor.h"
#include "base/io/byte_source.h"

namespace profconv {

// Reads an archive from start to end through libarchive, which is loaded at the first use: with its
// XML and ICU libraries it takes longer to load than a small profile takes to convert.
//
// Errors name the archive. Data that is cut short or damaged is kDataLoss.
class Archive : public ByteSource {
 public:
  enum class Kind {
    kMembers,            // A zip or tar.
    kCompressedMembers,  // The same, or a tar in gzip, zstd, xz, bzip2 or LZ4.
    kStream,             // Any bytes in xz, bzip2 or LZ4, as one member.
  };

  struct Member {
    std::string path;  // As stored, so it may be absolute or hold "..".
    bool is_file = false;
    std::string link;  // What a symbolic or hard link points to.
    bool is_hard_link = false;
  };

  Archive(std::unique_ptr<ByteSource> source, std::string name, Kind kind);
  ~Archive() override;

  // Of kCompressedMembers.
  static absl::StatusOr<std::unique_ptr<Archive>> Open(const std::string& path);

  // Steps to the next member. Gives nothing at the end.
  absl::StatusOr<std::optional<Member>> Next();

  // Reads the present member.
  absl::StatusOr<size_t> ReadSome(char* buffer, size_t size) override;

 private:
  class State;
  std::unique_ptr<State> state_;
};

}  // namespace profconv

#endif  // PROFCONV_BASE_IO_ARCHIVE_H_
