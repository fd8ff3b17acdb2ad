#include "output/video.h"

#include "base/error.h"
#include "base/text.h"
#include "image/encode.h"

namespace limn {
namespace {

using Words = std::vector<std::string>;

/// `options` are ours, and hold no spaces of their own.
Words& operator<<(Words& words, std::string_view options) {
  for (const std::string_view word : split(options, " ")) words.emplace_back(word);
  return words;
}

/// Players then show the PNG's colours: sRGB's primaries and curve, carried in BT.709's matrix. ffmpeg 7 takes
/// the tags from the frames, and earlier ones from the options.
constexpr std::string_view color_options =
    "-vf scale=out_color_matrix=bt709:out_range=tv:flags=bilinear+accurate_rnd,"
    "setparams=colorspace=bt709:color_primaries=bt709:color_trc=iec61966-2-1:range=tv "
    "-colorspace bt709 -color_primaries bt709 -color_trc iec61966-2-1 -color_range tv";
/// The bytes must not depend on the clock or on the number of cores.
constexpr std::string_view repeatable = "-threads 4 -fflags +bitexact -flags:v +bitexact";

/// Browsers show a frame of 10 ms or less for 100 ms, so a faster animation drops frames to keep its speed. A GIF
/// counts in steps of 10 ms.
std::string rate_options(const VideoSettings& settings) {
  if (settings.format == Format::Gif && settings.fps > 50) return "-vf fps=50:round=up ";
  return settings.format == Format::Webp && settings.fps > 90 ? "-vf fps=60:round=up " : "";
}

std::string encoder_options(const VideoSettings& settings) {
  const int loss = 100 - settings.quality;
  switch (settings.format) {
    case Format::Mp4:
      return fmt::format("{} -c:v libx264 -preset superfast -crf {} -pix_fmt yuv420p -movflags +faststart -f mp4",
                         color_options, 14 + loss * 37 / 100);
    case Format::Webm:
      return fmt::format("{} -c:v libvpx-vp9 -deadline realtime -cpu-used 6 -b:v 0 -crf {} -pix_fmt yuva420p -f webm",
                         color_options, 18 + loss * 45 / 100);
    case Format::Webp:
      return fmt::format(
          "-c:v libwebp_anim -lossless {} -quality {} -compression_level 2 -pix_fmt bgra -loop 0 -f webp",
          int(loss == 0), loss == 0 ? 50 : settings.quality);
    default: return "-c:v utvideo -pix_fmt gbrp -f nut";
  }
}

void run(const Words& words, const std::vector<const AtomicFile*>& files) { Ffmpeg(words, files).finish(); }

}  // namespace

ByteImage video_frame(ByteImage image, Format format) {
  if (format == Format::Mp4 || format == Format::Gif) image = over_white(std::move(image));
  if (format != Format::Mp4 || (image.size.x % 2 == 0 && image.size.y % 2 == 0)) return image;
  ByteImage even(image.size + image.size % 2);
  for (int y = 0; y < even.size.y; ++y) {
    const std::span<const Rgba8> row = image.row(std::min(y, image.size.y - 1));
    std::ranges::copy(row, &even.at(0, y));
    even.row(y).back() = row.back();
  }
  return even;
}

Video::Video(AtomicFile& file, const VideoSettings& settings) : file_(file), settings_(settings) {
  if (settings.format == Format::Gif) spool_ = std::make_unique<AtomicFile>(file.path());
  const AtomicFile& target = spool_ ? *spool_ : file_;
  Words words;
  words << fmt::format("-f rawvideo -pix_fmt rgba -s {}x{} -framerate {} -i pipe:0", settings.size.x, settings.size.y,
                       settings.fps)
        << repeatable << rate_options(settings) + encoder_options(settings);
  words.push_back(ffmpeg_name(target));
  ffmpeg_ = std::make_unique<Ffmpeg>(words, std::vector{&target});
}

void Video::add(ByteView pixels) { ffmpeg_->write(pixels); }

void Video::finish() {
  ffmpeg_->finish();
  if (!spool_) return;
  // One palette for all frames keeps colours from flickering. Two passes over a file keep the frames out of memory.
  const AtomicFile palette(file_.path());
  Words measure = {"-i", ffmpeg_name(*spool_)};
  (measure << "-vf palettegen=reserve_transparent=1 -c:v png -f image2pipe").push_back(ffmpeg_name(palette));
  run(measure, {spool_.get(), &palette});
  Words apply = {"-i", ffmpeg_name(*spool_), "-f", "png_pipe", "-i", ffmpeg_name(palette)};
  (apply << "-lavfi paletteuse=dither=bayer:bayer_scale=4 -loop 0 -f gif").push_back(ffmpeg_name(file_));
  run(apply, {spool_.get(), &palette, &file_});
}

}  // namespace limn
