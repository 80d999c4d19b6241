/* The font files, which embed_font.cmake turns into arrays at build time. */
#ifndef UI_SCREEN_DRAW_FONT_DATA_H
#define UI_SCREEN_DRAW_FONT_DATA_H

extern const unsigned char font_regular[];
extern const int font_regular_size;
extern const unsigned char font_bold[];
extern const int font_bold_size;

#endif
