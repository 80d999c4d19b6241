[NOTICE_NO_SOUND_CARD] = {"no_sound_card", .voids_gate = true,
    .words = "No sound card was found, so thock uses a simulated one. Its figures say nothing "
             "about this computer, and are never saved."},
[NOTICE_BUFFER_IGNORED] = {"buffer_ignored",
    .words = "On JACK the server alone sets the buffer, so the length that was asked for has no "
             "effect."},
[NOTICE_HEADSET_MICROPHONE] = {"headset_microphone",
    .words = "\"{A}\" is a headset's microphone. Using it switches a Bluetooth headset to call "
             "mode, whose delay is not what a game gets. Choose another microphone."},
[NOTICE_MONITOR_INPUT] = {"monitor_input",
    .words = "The input, \"{A}\", is a monitor: a copy of the sound that never leaves the "
             "computer. It says nothing about the speakers or headphones. To measure those, plug "
             "in a microphone or a cable and choose it as the input."},
[NOTICE_BUFFER_RAISED] = {"buffer_raised",
    .words = "The sound kept breaking up, so thock lengthened its buffer to {0} ms. That buffer "
             "is part of the delay that it measures."},
[NOTICE_INTERRUPTED] = {"interrupted", .voids_gate = true,
    .words = "Stopped early. The result covers the time until then."},
[NOTICE_IMPLAUSIBLE_REPORT] = {"implausible_report",
    .words = "The driver says that the output takes {0.1} ms, which is more than the whole round "
             "trip. Its figure was set aside. A game that trusts it will correct too much."},
[NOTICE_NO_USABLE_REPORT] = {"implausible_report",
    .words = "The driver gives no usable figure for its own delay. The round trip does not depend "
             "on it; only the output's share is less certain."},
[NOTICE_RATE_CHANGED] = {"rate_changed",
    .words = "\"{A}\" does not take {0} Hz, so {1} Hz was used."},
[NOTICE_HOST_CHANGED] = {"host_changed",
    .words = "thock plays through {A}, which adds a delay that most games do not have, because "
             "Windows' usual way to play sound, WASAPI, did not work. {B}"},
[NOTICE_NO_OUTPUT] = {"no_sound_card",
    .words = "{A}"},
[NOTICE_DEVICE_HELP] = {"advice", .is_advice = true,
    .terminal = "`thock devices` lists the devices, --verbose gives the driver's reasons, and "
                "--device virtual simulates one."},
