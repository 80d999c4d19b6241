[NOTICE_NO_SOUND_CARD] = {"no_sound_card", .voids_gate = true,
    .words = "No sound card can be used, so thock simulates one. Its figures say nothing about "
             "this computer, and are never saved."},
[NOTICE_BUFFER_IGNORED] = {"buffer_ignored",
    .words = "On JACK the server alone sets the buffer."},
[NOTICE_HEADSET_MICROPHONE] = {"headset_microphone",
    .words = "\"{A}\" is a Bluetooth microphone. Using it puts the headset into call mode, whose "
             "delay is not what a game gets. Choose another microphone."},
[NOTICE_MAYBE_HEADSET] = {"headset_microphone",
    .words = "If \"{A}\" is a Bluetooth headset, using its microphone puts it into call mode, "
             "whose delay is not what a game gets. A wired one is fine."},
[NOTICE_MONITOR_INPUT] = {"monitor_input",
    .words = "\"{A}\" is a monitor: a copy of the sound that never leaves the computer. To "
             "measure speakers or headphones, choose a microphone or a cable as the input."},
[NOTICE_BUFFER_RAISED] = {"buffer_raised",
    .words = "The sound kept breaking up, so thock lengthened its buffer to {0} ms. That buffer "
             "is part of the delay that it measures."},
[NOTICE_INTERRUPTED] = {"interrupted", .voids_gate = true,
    .words = "Stopped early. The result covers the time until then."},
[NOTICE_IMPLAUSIBLE_REPORT] = {"implausible_report",
    .words = "The driver says that the output takes {0.1} ms, more than the whole round trip. A "
             "game that trusts it will correct too much."},
[NOTICE_NO_USABLE_REPORT] = {"implausible_report",
    .words = "The driver gives no usable figure for its delay, so the output's share is less "
             "certain. The round trip does not depend on it."},
[NOTICE_RATE_CHANGED] = {"rate_changed",
    .words = "\"{A}\" does not take {0} Hz, so {1} Hz was used."},
[NOTICE_HOST_CHANGED] = {"host_changed",
    .words = "WASAPI did not work, so thock plays through {A}, which adds a delay that most games "
             "do not have."},
[NOTICE_NO_OUTPUT] = {"no_sound_card",
    .words = "No sound card was found. Plug one in, or start the sound server."},
[NOTICE_DEFAULT_BUSY] = {"default_busy", .voids_gate = true,
    .words = "Another program holds the default sound card, so thock uses \"{A}\". Close that "
             "program to use the default."},
[NOTICE_ONLY_CARD_BUSY] = {"default_busy", .voids_gate = true,
    .words = "Another program holds the sound card. Close it, and try again."},
[NOTICE_NO_PLUG_IN] = {"no_plug_in", .voids_gate = true,
    .words = "Games play through the sound server, which thock cannot reach without ALSA's "
             "plug-in. Install libasound2-plugins (on Fedora alsa-plugins-pulseaudio, on Arch "
             "alsa-plugins)."},
[NOTICE_DEVICE_HELP] = {"advice", .is_advice = true,
    .terminal = "`thock devices` lists the devices, `thock doctor` checks them, and --device "
                "virtual simulates one."},
