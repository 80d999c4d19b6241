## A robot calibrates by ear on two outputs, one with 150 ms added, and then plays the demo.
extends "check.gd"

const Calibration: GDScript = preload("res://addons/thock/calibration.gd")
const Ear: GDScript = preload("ear.gd")

const ADDED_MS: float = 150.0


func run() -> void:
	OS.low_processor_usage_mode_sleep_usec = 1000 # A key waits for the next frame.
	var demo: Control = load("res://addons/thock/demo/demo.tscn").instantiate()
	root.add_child(demo)
	var clock: SongClock = demo.get_node("Clock")

	var ear: Ear = robot_on("wired", 0.0)
	var wired_ms: float = await calibrate(demo)
	ear.queue_free()

	await use_output("buds", clock)
	check(clock.offsets.audio_source == ThockOffsets.Source.GUESS, "a new output has no offset")
	robot_on("buds", ADDED_MS)
	var buds_ms: float = await calibrate(demo)
	check_near(buds_ms - wired_ms, ADDED_MS, 5.0, "the offset grew by")

	var errors_ms: Array[float] = []
	demo.judged.connect(func(error_s: float) -> void: errors_ms.append(1000.0 * error_s))
	demo.play()
	await demo.get_node("Music").finished
	check(errors_ms.size() == demo.CHART.replace(".", "").length(), "every note was hit")
	check_near(median(errors_ms), 0.0, 5.0, "the median hit was late by")

	await use_output("wired", clock)
	check_near(clock.offsets.audio_ms, wired_ms, 0.0, "back on the first output, the offset is")


# It cannot tell the lanes apart, so it presses both.
func robot_on(sink: String, delay_ms: float) -> Ear:
	var ear: Ear = Ear.new(sink, delay_ms)
	ear.heard.connect(func(_at_s: float) -> void:
		press(&"ui_left")
		press(&"ui_right"))
	root.add_child(ear)
	return ear


func calibrate(demo: Control) -> float:
	demo.calibrate()
	var screen: Calibration = demo.get_child(-1)
	await wait(3.0) # The server's queue settles on a new output.
	press(&"ui_accept")
	var ending: Array = await screen.step_ended
	check(ending == [Calibration.Step.SOUND, ""], screen.get_node("%Message").text)
	press(&"ui_cancel")
	await screen.finished
	await process_frame
	return demo.get_node("Clock").offsets.audio_ms
