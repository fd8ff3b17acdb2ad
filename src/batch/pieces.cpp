#include "batch/pieces.h"

#include "batch/wire.h"
#include "image/encode.h"
#include "image/png_reader.h"
#include "image/png_writer.h"
#include "output/camera_export.h"
#include "output/encoding.h"
#include "output/labels.h"
#include "output/previews.h"
#include "output/video.h"

namespace limn {
namespace {

/// The output that writes a file of this pass for each picture, a PNG if there is one of those.
const Output* output_of(const Plan& plan, Pass pass) {
  const Output* found = nullptr;
  for (const Output& output : plan.outputs()) {
    if (output.pass != pass || output.is_preview || output.gathers()) continue;
    const bool is_better =
        found == nullptr || (pass == Pass::Depth && found->format != Format::Png && output.format == Format::Png);
    if (is_better) found = &output;
  }
  return found;
}

/// Where the job writes this picture's `pass`, seen from `folder`; or empty if it does not.
std::string path_of_pass(const Plan& plan, Pass pass, const Plan::Entry& entry, const Path& folder) {
  const Output* output = output_of(plan, pass);
  if (output == nullptr) return "";
  const Path file = output->pattern.expand(entry.parts);
  const auto whole = [](const Path& path) {
    return std::filesystem::absolute(path.empty() ? "." : path).lexically_normal();
  };
  const Path plain = whole(file).lexically_relative(whole(folder));
  // ".." leads elsewhere from a folder that is a link.
  return identity_of(folder / plain) == identity_of(file) ? plain
                                                          : identity_of(file).lexically_relative(identity_of(folder));
}

/// COLMAP names images from the folder that holds all of those that `cameras` gathers into one model.
Path image_folder(const Plan& plan, const Output& cameras, const Plan::Entry& entry) {
  const Output* color = output_of(plan, Pass::Color);
  return color == nullptr ? Path() : Path(color->pattern.start(entry.parts, cameras.pattern)).parent_path();
}

}  // namespace

Piece make_piece(const Plan& plan, size_t index, const Plan::Entry& entry, const Picture& picture, const Shot& shot) {
  const Output& output = plan.outputs()[index];
  const OutputSettings& settings = shot.scene->output;
  const Path path = output.pattern.expand(entry.parts);
  Piece piece{.output = index,
              .argument = plan.job().delivery.outputs[index],
              .path = path,
              .is_video = output.is_video,
              .recipe = plan.recipe(output, nullptr),
              .text = "",
              .fps = shot.scene->timing.fps,
              .quality = settings.lossy_quality,
              .compression = settings.compression,
              .shows_nothing = picture.shows_nothing,
              .bytes = {}};
  if (output.is_video) {
    const ByteImage frame =
        video_frame(output.is_preview ? preview(output.pass, picture, shot.view) : picture.bytes, output.format);
    piece.size = frame.size;
    piece.bytes.assign(bytes_of(frame).begin(), bytes_of(frame).end());
  } else if (output.to_stdout) {
    piece.bytes = encode_output(output, picture, shot);
  } else if (output.pass == Pass::Sheet) {
    piece.bytes = encode_png(picture.bytes);
    if (plan.job().delivery.sheet_labels) piece.text = plan.describe(entry);
  } else if (output.pass == Pass::Coco) {
    const std::string file = path_of_pass(plan, Pass::Color, entry, path.parent_path());
    piece.text = coco_entry(picture.id, shot, file.empty() ? plan.describe(entry) : file);
  } else {
    const Path folder = output.format == Format::Folder ? image_folder(plan, output, entry) : path.parent_path();
    piece.text = camera_entry(shot.view, path_of_pass(plan, Pass::Color, entry, folder),
                              path_of_pass(plan, Pass::Depth, entry, folder));
  }
  return piece;
}

Path parts_folder(const Path& gathered) {
  return (gathered.has_filename() ? gathered : gathered.parent_path()).string() + ".parts";
}

Path part_path(const Plan& plan, size_t index, const Plan::Entry& entry) {
  return parts_folder(plan.outputs()[index].pattern.expand(entry.parts)) /
         fmt::format("{}-{}.part", plan.job().index, entry.number);
}

void remove_parts(const Path& gathered) {
  std::error_code ignored;
  for (const auto& entry : std::filesystem::directory_iterator(parts_folder(gathered), ignored)) {
    if (entry.path().extension() == ".part") std::filesystem::remove(entry.path(), ignored);
  }
  std::filesystem::remove(parts_folder(gathered), ignored);
}

void save_part(Piece piece, const Path& path, uint64_t recipe) {
  if (piece.is_video) {
    const size_t row = size_t(piece.size.x) * 4;
    piece.bytes = encode_png({piece.size, 4, 8, true}, 1,
                             [&](int y, uint8_t* out) { std::copy_n(&piece.bytes[y * row], row, out); });
  }
  write_file(path, pack_piece(piece, recipe));
}

std::optional<Piece> read_part(const Path& path, uint64_t recipe) {
  std::error_code ignored;
  return std::filesystem::is_regular_file(path, ignored) ? unpack_piece(read_file(path), recipe) : std::nullopt;
}

Piece restored(Piece part) {
  if (!part.is_video) return part;
  const ByteImage frame = decode_png(part.bytes);
  part.bytes.assign(bytes_of(frame).begin(), bytes_of(frame).end());
  return part;
}

}  // namespace limn
