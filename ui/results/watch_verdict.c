#include "ui/results/watch.h"

#include "calib/support/text.h"
#include "measure/figure/rounding.h"

#define SAY(words, ...) thock_append_to((words)->text, sizeof(words)->text, __VA_ARGS__)

static void say_delay(const watch_result *result, watch_words *words)
{
    double hidden_ms = result->hidden_start_ms;
    SAY(words, "The sound typically %s %s ms after the key",
        hidden_ms > 0 ? "stands out from the game's other sounds" : "comes",
        figure_to_decimals(result->key_to_sound.median, result->margin_ms - hidden_ms, 0).text);
    double after_ms = result->sound_after_picture.median;
    if (!isnan(after_ms))
        SAY(words, ", and %s ms %s the picture",
            figure_to_decimals(fabs(after_ms), result->after_picture_margin_ms - hidden_ms, 0).text,
            after_ms < 0 ? "before" : "after");
    SAY(words, ".");
    if (hidden_ms > 0)
        SAY(words,
            " Those sounds could hide a soft beginning, so it may start up to %.0f ms sooner. To "
            "rule that out, turn the music off, or give the sound's own file with --sound.",
            figure_rounded_up_to(hidden_ms, 0));
}

static void say_change(const watch_change *change, watch_words *words)
{
    const char *subject = change->is_of_heard_parts ? "the part that stands out" : "the sound";
    if (change->kind == WATCH_NO_CHANGE_SHOWN) {
        SAY(words, " No change from the baseline shows in %s: the difference is %s ms. %s", subject,
            figure_to_decimals(change->ms, change->margin_ms, 0).text,
            change->hidden_start_ms > 0 ? "Only one of the runs could hide the sound's beginning, "
                                          "so make both the same way."
                                        : "More --presses would narrow that.");
        return;
    }
    SAY(words, " Against the baseline, %s is %s ms %s.", subject,
        figure_to_decimals(fabs(change->ms), change->margin_ms, 0).text,
        change->ms < 0 ? "sooner" : "later");
    if (change->kind == WATCH_SMALL_CHANGE)
        SAY(words,
            " Restarting a game can by itself move its sound by up to %.0f ms, so repeat both runs "
            "before you rely on this.",
            WATCH_RESTART_MS);
}

static void say_rest(const watch_shares *shares, watch_words *words)
{
    SAY(words, " The largest share, about %.0f ms, is one that thock cannot see into.",
        shares->first_ms);
    if (isnan(shares->silence_ms))
        SAY(words,
            " First check the sound's file for silence at its start, by giving it with --sound.");
    if (isnan(shares->queue_ms))
        SAY(words, " The sound server does not tell how much sound the game keeps queued, so try a "
                   "smaller audio buffer, and compare with --baseline.");
    else
        SAY(words,
            " %s spent inside the game or in its audio library's own buffer. Try a smaller buffer, "
            "and let thock trace show what holds the sound up before it is mixed.",
            isnan(shares->silence_ms) ? "Otherwise it is" : "It is");
}

static void say_advice(const watch_result *result, watch_words *words)
{
    const watch_shares *shares = &result->shares;
    switch (shares->first_to_change) {
    case WATCH_SHARE_NONE:
        SAY(words, " No share of it is large, so there is little to gain in the game.");
        break;
    case WATCH_SHARE_FRAME:
        SAY(words,
            " The largest share, about %.0f ms, is the wait for the game's next frame. Raise the "
            "frame rate first, or read the keys more often than once a frame.",
            shares->first_ms);
        break;
    case WATCH_SHARE_BUFFER:
        SAY(words,
            " The largest share, about %.0f ms, is the game's audio buffer. Make that smaller "
            "first: it is the buffer size or output latency in the game's or the engine's "
            "settings.",
            shares->first_ms);
        break;
    case WATCH_SHARE_SILENCE:
        SAY(words,
            " The largest share, %.0f ms, is silence at the start of the sound's file. Trim that "
            "first.",
            shares->first_ms);
        break;
    case WATCH_SHARE_REST:
        say_rest(shares, words);
        break;
    }
}

watch_words watch_verdict(const watch_view *view)
{
    watch_words words = {""};
    say_delay(view->result, &words);
    if (view->baseline)
        say_change(&view->change, &words);
    say_advice(view->result, &words);
    if (view->profile && view->hardware.estimate > view->result->key_to_sound.median)
        SAY(&words, " Going by the profile, the output itself adds more than the game does.");
    return words;
}
