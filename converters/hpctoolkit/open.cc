#include "converters/hpctoolkit/open.h"

#include <utility>

#include "absl/strings/match.h"
#include "base/status.h"
#include "converters/hpctoolkit/content.h"
#include "converters/hpctoolkit/v4/meta_db.h"
#include "converters/hpctoolkit/v4/profile_db.h"
#include "converters/hpctoolkit/xml/experiment.h"
#include "converters/hpctoolkit/xml/xml_database.h"
#include "converters/reader.h"

namespace profconv::hpctoolkit {
namespace {

// For content that is HPCToolkit's, but no whole database.
absl::Status NoDatabaseError(Content content, absl::string_view name) {
  if (content == Content::kRawMeasurements) {
    return BadInput(name,
                    "holds hpcrun's raw measurements, not a database; run hpcstruct and then ",
                    "hpcprof on the measurements directory, and give the directory that it makes");
  }
  if (content == Content::kTrace) {
    return BadInput(name, "holds only a trace, which has no costs; give the whole directory that ",
                    "hpcprof makes from the measurements");
  }
  return BadInput(name, "is only a part of an HPCToolkit database; give the whole directory that ",
                  "hpcprof made, with its meta.db or experiment.xml");
}

absl::StatusOr<std::unique_ptr<Database>> OpenVersion4(Input& meta_db, const Folder& folder) {
  ASSIGN_OR_RETURN(const absl::string_view bytes, meta_db.ReadWhole());
  ASSIGN_OR_RETURN(MetaDb meta, ParseMetaDb(bytes, meta_db.name()));
  meta_db.Evict(bytes);
  if (folder.members().empty()) return NoDatabaseError(Content::kPart, meta_db.name());
  ASSIGN_OR_RETURN(Input profile_db, folder.Open("profile.db"));
  return OpenProfileDb(std::move(meta), std::move(profile_db));
}

}  // namespace

absl::StatusOr<Input> OpenMainFile(const Folder& folder, absl::string_view name) {
  const Content content = ContentOfFolder(folder);
  if (content == Content::kVersion4) return folder.Open("meta.db");
  if (content == Content::kXml) return folder.Open("experiment.xml");
  if (content != Content::kOther) return NoDatabaseError(content, name);
  return Because(
      kNotThisFormat,
      absl::NotFoundError(absl::StrCat(
          name, ": has no meta.db or experiment.xml; give the directory that hpcprof made")));
}

absl::StatusOr<std::unique_ptr<Database>> OpenDatabase(Input& main_file, const Folder& folder,
                                                       Diagnostics& diagnostics) {
  ASSIGN_OR_RETURN(const absl::string_view start, main_file.Peek(kTellingSize));
  const Content content =
      absl::EndsWith(main_file.name(), ".mdb") ? Content::kPart : ContentOfFile(start);
  if (content == Content::kVersion4) return OpenVersion4(main_file, folder);
  if (content == Content::kOther) return NotThisFormat(main_file, "an HPCToolkit database");
  if (content != Content::kXml) return NoDatabaseError(content, main_file.name());
  ASSIGN_OR_RETURN(Experiment experiment, ParseExperiment(main_file, diagnostics));
  return MakeXmlDatabase(std::move(experiment), folder);
}

}  // namespace profconv::hpctoolkit
