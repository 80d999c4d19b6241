#include "ui/screen/pages/profile_view.h"

#include "calib/support/text.h"
#include "ui/screen/draw/widgets.h"

enum { OFFSETS_HEIGHT = 148 };

profile_line profile_in_a_line(const thock_profile *profile)
{
    profile_line line;
    thock_print_to(line.text, sizeof line.text, "Sound %s · picture %s",
                   describe_figure(profile->audio).value, describe_figure(profile->video).value);
    return line;
}

void profile_draw_offsets(scene *frame, box *area, const thock_profile *profile)
{
    box row = box_cut_top(area, OFFSETS_HEIGHT);
    figure_words sound = describe_figure(profile->audio);
    figure_words picture = describe_figure(profile->video);
    widget_figure(frame, box_column(row, 0, 2, SPACE_SMALL), COLOUR_AMBER, "Sound", sound.value,
                  sound.detail);
    widget_figure(frame, box_column(row, 1, 2, SPACE_SMALL), COLOUR_TEAL, "Picture", picture.value,
                  picture.detail);
    box_cut_top(area, SPACE);
}
