#include "batch/gathering.h"

#include "batch/pieces.h"
#include "batch/records.h"
#include "output/camera_export.h"
#include "output/encoding.h"
#include "output/labels.h"
#include "output/sheet.h"

namespace limn {

Path recorded_file(const Output& output, const Path& path) {
  return output.format == Format::Folder ? path / "images.txt" : path;
}

Gathering::Gathering(const Job& job, const Piece& first)
    : first_(first),
      output_(first.argument),
      sheet_columns_(job.sheet_columns),
      resuming_(job.resume),
      joining_(job.join) {
  first_.bytes = Bytes();
  if (!first.is_video) return;
  file_ = std::make_unique<AtomicFile>(first.path);
  within(path(), [&] {
    video_ = std::make_unique<Video>(*file_, VideoSettings{output_.format, first.size, first.fps, first.quality});
  });
}

void Gathering::add(size_t job, Piece piece) {
  if (output_.to_stdout) return write_file("-", piece.bytes);
  if (!video_) {
    kept_[job].emplace_back(std::move(piece.text), std::move(piece.bytes));
    return;
  }
  if (piece.size != first_.size) bad_input("{}: a video's frames must have one size; put {{size}} in its name", path());
  within(path(), [&] { video_->add(piece.bytes); });
}

void Gathering::write(const Path& path, ByteView bytes) const {
  AtomicFile file(path);
  file.write(bytes);
  commit_with_record(file, kept_.size() == 1 ? first_.recipe : 0, resuming_);
}

bool Gathering::finish() {
  if (!video_ && kept_.empty()) return false;
  std::vector<std::string> texts;
  std::vector<SheetCell> cells;
  for (auto& [job, pieces] : kept_) {
    for (auto& [text, bytes] : pieces) {
      if (output_.pass == Pass::Sheet) cells.push_back({std::move(bytes), text});
      texts.push_back(std::move(text));
    }
  }
  if (video_) {
    within(path(), [&] { video_->finish(); });
    commit_with_record(*file_, first_.recipe, resuming_);
  } else if (output_.pass == Pass::Sheet) {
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
  std::error_code ignored;
  for (const auto& entry : joining_ ? std::filesystem::directory_iterator(parts_folder(path()), ignored)
                                    : std::filesystem::directory_iterator()) {
    if (entry.path().extension() == ".part") std::filesystem::remove(entry.path(), ignored);
  }
  if (joining_) std::filesystem::remove(parts_folder(path()), ignored);
  return true;
}

}  // namespace limn
