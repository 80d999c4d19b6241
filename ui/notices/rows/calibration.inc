[NOTICE_MICROPHONE_SILENT] = {"clicks_not_heard",
    .words = "The microphone was completely silent, so your taps were used instead. Check that it "
             "is not muted, and that thock has permission to use it in your system's privacy "
             "settings."},
[NOTICE_CLICKS_NOT_HEARD] = {"clicks_not_heard",
    .words = "The microphone did not hear the clicks, so it was closed and your taps were used "
             "instead. It needs loudspeakers, not headphones."},
[NOTICE_TAPS_FOR_MONITOR] = {"monitor_input",
    .words = "No microphone is chosen: the input is only a copy of the computer's own sound. Your "
             "taps were used instead. Plug in a microphone to try again."},
[NOTICE_TAPS_FOR_HEADSET] = {"headset_microphone",
    .words = "The microphone is a headset's own. Opening it would change the headset's delay, so "
             "your taps were used instead. Choose another microphone to try again."},
[NOTICE_NO_MICROPHONE] = {"no_microphone",
    .words = "The microphone could not be used, so your taps were used instead. {A}"},
[NOTICE_DIAL_ALONE] = {"dial_alone",
    .words = "The dial only tells how far sound and picture are apart. Do the sound step too, so "
             "that there are offsets to save."},
[NOTICE_PICTURE_EARLY] = {"picture_early",
    .words = "The picture's offset is now below zero, and no picture can come early. That is fine "
             "if you tend to tap ahead of the beat. If not, the dial is off."},
[NOTICE_KEYS_NOT_HEARD] = {"keys_not_heard",
    .words = "The microphone did not hear your key presses clearly, so your taps were used "
             "instead. Put it beside you, tap more firmly or use a louder key."},
[NOTICE_IGNORED_LINES] = {"ignored_lines",
    .words = "{A} holds no taps from line {0} on; that is left out."},
