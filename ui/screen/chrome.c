#include "ui/screen/chrome.h"

#include "ui/notices/notices.h"

enum { HEADER_HEIGHT = 64, FOOTER_HEIGHT = 64, MARKER_PX = 48, SMALLEST_HINT_SIZE = 12 };
enum { LOGO_WIDTH = 24, ICON_PX = 128, CARD_WIDTH = 600, TOAST_HEIGHT = 44, STAGES_WIDTH = 480 };

static control partner_of(control key)
{
    return key == CONTROL_LEFT ? CONTROL_RIGHT : key == CONTROL_UP ? CONTROL_DOWN : CONTROL_NONE;
}

static const char *key_of(const app *ui, const button *entry)
{
    return entry->key_name ? entry->key_name : input_key_name(&ui->window.input, entry->key);
}

static double hint_width(const app *ui, const scene *frame, text_style style, const button *entry)
{
    if (!key_of(ui, entry))
        return 0;
    double key_width = widget_key_width(frame, style, key_of(ui, entry));
    double keys_width = partner_of(entry->key) ? 2 * key_width + SPACE_TINY : key_width;
    return keys_width + SPACE_SMALL + scene_string_width(frame, style, entry->label);
}

static void draw_hint(const app *ui, scene *frame, box area, text_style style, const button *entry)
{
    control partner = partner_of(entry->key);
    text_style key_style = {style.size, WEIGHT_BOLD, COLOUR_TEXT, ALIGN_CENTRE};
    scene_add_target(frame, area, entry->key, NO_ROW);
    widget_key(frame, &area, key_style, key_of(ui, entry));
    if (partner) {
        box_cut_left(&area, SPACE_TINY);
        scene_add_target(frame, area, partner, NO_ROW);
        widget_key(frame, &area, key_style, input_key_name(&ui->window.input, partner));
    }
    scene_string(frame, (point){area.x + SPACE_SMALL, box_middle(area).y}, style, entry->label);
}

static double hints_width(const app *ui, const scene *frame, text_style style, const button *hints)
{
    double width = 0;
    for (const button *entry = hints; entry->label; entry++)
        if (key_of(ui, entry))
            width += hint_width(ui, frame, style, entry) + style.size;
    return width - style.size;
}

/* The way out is at the right, and the rest at the left. */
static void draw_hints(const app *ui, scene *frame, box area, const button *hints)
{
    text_style style = TEXT_SMALL;
    while (style.size > SMALLEST_HINT_SIZE && hints_width(ui, frame, style, hints) > area.width)
        style.size--;
    double spare = area.width - hints_width(ui, frame, style, hints);
    double gap = style.size + fmin(SPACE_SMALL, spare / SPACE_SMALL);
    for (const button *entry = hints; entry->label; entry++) {
        double width = hint_width(ui, frame, style, entry);
        if (width == 0)
            continue;
        bool at_right = entry->key == CONTROL_BACK;
        draw_hint(ui, frame, at_right ? box_cut_right(&area, width) : box_cut_left(&area, width),
                  style, entry);
        box_cut_left(&area, gap);
    }
}

/* A ball that has just landed. */
static void draw_logo(scene *frame, point middle, double width)
{
    double unit = width / 6;
    scene_disc(frame, (point){middle.x, middle.y - unit}, 1.9 * unit, COLOUR_AMBER);
    scene_fill(frame, box_around((point){middle.x, middle.y + 2 * unit}, width, unit), unit,
               COLOUR_TEAL);
}

void chrome_set_icon(app *ui)
{
    canvas icon = {0};
    if (!canvas_resize(&icon, ICON_PX, ICON_PX))
        return;
    scene_begin(&ui->window.frame, ui->window.type, ICON_PX, ICON_PX);
    draw_logo(&ui->window.frame, box_middle(ui->window.frame.area),
              0.7 * ui->window.frame.area.width);
    canvas_compare(&icon, &ui->window.frame);
    for (SDL_Rect strip; canvas_paint_strip(&icon, &ui->window.frame, &strip);)
        continue;
    SDL_SetWindowIcon(ui->window.screen.window, icon.picture);
    canvas_free(&icon);
}

void chrome_rows(app *ui, scene *frame, box *area)
{
    buttons_draw_rows(frame, area, &ui->page.buttons, app_focus(ui));
}

void chrome_simulated(app *ui, scene *frame, bool simulated)
{
    if (simulated)
        widget_badge(frame, &ui->window.header, COLOUR_VIOLET, "Simulated");
}

typedef struct {
    const char *name;
    bool done;
} stage;

static void draw_stages(app *ui, scene *frame, const stage *stages, int count, int current)
{
    box area = box_cut_right(&ui->window.header, fmin(ui->window.header.width, STAGES_WIDTH));
    for (int index = 0; index < count; index++) {
        box column = box_inset(box_column(area, index, count, SPACE_TINY), 0, SPACE);
        colour tint = index == current     ? COLOUR_AMBER
                      : stages[index].done ? COLOUR_TEAL
                                           : COLOUR_LINE;
        scene_fill(frame, box_cut_bottom(&column, SPACE_TINY), STROKE, tint);
        text_line(frame, column, centred(index == current ? TEXT_LABEL : TEXT_SMALL),
                  stages[index].name);
    }
}

