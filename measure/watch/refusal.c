#include "measure/watch/refusal.h"

static const char *word_on_key(watch_picture_outcome picture)
{
    switch (picture) {
    case WATCH_PICTURE_FOUND:
        return "The window did answer the key, so the game received it.";
    case WATCH_PICTURE_UNREADABLE:
        return "Check that the key makes a sound when you press it yourself.";
    default:
        return "The window did not answer the key either, so check that the key does something at "
               "this point in the game.";
    }
}

thock_status watch_refuse_sound(const watch_capture *capture, watch_outcome outcome,
                                watch_picture_outcome picture, bool has_asset, thock_error *error)
{
    const char *or_file = has_asset ? "" : ", or give the sound's file with --sound";
    switch (outcome) {
    case WATCH_NO_MEMORY:
        return THOCK_OUT_OF_MEMORY(error);
    case WATCH_UNCLEAR_PLACE:
        return THOCK_FAIL(
            error, THOCK_AMBIGUOUS,
            "A sound follows the key, but thock cannot place it under the game's other sounds. It "
            "may be too faint, a pure tone, or different each time: turn the music off%s. If it "
            "may come more than %.0f ms after the key, raise --gap-ms.",
            or_file, capture->reach_ms);
    case WATCH_UNCLEAR_START:
        return THOCK_FAIL(error, THOCK_AMBIGUOUS,
                          "A sound follows the key, but it begins too softly for thock to tell "
                          "where it starts under the game's other sounds. Turn the music off%s.",
                          or_file);
    default:
        break;
    }
    if (thock_signal_peak(capture->sound) == 0)
        return THOCK_FAIL(error, THOCK_NO_SIGNAL,
                          "Nothing at all was played on \"%s\". %s Check that the game is not "
                          "muted and plays through %s: a game that finds no sound server at its "
                          "start often falls back to a silent dummy driver.",
                          capture->output, word_on_key(picture), capture->server);
    return THOCK_FAIL(
        error, THOCK_NO_SIGNAL,
        "No sound follows the key within %.0f ms. %s If you do hear one, it is too faint or varies "
        "too much to be found under the game's other sounds: turn the music off%s. If it comes "
        "later than that, or its delay varies widely, raise --gap-ms.",
        capture->reach_ms, word_on_key(picture), or_file);
}

void watch_warn_of_picture(watch_picture_outcome outcome, thock_notices *notices)
{
    static const notice_id reasons[] = {[WATCH_PICTURE_UNREADABLE] = NOTICE_PICTURE_UNREADABLE,
                                        [WATCH_PICTURE_STILL] = NOTICE_PICTURE_STILL,
                                        [WATCH_PICTURE_UNRELATED] = NOTICE_PICTURE_UNRELATED};
    if (outcome != WATCH_PICTURE_FOUND)
        THOCK_NOTIFY(notices, reasons[outcome]);
}
