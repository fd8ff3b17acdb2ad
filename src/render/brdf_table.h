#pragma once

namespace limn {

constexpr int brdf_table_side = 32;

}  // namespace limn