/* A step that was skipped or failed is not done. */
void chrome_stages(app *ui, scene *frame, int current)
{
    const calibration_findings *found = &ui->flow.findings;
    const stage stages[] = {{"Output", true},
                            {"Sound", found->audio.method},
                            {"Picture", found->tapped_video.method || found->dial.method},
                            {"Check", found->residual.method && !found->check_failed},
                            {"Save", false}};
    chrome_simulated(ui, frame, ui->output.device.simulated);
    if (ui->guided)
        draw_stages(ui, frame, stages, SDL_arraysize(stages), current);
}

void chrome_comparison_stages(app *ui, scene *frame, int current)
{
    const comparison_state *compare = &ui->guide.comparison;
    const stage stages[] = {{"Microphone", true},
                            {"New", compare->found.measured[COMPARED_NEW]},
                            {"Usual", comparison_is_complete(&compare->found)},
                            {"Save", false}};
    chrome_simulated(ui, frame, compare->microphone.device.simulated);
    draw_stages(ui, frame, stages, SDL_arraysize(stages), current);
}

void chrome_message(scene *frame, box *area, const char *message)
{
    widget_notice(frame, area, COLOUR_AMBER, message);
}

void chrome_error(scene *frame, box *area, const thock_error *error)
{
    if (error->status != THOCK_OK)
        chrome_message(frame, area, error->message);
}

void chrome_warnings(scene *frame, box *area, const thock_notices *notices)
{
    for (size_t index = 0; index < notices_shown(notices); index++)
        chrome_message(frame, area, notice_shown(notices, index, NOTICE_FOR_WINDOW).text);
}

void chrome_card(scene *frame, box area, const char *title, const char *message)
{
    double width = fmin(CARD_WIDTH, area.width);
    double height = line_height(TEXT_TITLE) + SPACE + 2 * SPACE_EDGE +
                    text_paragraph_height(frame, width - 2 * SPACE_EDGE, TEXT_BODY, message);
    box card = box_around(box_middle(area), width, fmin(height, area.height));
    scene_fill(frame, card, RADIUS, COLOUR_PANEL);
    scene_outline(frame, card, RADIUS, STROKE_THIN, COLOUR_LINE);
    card = box_inset(card, SPACE_EDGE, SPACE_EDGE);
    widget_title(frame, &card, ALIGN_CENTRE, title, message);
}

static void draw_overlays(const app *ui, scene *frame)
{
    if (ui->window.toast[0]) {
        point middle = box_middle(frame->area); /* over the header, where it hides no button */
        middle.y -= (DESIGN_HEIGHT - HEADER_HEIGHT) / 2.0;
        double width = scene_string_width(frame, TEXT_LABEL, ui->window.toast) + 2 * SPACE_LARGE;
        box toast = box_around(middle, width, TOAST_HEIGHT);
        scene_fill(frame, toast, TOAST_HEIGHT, COLOUR_LINE);
        text_line(frame, toast, centred(TEXT_LABEL), ui->window.toast);
    }
    if (ui->options->marker) {
        double side = MARKER_PX / frame->scale;
        scene_fill(frame, (box){0, 0, side, side}, 0,
                   flash_is_lit(&ui->window.flash, ui->window.frame_ns) ? COLOUR_WHITE
                                                                        : COLOUR_BLACK);
    }
}

void chrome_draw(app *ui, const page *shown)
{
    scene *frame = &ui->window.frame;
    double width = fmin(CONTENT_MAX_WIDTH, frame->area.width - 2 * SPACE_EDGE);
    box area = box_around(box_middle(frame->area), width, DESIGN_HEIGHT);
    box header = box_cut_top(&area, HEADER_HEIGHT), footer = box_cut_bottom(&area, FOOTER_HEIGHT);
    box_cut_top(&area, SPACE_SMALL);
    if (ui->options->marker)
        box_cut_left(&header, fmax(0, MARKER_PX / frame->scale + SPACE - area.x));
    draw_logo(frame, box_middle(box_cut_left(&header, LOGO_WIDTH)), LOGO_WIDTH);
    box_cut_left(&header, SPACE_SMALL);
    box_cut_left(&header, text_line(frame, header, TEXT_HEADING, "thock") + SPACE_LARGE);
    ui->window.header = header;

    if (!shown) {
        text_line(frame, area, centred(inked(TEXT_HEADING, COLOUR_MUTED)), ui->window.waiting_for);
    } else {
        button hints[MAX_HINTS + 1];
        buttons_hints(&ui->page.buttons, app_focus(ui), hints);
        draw_hints(ui, frame, footer, hints);
        buttons_draw_choices(frame, &area, &ui->page.buttons, app_focus(ui));
        if (shown->is_card)
            chrome_card(frame, area, shown->title, shown->lead);
        else if (shown->title)
            widget_title(frame, &area, ALIGN_LEFT, shown->title, shown->lead ? shown->lead : "");
        if (shown->draw)
            shown->draw(ui, frame, area);
        else
            chrome_rows(ui, frame, &area);
    }
    draw_overlays(ui, frame);
}
