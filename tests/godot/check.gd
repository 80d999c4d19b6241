## What the tests and the benchmark share. Each is a SceneTree whose run() may await.
extends SceneTree

const ClickTrack: GDScript = preload("res://addons/thock/click_track.gd")
const SongClock: GDScript = preload("res://addons/thock/song_clock.gd")

## Longer than the sound server's two blocks.
const STALL_S: float = 0.011

var _failures: int = 0
var _is_running: bool = true


func _initialize() -> void:
	OS.low_processor_usage_mode_sleep_usec = 2000 # How a Godot with no window paces its frames.
	await process_frame
	var watcher: Thread = Thread.new()
	watcher.start(_watch_for_stalls)
	await run()
	_is_running = false
	watcher.wait_to_finish()
	for child: Node in root.get_children():
		child.queue_free()
	await wait(0.3) # The mixer lets go of its playbacks.
	print("FAILED" if _failures else "PASSED")
	quit(1 if _failures else 0)


# A machine that holds this thread up breaks the sound too. scripts/test-godot then tries again.
func _watch_for_stalls() -> void:
	while _is_running:
		var before_s: float = ticks_s()
		OS.delay_msec(2)
		if ticks_s() - before_s > STALL_S:
			print("STALLED")
			return


func run() -> void:
	await process_frame


func check(holds: bool, what: String) -> void:
	print("  ok    " if holds else "  WRONG ", what)
	_failures += int(not holds)


func check_near(value_ms: float, truth_ms: float, limit_ms: float, what: String) -> void:
	check(absf(value_ms - truth_ms) <= limit_ms,
			"%s: %.2f ms, for %.1f ± %.1f" % [what, value_ms, truth_ms, limit_ms])


func wait(seconds: float) -> void:
	await create_timer(seconds).timeout


func ticks_s() -> float:
	return Time.get_ticks_usec() / 1e6


func add_clock(stream: AudioStream) -> SongClock:
	var clock: SongClock = SongClock.new()
	clock.player = AudioStreamPlayer.new()
	clock.player.stream = stream
	root.add_child(clock.player)
	root.add_child(clock)
	return clock


func use_output(sink: String, clock: SongClock) -> void:
	OS.execute("pactl", ["set-default-sink", sink])
	await clock.output_changed


static func press(action: StringName) -> void:
	for is_down: bool in [true, false]:
		var event: InputEventAction = InputEventAction.new()
		event.action = action
		event.pressed = is_down
		Input.parse_input_event(event)


static func median(values: Array[float]) -> float:
	var sorted: Array[float] = values.duplicate()
	sorted.sort()
	return sorted[sorted.size() >> 1] if sorted else NAN
