#include "ui/screen/pages/profile_view.h"

#include "calib/support/text.h"
#include "ui/screen/draw/widgets.h"

enum { OFFSETS_HEIGHT = 148 };

profile_line profile_in_a_line(const thock_profile *profile)
{
    profile_line line;
    if (!profile->audio.method && !profile->video.method && profile->round_trip.method)
        thock_copy_text(line.text, sizeof line.text, "Measured without taps, for switching games");
    else
        thock_print_to(
            line.text, sizeof line.text, "%s %s · %s %s",
            offset_label(SOUND_OFFSET, profile->audio), describe_figure(profile->audio).value,
            offset_label(PICTURE_OFFSET, profile->video), describe_figure(profile->video).value);
    return line;
}

void profile_draw_offsets(scene *frame, box *area, const thock_profile *profile)
{
    box row = box_cut_top(area, OFFSETS_HEIGHT);
    figure_words sound = describe_figure(profile->audio);
    figure_words picture = describe_figure(profile->video);
    widget_figure(frame, box_column(row, 0, 2, SPACE_SMALL), COLOUR_AMBER,
                  offset_label(SOUND_OFFSET, profile->audio), sound.value, sound.detail);
    widget_figure(frame, box_column(row, 1, 2, SPACE_SMALL), COLOUR_TEAL,
                  offset_label(PICTURE_OFFSET, profile->video), picture.value, picture.detail);
    box_cut_top(area, SPACE);
}
