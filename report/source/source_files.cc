#include "report/source/source_files.h"

#include <sys/stat.h>

#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <system_error>

#include "absl/algorithm/container.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "base/io/file.h"
#include "base/status.h"
#include "base/text.h"
#include "report/source/build_facts.h"

namespace profconv {
namespace {

namespace fs = std::filesystem;

constexpr size_t kMostEndings = 16;  // Of one path, under a map that matches every path.

// Where a file may be now, the likeliest first.
std::vector<std::string> Candidates(absl::string_view recorded, const SourceOptions& options) {
  const std::string slashed = absl::StrReplaceAll(recorded, {{"\\", "/"}});
  std::vector<std::string> paths;
  for (const auto& [from, to] : options.maps) {
    absl::string_view rest = slashed;
    if (from.empty()) {
      for (size_t count = 0; count < kMostEndings; ++count) {
        paths.push_back(absl::StrCat(to, "/", absl::StripPrefix(rest, "/")));
        const size_t slash = rest.find('/', 1);
        if (slash == absl::string_view::npos) break;
        rest.remove_prefix(slash);
      }
      continue;
    }
    const std::string folder = absl::StrReplaceAll(from, {{"\\", "/"}});
    if (absl::ConsumePrefix(&rest, absl::StripSuffix(folder, "/")) &&
        (rest.empty() || rest.front() == '/')) {
      paths.push_back(absl::StrCat(to.empty() ? "." : to, rest));
    }
  }
  paths.emplace_back(recorded);
  return paths;
}

// Links are followed first, so none leads outside.
bool IsPermitted(const std::string& path, const SourceOptions& options) {
  std::error_code fault;
  const fs::path real = fs::canonical(path, fault);
  const auto holds = [&](const std::string& folder) {
    const fs::path below = real.lexically_relative(fs::canonical(folder, fault));
    const auto is_hidden = [](const fs::path& part) { return part.native().front() == '.'; };
    return !fault && !below.empty() && absl::c_none_of(below, is_hidden);
  };
  return !fault && (holds(".") || absl::c_any_of(options.maps, [&](const auto& map) {
                      return holds(map.second);
                    }));
}

std::vector<std::string> LinesOf(absl::string_view content) {
  content = absl::StripSuffix(absl::StripPrefix(content, kByteOrderMark), "\n");
  std::vector<std::string> lines;
  for (const absl::string_view line : absl::StrSplit(content, '\n')) {
    lines.push_back(ToValidUtf8(absl::StripSuffix(line, "\r")));
  }
  return lines;
}

absl::Status Refusal(const Reason& reason, absl::string_view path, absl::string_view problem) {
  return Because(reason, BadInput(path, problem));
}

}  // namespace

class SourceFiles::State {
 public:
  State(const Profile& profile, BinaryStore* binaries, SourceOptions options)
      : facts_(profile, binaries), options_(std::move(options)) {}

  absl::StatusOr<const SourceFile*> Find(absl::string_view recorded, MappingId mapping) {
    const auto [entry, is_new] = found_.try_emplace({std::string(recorded), mapping});
    if (is_new) entry->second = Search(recorded, mapping);
    if (!entry->second.ok()) return entry->second.status();
    return &*entry->second;
  }

 private:
  absl::StatusOr<SourceFile> Search(absl::string_view recorded, MappingId mapping) {
    const std::vector<std::string> paths = Candidates(recorded, options_);
    absl::Status first_refusal;
    for (const std::string& path : paths) {
      struct stat file = {};
      if (stat(path.c_str(), &file) != 0 || !S_ISREG(file.st_mode)) continue;
      absl::StatusOr<SourceFile> source = Read(path, file, recorded, mapping);
      if (source.ok()) return source;
      first_refusal.Update(source.status());
    }
    RETURN_IF_ERROR(first_refusal);
    return Because(kSourceMissing,
                   absl::NotFoundError("no source at " + absl::StrJoin(paths, " or ")));
  }

  absl::StatusOr<SourceFile> Read(const std::string& path, const struct stat& file,
                                  absl::string_view recorded, MappingId mapping) {
    if (options_.is_confined && !IsPermitted(path, options_)) {
      return Refusal(kSourceMissing, path, "is hidden, or outside of the working folder");
    }
    if (static_cast<uint64_t>(file.st_size) > kMaxBytes) {
      return BadInput(path, "is larger than the limit of ", kMaxBytes >> 20, " MiB for source");
    }
    // The size that was checked bounds a mapping. Reading a file of /proc could go on, or block.
    ASSIGN_OR_RETURN(const std::unique_ptr<MappedFile> mapped, MappedFile::Open(path));
    const absl::string_view content = mapped->bytes();
    if (absl::StrContains(content, '\0')) return Refusal(kSourceDiffers, path, "is not text");
    SourceFile source = {path, LinesOf(content)};
    if (const std::optional<bool> is_same = facts_.HasChecksum(content, recorded, mapping)) {
      if (*is_same) return source;
      return Refusal(kSourceDiffers, path, "is not the file that was compiled: its MD5 differs");
    }
    if (options_.assumes_unchanged) return source;
    if (facts_.IsLaterThanBuild(file.st_mtim, mapping)) {
      return Refusal(kSourceInDoubt, path, "was changed after the program was built or run");
    }
    if (facts_.LastLine(recorded) > static_cast<int64_t>(source.lines.size())) {
      return Refusal(kSourceInDoubt, path, "has fewer lines than what was profiled");
    }
    return source;
  }

  BuildFacts facts_;
  SourceOptions options_;
  std::map<std::pair<std::string, MappingId>, absl::StatusOr<SourceFile>> found_;
};

SourceFiles::SourceFiles(const Profile& profile, BinaryStore* binaries, SourceOptions options)
    : state_(std::make_unique<State>(profile, binaries, std::move(options))) {}

SourceFiles::~SourceFiles() = default;

absl::StatusOr<const SourceFile*> SourceFiles::Find(absl::string_view recorded_path,
                                                    MappingId mapping) {
  return state_->Find(recorded_path, mapping);
}

}  // namespace profconv
