#pragma once

namespace limn {

constexpr int brdf_table_side = 32;
/// On the device, where roughness is not interpolated. Each value of an 8-bit map has its own row.
constexpr int brdf_table_rows = 511;

}  // namespace limn
