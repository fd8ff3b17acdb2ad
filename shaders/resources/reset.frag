// Draws nothing. Using it sets every sampler slot of the driver to one state; see Programs::reset_samplers.

uniform sampler2D u_slots[SLOTS];
out vec4 o_color;

void main() { o_color = texelFetch(u_slots[SLOTS - 1], ivec2(0), 0); }
