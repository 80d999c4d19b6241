/* Faults that leave the source playing in its place: clipping, clicks and steps of the gain. */
#ifndef MEASURE_GLITCH_REFERENCE_BLEMISHES_H
#define MEASURE_GLITCH_REFERENCE_BLEMISHES_H

#include "measure/glitch/reference/breaks.h"

/* Each of these judges `span`, and looks at the rest of the view for what is around it. */

/* Returns whether the view is clipped anywhere, which hides all else. */
bool find_clipping(glitch_log *log, int channel, clipped_passage *passage, view seen,
                   thock_span span);

/* Takes the clicks that it finds out of seen.heard.  */
void find_clicks(break_record *record, view seen, thock_span span);

#endif
