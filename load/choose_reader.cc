#include <algorithm>
#include <string>
#include <vector>

#include "absl/algorithm/container.h"
#include "absl/strings/str_join.h"
#include "base/status.h"
#include "load/looks.h"
#include "load/readers.h"

namespace profconv {
namespace {

// The last holds the longest line that a text may have.
constexpr size_t kPreviewSizes[] = {size_t{8} << 10, size_t{512} << 10, size_t{17} << 20};

// The readers that are the most confident, of some.
struct Best {
  Confidence confidence = Confidence::kNo;
  std::vector<const Reader*> readers;

  void Consider(const Reader& reader, Confidence own) {
    if (own > confidence) readers.clear();
    if (own >= confidence && own != Confidence::kNo) readers.push_back(&reader);
    confidence = std::max(confidence, own);
  }
};

std::string Either(const std::vector<const Reader*>& readers) {
  return absl::StrJoin(readers, " or ", [](std::string* out, const Reader* reader) {
    absl::StrAppend(out, reader->what);
  });
}

// The readers that the options allow. Empty if they allow all.
absl::StatusOr<std::vector<const Reader*>> Wanted(const LoadOptions& options) {
  std::vector<const Reader*> readers;
  for (const std::string& name :
       options.format.empty() ? options.accepted_formats : std::vector{options.format}) {
    readers.push_back(FindReader(name));
    if (readers.back() == nullptr) return BadInput(name, "there is no such format");
  }
  return readers;
}

// An archive of several files, or damaged packing, says more than the looks of what came first.
absl::Status FaultAfter(Input& input, const Preview& preview) {
  if (!preview.is_whole || !preview.folder.empty()) return absl::OkStatus();
  input.Consume(preview.head.size());
  return input.Peek(1).status();
}

absl::Status Refusal(Input& input, const Preview& preview,
                     const std::vector<const Reader*>& wanted) {
  const Looks looks = LooksOf(preview);
  RETURN_IF_ERROR(FaultAfter(input, preview));
  const std::string expected = wanted.empty() ? "a profile in a known format" : Either(wanted);
  return Because(looks.is_program ? kInputIsProgram : kUnknownFormat,
                 BadInput(input.name(), "is ", looks.description, ", not ", expected));
}

}  // namespace

absl::StatusOr<const Reader*> ChooseReader(Input& input, const LoadOptions& options) {
  ASSIGN_OR_RETURN(const std::vector<const Reader*> wanted, Wanted(options));
  Preview preview;
  Best own;
  Best other;
  for (const size_t size : kPreviewSizes) {
    ASSIGN_OR_RETURN(preview, PreviewOf(input, size));
    own = other = {};
    for (const Reader& reader : Readers()) {
      const bool is_wanted = wanted.empty() || absl::c_linear_search(wanted, &reader);
      (is_wanted ? own : other).Consider(reader, reader.probe(preview));
    }
    if (preview.is_whole || std::max(own.confidence, other.confidence) >= Confidence::kLikely)
      break;
  }
  // Whoever names the format knows better than a probe that is not certain.
  const bool is_told = !options.format.empty() && own.confidence != Confidence::kNo;
  if (other.confidence > own.confidence &&
      other.confidence >= (is_told ? Confidence::kCertain : Confidence::kLikely)) {
    const Reader& found = *other.readers.front();
    return Because(InputIsIn(found),
                   BadInput(input.name(), "is ", found.what, ", not ", Either(wanted)));
  }
  if (own.readers.size() == 1) return own.readers.front();
  if (own.readers.size() > 1) {
    return Because(kAmbiguousFormat, BadInput(input.name(), "may be ", Either(own.readers)));
  }
  // The one reader that is wanted says best what it misses.
  if (wanted.size() == 1 && !LooksOf(preview).is_program) return wanted.front();
  return Refusal(input, preview, wanted);
}

}  // namespace profconv
