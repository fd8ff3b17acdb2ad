// What passes between the two stages of rasterising. VARYING is `out` in the first and `in` in the second.

flat VARYING uint v_id;
#if defined(ALPHA_TEST) || defined(CLIP_PLANES)
VARYING vec3 v_position;
#endif
#ifdef ALPHA_TEST
VARYING vec3 v_local;
VARYING vec3 v_normal;
VARYING vec4 v_color;
VARYING vec2 v_uv[UV_SETS];
#endif
#ifdef STROKES
VARYING vec3 v_stroke;  // along and across the line, and its length, in half widths
#endif
