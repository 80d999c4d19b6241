/* The one palette, type scale and spacing of every page. Sizes are in design units: the window
 * is always at least 800 by 600 of them, whatever its pixels. */
#ifndef UI_SCREEN_DRAW_THEME_H
#define UI_SCREEN_DRAW_THEME_H

#include <math.h>
#include <stdint.h>

typedef uint32_t colour; /* 0xAARRGGBB */

/* There is no red, which is the worst colour to flash. */
#define COLOUR_BACKGROUND 0xFF0F121BU
#define COLOUR_PANEL 0xFF191E2CU
#define COLOUR_RAISED 0xFF262D41U
#define COLOUR_LINE 0xFF39425CU
#define COLOUR_MUTED 0xFFA0AAC3U
#define COLOUR_TEXT 0xFFF3F5FAU
#define COLOUR_AMBER 0xFFFFC65CU
#define COLOUR_TEAL 0xFF52D9C0U
#define COLOUR_BLUE 0xFF6FA8FFU
#define COLOUR_VIOLET 0xFFC3A1FFU
#define COLOUR_BLACK 0xFF000000U
#define COLOUR_WHITE 0xFFFFFFFFU

enum { DESIGN_WIDTH = 800, DESIGN_HEIGHT = 600, CONTENT_MAX_WIDTH = 920 };
enum { SPACE_TINY = 4, SPACE_SMALL = 8, SPACE = 16, SPACE_LARGE = 24, SPACE_EDGE = 32 };
enum { RADIUS_SMALL = 6, RADIUS = 14 };
enum { STROKE_THIN = 1, STROKE = 2, STROKE_THICK = 4 };

typedef enum { WEIGHT_REGULAR, WEIGHT_BOLD, WEIGHT_COUNT } text_weight;
typedef enum { ALIGN_LEFT, ALIGN_CENTRE, ALIGN_RIGHT } text_align;

typedef struct {
    double size;
    text_weight weight;
    colour ink;
    text_align align;
} text_style;

#define TEXT_FIGURE ((text_style){56, WEIGHT_BOLD, COLOUR_TEXT, ALIGN_LEFT})
#define TEXT_TITLE ((text_style){34, WEIGHT_BOLD, COLOUR_TEXT, ALIGN_LEFT})
#define TEXT_HEADING ((text_style){22, WEIGHT_BOLD, COLOUR_TEXT, ALIGN_LEFT})
#define TEXT_BODY ((text_style){19, WEIGHT_REGULAR, COLOUR_MUTED, ALIGN_LEFT})
#define TEXT_LABEL ((text_style){16, WEIGHT_BOLD, COLOUR_TEXT, ALIGN_LEFT})
#define TEXT_SMALL ((text_style){16, WEIGHT_REGULAR, COLOUR_MUTED, ALIGN_LEFT})

static inline text_style inked(text_style style, colour ink)
{
    style.ink = ink;
    return style;
}

static inline text_style centred(text_style style)
{
    style.align = ALIGN_CENTRE;
    return style;
}

static inline text_style flush_right(text_style style)
{
    style.align = ALIGN_RIGHT;
    return style;
}

static inline double line_height(text_style style)
{
    return style.size * 1.4;
}

/* `paint` with its opacity scaled by a factor from 0 to 1. */
static inline colour faded(colour paint, double opacity)
{
    return (paint & 0xFFFFFFU) | (colour)lround((paint >> 24U) * fmax(0, fmin(1, opacity))) << 24U;
}

#endif
