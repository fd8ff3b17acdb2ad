#include "render/trace/tally.h"

namespace limn {

float squared_error(const Tally& tally, float exposure) {
  constexpr float left_by_filter = 0.12F;  // of the noise on a flat, matte surface
  float light = luminance(tally[Signal::Sharp].total + tally[Signal::Faint].total + tally.sky);
  float variance = square(tally[Signal::Sharp].imbalance) + square(0.2F * tally[Signal::Faint].imbalance);
  for (const SignalGroup group : {SignalGroup::Body, SignalGroup::Top}) {
    const Guide& guide = tally[group];
    const float albedo = luminance(guide.albedo.total);
    if (albedo <= 1e-6F) continue;
    const Sum& direct = tally[direct_signal(group)];
    const Sum& indirect = tally[indirect_signal(group)];
    const float sum = luminance(direct.total + indirect.total);
    light += sum;
    // The filter cannot help with the albedo's own noise, and little at an edge or on a polished surface.
    const float unevenness = 2.5F * (1 - glm::length(guide.normal) / guide.weight);
    // Light that comes in rare, bright samples leaves blotches, which show more than grain does.
    const float rarity = std::sqrt(indirect.scatter(tally.samples) * float(tally.samples)) / (sum + 1e-20F);
    const float polish = std::pow(std::max(guide.roughness / guide.weight, 0.1F), -0.7F);
    const float left = std::min(left_by_filter * std::max(polish, std::min(1.6F * rarity, 1.6F)) + unevenness, 1.0F);
    variance += square(left * (direct.imbalance + indirect.imbalance)) + square(sum * guide.albedo.imbalance / albedo);
  }
  const float scale = 1 / float(tally.samples);
  const float mean = (light * exposure + luminance(tally.unlit.total + 0.5F * tally.transmittance.total)) * scale;
  const float deviation = scale * std::sqrt(variance * square(exposure) + square(tally.unlit.imbalance) +
                                            square(0.5F * tally.transmittance.imbalance) +
                                            square(left_by_filter * tally[Signal::Shade].imbalance));
  const auto shown = [](float value) { return std::sqrt(std::clamp(value, 0.0F, 1.5F) + 0.004F); };
  return square((shown(mean + deviation) - shown(mean - deviation)) / 2);
}

}  // namespace limn
