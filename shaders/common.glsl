const float PI = 3.14159265;

float saturate(float x) { return clamp(x, 0.0, 1.0); }
float squared(float x) { return x * x; }
float largest(vec3 v) { return max(v.x, max(v.y, v.z)); }

// Dividing a vector divides each component, and llvmpipe makes no reciprocal of that by itself.
#define OVER(x) * (1.0 / (x))

// Zero stays zero, where normalize() would give NaN.
vec3 unit(vec3 v) { return v * inversesqrt(max(dot(v, v), 1e-36)); }

// Keeps the sign, and keeps a divisor away from zero.
float awayFromZero(float x, float least) { return x < 0.0 ? min(x, -least) : max(x, least); }

// Interleaved gradient noise (Jimenez 2014): neighbours differ as much as they can.
float pixelNoise(vec2 pixel) { return fract(52.9829189 * fract(dot(floor(pixel), vec2(0.06711056, 0.00583715)))); }
