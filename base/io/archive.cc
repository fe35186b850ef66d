#include "base/io/archive.h"

#include <archive.h>
#include <archive_entry.h>

#include <cerrno>
#include <utility>

#include "base/io/file.h"
#include "base/io/shared_library.h"
#include "base/status.h"

namespace profconv {
namespace {

struct Functions {
  SharedLibrary library{"libarchive.so.13"};
  PROFCONV_SHARED_FUNCTION(library, archive_entry_filetype);
  PROFCONV_SHARED_FUNCTION(library, archive_entry_hardlink);
  PROFCONV_SHARED_FUNCTION(library, archive_entry_pathname);
  PROFCONV_SHARED_FUNCTION(library, archive_entry_symlink);
  PROFCONV_SHARED_FUNCTION(library, archive_errno);
  PROFCONV_SHARED_FUNCTION(library, archive_error_string);
  PROFCONV_SHARED_FUNCTION(library, archive_read_data);
  PROFCONV_SHARED_FUNCTION(library, archive_read_free);
  PROFCONV_SHARED_FUNCTION(library, archive_read_new);
  PROFCONV_SHARED_FUNCTION(library, archive_read_next_header);
  PROFCONV_SHARED_FUNCTION(library, archive_read_open);
  PROFCONV_SHARED_FUNCTION(library, archive_read_support_filter_bzip2);
  PROFCONV_SHARED_FUNCTION(library, archive_read_support_filter_gzip);
  PROFCONV_SHARED_FUNCTION(library, archive_read_support_filter_lz4);
  PROFCONV_SHARED_FUNCTION(library, archive_read_support_filter_xz);
  PROFCONV_SHARED_FUNCTION(library, archive_read_support_filter_zstd);
  PROFCONV_SHARED_FUNCTION(library, archive_read_support_format_raw);
  PROFCONV_SHARED_FUNCTION(library, archive_read_support_format_tar);
  PROFCONV_SHARED_FUNCTION(library, archive_read_support_format_zip_streamable);
};

const Functions& Lib() {
  static const auto* const functions = new Functions();
  return *functions;
}

std::string OrEmpty(const char* text) { return text != nullptr ? text : ""; }

class FileSource : public ByteSource {
 public:
  FileSource(UniqueFd fd, std::string name) : fd_(std::move(fd)), name_(std::move(name)) {}

  absl::StatusOr<size_t> ReadSome(char* buffer, size_t size) override {
    return profconv::ReadSome(fd_.get(), name_, buffer, size);
  }

 private:
  UniqueFd fd_;
  std::string name_;
};

}  // namespace

class Archive::State {
 public:
  State(std::unique_ptr<ByteSource> source, std::string name, Kind kind)
      : source_(std::move(source)), name_(std::move(name)), kind_(kind) {}

  ~State() {
    if (reader_ != nullptr) Lib().archive_read_free(reader_);
  }

  absl::StatusOr<std::optional<Member>> Next() {
    if (reader_ == nullptr) RETURN_IF_ERROR(Start());
    archive_entry* entry = nullptr;
    const int result = Lib().archive_read_next_header(reader_, &entry);
    if (result == ARCHIVE_EOF) return std::nullopt;
    if (result < ARCHIVE_WARN) return Fault();
    Member member;
    member.path = OrEmpty(Lib().archive_entry_pathname(entry));
    member.is_hard_link = Lib().archive_entry_hardlink(entry) != nullptr;
    member.is_file = Lib().archive_entry_filetype(entry) == AE_IFREG && !member.is_hard_link;
    member.link = OrEmpty(member.is_hard_link ? Lib().archive_entry_hardlink(entry)
                                              : Lib().archive_entry_symlink(entry));
    return member;
  }

  absl::StatusOr<size_t> ReadSome(char* buffer, size_t size) {
    const la_ssize_t got = Lib().archive_read_data(reader_, buffer, size);
    if (got < 0) return Fault();
    return static_cast<size_t>(got);
  }

 private:
  absl::Status Start() {
    const Functions& lib = Lib();
    if (const absl::Status loaded = lib.library.status(); !loaded.ok()) {
      return Reworded(loaded, absl::StrCat(name_, ": cannot be unpacked: ", loaded.message()));
    }
    reader_ = lib.archive_read_new();
    if (reader_ == nullptr) return FileError(name_, ENOMEM);
    if (kind_ == Kind::kStream) {
      lib.archive_read_support_format_raw(reader_);
    } else {
      lib.archive_read_support_format_tar(reader_);
      lib.archive_read_support_format_zip_streamable(reader_);
    }
    if (kind_ != Kind::kMembers) {
      lib.archive_read_support_filter_bzip2(reader_);
      lib.archive_read_support_filter_lz4(reader_);
      lib.archive_read_support_filter_xz(reader_);
    }
    if (kind_ == Kind::kCompressedMembers) {
      lib.archive_read_support_filter_gzip(reader_);
      lib.archive_read_support_filter_zstd(reader_);
    }
    const int result = lib.archive_read_open(reader_, this, nullptr, Supply, nullptr);
    return result == ARCHIVE_OK ? absl::OkStatus() : Fault();
  }

  static la_ssize_t Supply(archive* /*reader*/, void* self, const void** bytes) {
    State& state = *static_cast<State*>(self);
    const absl::StatusOr<size_t> got = state.source_->ReadSome(state.buffer_, sizeof state.buffer_);
    state.source_fault_ = got.status();
    *bytes = state.buffer_;
    return got.ok() ? static_cast<la_ssize_t>(*got) : -1;
  }

  absl::Status Fault() const {
    RETURN_IF_ERROR(source_fault_);
    if (Lib().archive_errno(reader_) == ENOMEM) return FileError(name_, ENOMEM);
    const std::string why = OrEmpty(Lib().archive_error_string(reader_));
    return absl::DataLossError(absl::StrCat(name_, ": cannot be unpacked to its end (",
                                            why.empty() ? "cut short or damaged" : why, ")"));
  }

  std::unique_ptr<ByteSource> source_;
  std::string name_;
  Kind kind_;
  archive* reader_ = nullptr;
  absl::Status source_fault_;
  char buffer_[1 << 16];
};

Archive::Archive(std::unique_ptr<ByteSource> source, std::string name, Kind kind)
    : state_(std::make_unique<State>(std::move(source), std::move(name), kind)) {}
Archive::~Archive() = default;

absl::StatusOr<std::unique_ptr<Archive>> Archive::Open(const std::string& path) {
  ASSIGN_OR_RETURN(UniqueFd fd, OpenRegularFile(path));
  return std::make_unique<Archive>(std::make_unique<FileSource>(std::move(fd), path), path,
                                   Kind::kCompressedMembers);
}

absl::StatusOr<std::optional<Archive::Member>> Archive::Next() { return state_->Next(); }

absl::StatusOr<size_t> Archive::ReadSome(char* buffer, size_t size) {
  return state_->ReadSome(buffer, size);
}

}  // namespace profconv
