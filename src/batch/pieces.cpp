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

/// Where the job writes this picture's `pass`, seen from `folder`; or empty if it does not.
std::string path_of_pass(const Plan& plan, Pass pass, const Plan::Entry& entry, const Path& folder) {
  for (const Output& output : plan.outputs()) {
    if (output.pass != pass || output.is_preview || output.gathers()) continue;
    const auto whole = [](const Path& path) {
      return std::filesystem::absolute(path.empty() ? "." : path).lexically_normal();
    };
    return whole(output.pattern.expand(entry.parts)).lexically_relative(whole(folder));
  }
  return "";
}

/// COLMAP names images from the folder that holds them all.
Path image_folder(const Plan& plan) {
  const auto color = std::ranges::find_if(
      plan.outputs(), [](const Output& output) { return output.pass == Pass::Color && !output.gathers(); });
  if (color == plan.outputs().end()) return {};
  const std::string& text = color->pattern.text();
  return Path(text.substr(0, text.find_first_of("{#%"))).parent_path();
}

}  // namespace

Piece make_piece(const Plan& plan, size_t index, const Plan::Entry& entry, const Picture& picture, const Shot& shot) {
  const Output& output = plan.outputs()[index];
  const OutputSettings& settings = shot.scene->output;
  const Path path = output.pattern.expand(entry.parts);
  Piece piece{index,
              plan.job().outputs[index],
              path,
              output.is_video,
              plan.recipe(output, nullptr),
              "",
              ivec2(0),
              shot.scene->timing.fps,
              settings.lossy_quality,
              settings.compression,
              {}};
  if (output.is_video) {
    const ByteImage frame =
        video_frame(output.is_preview ? preview(output.pass, picture, shot.view) : picture.bytes, output.format);
    piece.size = frame.size;
    piece.bytes.assign(bytes_of(frame).begin(), bytes_of(frame).end());
  } else if (output.to_stdout) {
    piece.bytes = encode_output(output, picture, shot);
  } else if (output.pass == Pass::Sheet) {
    piece.bytes = encode_png(picture.bytes);
    if (plan.job().sheet_labels) piece.text = plan.describe(entry);
  } else if (output.pass == Pass::Coco) {
    const std::string file = path_of_pass(plan, Pass::Color, entry, path.parent_path());
    piece.text = coco_entry(picture.id, shot, file.empty() ? plan.describe(entry) : file);
  } else {
    const Path folder = output.format == Format::Folder ? image_folder(plan) : path.parent_path();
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

void save_part(Piece piece, const Path& path, uint64_t recipe) {
  if (piece.is_video) {
    const size_t row = size_t(piece.size.x) * 4;
    piece.bytes = encode_png({piece.size, 4, 8, true}, 1,
                             [&](int y, uint8_t* out) { std::copy_n(&piece.bytes[y * row], row, out); });
  }
  write_file(path, pack_piece(piece, recipe));
}

std::optional<Piece> load_part(const Path& path, uint64_t recipe) {
  std::error_code ignored;
  if (!std::filesystem::is_regular_file(path, ignored)) return std::nullopt;
  std::optional<Piece> piece = unpack_piece(read_file(path), recipe);
  if (piece && piece->is_video) {
    const ByteImage frame = decode_png(piece->bytes);
    piece->bytes.assign(bytes_of(frame).begin(), bytes_of(frame).end());
  }
  return piece;
}

}  // namespace limn
