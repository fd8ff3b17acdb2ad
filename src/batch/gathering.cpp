#include "batch/gathering.h"

#include "base/waiting.h"
#include "batch/records.h"
#include "output/camera_export.h"
#include "output/encoding.h"
#include "output/labels.h"
#include "output/sheet.h"

namespace limn {

std::vector<Path> gathered_files(const Output& output, const Path& path) {
  if (output.format != Format::Folder) return {path};
  std::vector<Path> files;
  for (const auto& [name, heading] : colmap_headings()) files.push_back(path / name);
  return files;
}

Gathering::Gathering(const Job& job, const Piece& first)
    : first_(first),
      output_(first.argument),
      sheet_columns_(job.delivery.sheet_columns),
      resuming_(job.schedule.resume) {
  first_.bytes = Bytes();
  if (!first.is_video) return;
  file_ = std::make_unique<AtomicFile>(first.path);
  within(path(), [&] {
    video_ = std::make_unique<Video>(*file_, VideoSettings{output_.format, first.size, first.fps, first.quality});
  });
}

void Gathering::add(size_t job, Piece piece) {
  if (output_.to_stdout) return write_file("-", piece.bytes);
  shows_nothing_ &= piece.shows_nothing;
  if (!video_) {
    kept_[job].emplace_back(std::move(piece.text), std::move(piece.bytes));
    return;
  }
  if (piece.size != first_.size) bad_input("{}: a video's frames must have one size; put {{size}} in its name", path());
  within(path(), [&] { video_->add(piece.bytes); });
}

uint64_t Gathering::recipe() const {
  if (kept_.size() > 1) return 0;  // it is of no one job
  return shows_nothing_ ? blank_recipe(first_.recipe) : first_.recipe;
}

void Gathering::write(const Path& path, ByteView bytes) const {
  AtomicFile file(path);
  file.write(bytes);
  commit_with_record(file, recipe(), resuming_);
}

void Gathering::write_kept() const {
  std::vector<std::string> texts;
  std::vector<SheetCell> cells;
  for (const auto& [job, pieces] : kept_) {
    for (const auto& [text, bytes] : pieces) {
      output_.pass == Pass::Sheet ? cells.push_back({bytes, text}) : texts.push_back(text);
    }
  }
  if (output_.pass == Pass::Sheet) {
    OutputSettings settings;
    settings.lossy_quality = first_.quality;
    settings.compression = first_.compression;
    write(path(),
          within(path(), [&] { return encode_picture(make_sheet(cells, sheet_columns_), output_.format, settings); }));
  } else if (output_.format == Format::Folder) {
    for (const auto& [name, text] : colmap_files(texts)) write(Path(path()) / name, as_bytes(text));
  } else {
    write(path(), as_bytes(output_.pass == Pass::Coco ? coco_json(texts) : nerfstudio_json(texts)));
  }
}

bool Gathering::finish() {
  if (video_) {
    within(path(), [&] { video_->finish(); });
    commit_with_record(*file_, recipe(), resuming_);
  } else if (!kept_.empty()) {
    run_in_child([&] { write_kept(); });  // a large one takes long, and must not keep a signal or a limit waiting
  }
  return video_ || !kept_.empty();
}

}  // namespace limn
