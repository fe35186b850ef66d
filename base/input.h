#ifndef PROFCONV_BASE_INPUT_H_
#define PROFCONV_BASE_INPUT_H_

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"

namespace profconv {

// The bytes of a file, pipe or string, read once from the start. Packing is undone on the way:
// gzip, zstd, xz, bzip2, LZ4, and a zip or tar of one file. So are the ways of saving text: a byte
// order mark, UTF-16 that has one, and a lone CR for each line's end.
//
// Errors name the input. Packed data that is cut short or damaged gives what precedes the fault,
// and then an error with the code kDataLoss.
class Input {
 public:
  // Reading fails past kAlwaysUnpacked bytes and kMaxExpansion more for each packed one, which is
  // more than one layer of gzip can give. Most real profiles stay under 100.
  static constexpr uint64_t kAlwaysUnpacked = uint64_t{32} << 20;
  static constexpr uint64_t kMaxExpansion = 1100;

  // "-" is standard input. A directory opens too, for the formats that are one; reading it fails.
  static absl::StatusOr<Input> Open(const std::string& path);

  // Reads from the descriptor's position, and leaves it open. `name` is for messages.
  static Input FromDescriptor(int fd, std::string name);

  static Input FromBytes(std::string bytes, std::string name);

  Input(Input&&) noexcept;
  Input& operator=(Input&&) noexcept;
  ~Input();

  const std::string& name() const;

  // Empty unless the input was opened by a path.
  const std::string& path() const;

  bool is_directory() const;
  bool is_pipe() const;

  // Replaces kMaxExpansion, for a reader whose memory does not grow with what repeats.
  void set_max_expansion(uint64_t factor);

  // When a regular file or directory was last written, in nanoseconds since 1970; else 0.
  int64_t modified_nanos() const;

  // The coming bytes, without consuming them: at least `size` unless the input ends first, and
  // often more. A fault is reported only once no byte is left before it. The view lives until the
  // next Peek, Read or ReadWhole.
  absl::StatusOr<absl::string_view> Peek(size_t size);

  // Steps over bytes that Peek has given.
  void Consume(size_t size);

  // Consumes `size` bytes into `buffer`, or fewer if the input ends first. Gives their number.
  absl::StatusOr<size_t> Read(char* buffer, size_t size);

  // How many bytes are consumed.
  uint64_t position() const;

  // How many bytes were read from the file or pipe, before any unpacking.
  uint64_t stored_position() const;

  // The number of bytes in all, if it is known before reading them; else 0.
  uint64_t size_hint() const;

  // Consumes the rest and gives it in one piece, which lives as long as this input. A plain file is
  // mapped; anything else is first copied to a temporary file without a name, in $TMPDIR.
  //
  // If `fault` is given, damaged packing is no error: it is put there and the whole ends early.
  absl::StatusOr<absl::string_view> ReadWhole(absl::Status* fault = nullptr);

  // Fails if the file has become shorter. What ReadWhole gave may then have read as zeros.
  absl::Status CheckNotShrunk() const;

  // Says that a part of what ReadWhole gave will not be needed soon, so that it stops counting as
  // the process's memory. It stays readable. Any thread may call this.
  void Evict(absl::string_view part) const;

 private:
  class Reader;
  explicit Input(std::unique_ptr<Reader> reader);

  std::unique_ptr<Reader> reader_;
};

}  // namespace profconv

#endif  // PROFCONV_BASE_INPUT_H_
