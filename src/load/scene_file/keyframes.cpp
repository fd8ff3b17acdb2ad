#include <numeric>

#include "load/scene_file/codecs.h"

namespace limn::scene_file {
namespace {

enum class Loop { None, Repeat, Mirror };

struct Keyframes {
  Field keys;
  Ease ease = Ease::Linear;
  Loop loop = Loop::None;
};

void keep(Field field, Reading& /*reading*/, Field& value) { value = field; }

constexpr Custom<Field> key_list{
    [](Catalogue&) -> Type {
      return {
          "list of [time, value]",
          R"({"type":"array","minItems":1,"items":{"type":"array","minItems":2,"maxItems":2,"prefixItems":[{"type":"number"}]}})"};
    },
    keep};

constexpr Custom<Field> value_pair{[](Catalogue&) -> Type {
                                     return {"[low, high]", R"({"type":"array","minItems":2,"maxItems":2})"};
                                   },
                                   keep};

constexpr Choice loop_words{"none|repeat|mirror"};
constexpr Custom<Loop> loop_codec{[](Catalogue& catalogue) {
                                    return any_of({loop_words.type(catalogue), Flag::type(catalogue)});
                                  },
                                  [](Field field, Reading&, Loop& loop) {
                                    loop = field.is_flag() ? Loop(field.flag()) : Loop(loop_words.index(field));
                                  }};

constexpr Table<Keyframes> keyframes_table{
    "keyframes", "May stand for any number, vector or colour, except those that fix the frames and their size.",
    [](Properties& p, Keyframes& keyframes) {
      p("keys", keyframes.keys, key_list,
        "Seconds, rising, each with a value. Before the first and after the last, the value holds.");
      p.required();
      p("ease", keyframes.ease, Choice{"step|linear|in|out|inOut|spline"},
        "How values are joined. `spline` is smooth through them all.");
      p("loop", keyframes.loop, loop_codec,
        "Plays the keys again and again, or forth and back. `true` is `repeat`. Default: none.");
    }};

constexpr Table<Field> random_table{
    "random", "May stand wherever keyframes may.", [](Properties& p, Field& range) {
      p("random", range, value_pair,
        "Each component is drawn between these two anew for every frame, from the scene's `seed`.");
      p.required();
    }};

Track read_track(const Keyframes& keyframes, const ReadNumbers& plain, bool may_be_quaternion) {
  Track track{.times = {}, .values = {}, .width = 0, .ease = keyframes.ease};
  if (keyframes.keys.size() == 0) keyframes.keys.expected("at least one [time, value]");
  for (const Field key : keyframes.keys.items()) {
    if (!key.is_list() || key.size() != 2) key.expected("[time, value]");
    const double time = any_number.plain(key.item(0));
    Numbers value = plain(key.item(1));
    if (!track.times.empty() && time <= track.times.back())
      key.item(0).fail("each time must be later than the one before");
    if (!track.times.empty() && value.size() != track.width)
      key.item(1).expected(fmt::format("{} numbers, as in the first key", track.width));
    track.width = value.size();
    track.is_quaternion = may_be_quaternion && track.width == 4;
    if (track.is_quaternion && !track.times.empty() &&
        std::inner_product(value.begin(), value.end(), track.values.end() - 4, 0.0) < 0) {
      for (double& part : value) part = -part;  // the same rotation, reached the short way by a spline too
    }
    track.times.push_back(time);
    track.values.insert(track.values.end(), value.begin(), value.end());
  }
  return track;
}

double looped(double time, const Track& track, Loop loop) {
  const double start = track.times.front();
  const double length = track.times.back() - start;
  if (loop == Loop::None || length == 0) return time;
  if (loop == Loop::Repeat) return start + glm::mod(time - start, length);
  return start + length - std::abs(glm::mod(time - start, 2 * length) - length);
}

/// The draws are numbered in the order in which they are read.
std::function<Numbers(const Instant&)> read_range(Field range, Reading& reading, const ReadNumbers& plain) {
  if (!range.is_list() || range.size() != 2) range.expected("[low, high]");
  const Numbers low = plain(range.item(0));
  const Numbers high = plain(range.item(1));
  if (high.size() != low.size()) range.fail("the two ends differ in length");
  const bool uniform = range.item(0).is_number() && range.item(1).is_number();  // as for a scale
  const uint64_t first_draw = reading.draws + 1;
  reading.draws += uniform ? 1 : low.size();
  return [=, seed = reading.seed](const Instant& instant) {
    Numbers value(low.size());
    for (size_t i = 0; i < value.size(); ++i) {
      const uint64_t draw = first_draw + (uniform ? 0 : i);
      value[i] = std::lerp(low[i], high[i], Hash().add(seed).add(instant.frame).add(draw).unit());
    }
    return value;
  };
}

}  // namespace

bool is_changing(Field field) { return field.is_object() && (field["keys"] || field["random"]); }

Type changing(const Type& plain, Catalogue& catalogue) {
  return {plain.words, any_of({plain, keyframes_table.type(catalogue), random_table.type(catalogue)}).schema};
}

std::function<Numbers(const Instant&)> read_channel(Field field, Reading& reading, const ReadNumbers& plain,
                                                    bool may_be_quaternion) {
  if (field["random"]) {
    Field range;
    random_table.read(field, reading, range);
    return read_range(range, reading, plain);
  }
  Keyframes keyframes;
  keyframes_table.read(field, reading, keyframes);
  Track track = read_track(keyframes, plain, may_be_quaternion);
  const double mirrored = keyframes.loop == Loop::Mirror ? track.times.back() - track.times.front() : 0;
  reading.last_key = std::max(reading.last_key, track.times.back() + mirrored);
  return [track = std::move(track), loop = keyframes.loop](const Instant& instant) {
    return track.at(looped(instant.time, track, loop));
  };
}

}  // namespace limn::scene_file
