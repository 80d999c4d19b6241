#include "ui/results/watch.h"

#include "calib/support/number.h"
#include "calib/support/text.h"
#include "measure/figure/rounding.h"
#include "ui/cli/terminal.h"

enum { LABEL_COLUMNS = 23, BAR_COLUMNS = 20 };

static thock_number_text number_or_dash(double value)
{
    return isnan(value) ? (thock_number_text){"-"} : thock_format_number(value, 1);
}

static void print_summary(const char *label, const thock_summary *summary, double uncertainty_ms)
{
    if (summary->n == 0)
        return;
    cli_print("%-*s%8s%8s%8s%8s%9zu     ± %s\n", LABEL_COLUMNS, label,
              number_or_dash(summary->median).text, number_or_dash(summary->min).text,
              number_or_dash(summary->max).text, number_or_dash(summary->sd).text, summary->n,
              number_or_dash(figure_rounded_up_to(uncertainty_ms, 1)).text);
}

static void print_share(const char *label, double share_ms, double whole_ms, const char *note)
{
    if (isnan(share_ms)) {
        cli_print("  %-*s  %s\n", LABEL_COLUMNS + 6, label, note);
        return;
    }
    char bar[BAR_COLUMNS + 1] = "";
    for (int i = 0; i < BAR_COLUMNS && i + 0.5 < BAR_COLUMNS * share_ms / whole_ms; i++)
        bar[i] = '#';
    cli_print("  %-*s%3.0f ms%s%s\n", LABEL_COLUMNS + 6, label, share_ms, *bar ? "  " : "", bar);
}

static void print_shares(const watch_view *view)
{
    const watch_shares *shares = &view->result->shares;
    double whole_ms = view->result->key_to_sound.median;
    cli_print("\nWhere the time goes, roughly\n");
    print_share("Waiting for frame and mixer", shares->wait_ms, whole_ms, "");
    print_share("The game's queue of sound", shares->queue_ms, whole_ms,
                "not told by the sound server");
    print_share("Silence in the sound's file", shares->silence_ms, whole_ms,
                "not known; give the file with --sound");
    print_share("The rest", shares->rest_ms, whole_ms, "");
    if (view->profile)
        cli_paragraph(2,
                      "On top of that, the output adds %s. That was not measured now, but comes "
                      "from the profile \"%s\".",
                      audio_share_words(view->hardware).text, view->profile);
    else
        cli_paragraph(2, "The speakers' or headphones' own delay comes on top; see --profile.");
}

static void print_setup(const watch_view *view)
{
    static const char *const methods[] = {[WATCH_BY_FILE] = "matched with its file",
                                          [WATCH_BY_SILENCE] = "heard rising out of silence",
                                          [WATCH_BY_LEARNING] = "learned under other sounds"};
    enum { INDENT = 8 };
    const watch_result *result = view->result;
    const watch_capture *capture = view->capture;
    char frames[64] = "", block[96] = "";
    if (!isnan(result->frame_ms))
        thock_print_to(frames, sizeof frames, ", a frame every %s ms",
                       thock_format_number(result->frame_ms, 1).text);
    if (!isnan(result->block_ms))
        thock_print_to(block, sizeof block, ", mixed in blocks of %s ms",
                       thock_format_number(result->block_ms, 1).text);
    cli_print("\n");
    cli_labelled("Window", INDENT, "%s%s", capture->window, frames);
    cli_labelled("Sound", INDENT, "%s%s", methods[result->method], block);
    cli_labelled("Output", INDENT, "%s (%s)", capture->output, capture->server);
}

static void print_presses(const watch_view *view)
{
    cli_print("\n%5s  %-12s%12s%12s%21s\n", "Press", "Key", "To sound", "To picture",
              "Sound after picture");
    for (size_t i = 0; i < view->result->press_count; i++) {
        const watch_answer *press = &view->result->presses[i];
        cli_print("%5zu  %-12s%12s%12s%21s\n", i + 1, view->keys->names[press->key],
                  number_or_dash(press->sound_ms).text, number_or_dash(press->picture_ms).text,
                  number_or_dash(press->sound_ms - press->picture_ms).text);
    }
}

void print_watch(const watch_view *view, bool lists_presses)
{
    const watch_result *result = view->result;
    cli_paragraph(0, "%s", watch_verdict(view).text);
    cli_print("\n%-*s%8s%8s%8s%8s%9s%10s\n", LABEL_COLUMNS, "In ms", "median", "least", "most",
              "SD", "presses", "timed to");
    print_summary("  Key to sound", &result->key_to_sound, result->uncertainty_ms);
    print_summary("  Key to picture", &result->key_to_picture, result->picture_uncertainty_ms);
    print_summary("  Sound after picture", &result->sound_after_picture,
                  result->after_picture_uncertainty_ms);
    print_shares(view);
    print_setup(view);
    if (lists_presses)
        print_presses(view);
}
