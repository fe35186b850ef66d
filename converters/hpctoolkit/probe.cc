#include "converters/hpctoolkit/probe.h"

#include "converters/hpctoolkit/content.h"
#include "converters/hpctoolkit/folder.h"

namespace profconv {

Confidence ProbeHpctoolkit(const Preview& input) {
  using hpctoolkit::Folder;
  const hpctoolkit::Content content =
      input.folder.empty() ? hpctoolkit::ContentOfFile(input.head)
                           : ContentOfFolder(Folder::OnDisk(input.folder).value_or(Folder()));
  return content == hpctoolkit::Content::kOther ? Confidence::kNo : Confidence::kCertain;
}

}  // namespace profconv
