## The screen's other steps, its refusals, and where the offsets come from. Needs no sound.
extends "check.gd"

const Calibration: GDScript = preload("res://addons/thock/calibration.gd")

## The run keeps the song's time, so a faster mixer shortens the test.
const HASTE: float = 4.0
const SIGHT_MS: float = 70.0

var _screen: Calibration


class Warnings extends Logger:
	var text: String = ""

	func _log_error(_function: String, _file: String, _line: int, code: String, _rationale: String,
			_notifies: bool, _type: int, _traces: Array[ScriptBacktrace]) -> void:
		text += code


func run() -> void:
	check_profiles()
	check_files()
	await check_warnings()

	InputMap.add_action(&"drum")
	AudioServer.playback_speed_scale = HASTE
	_screen = load("res://addons/thock/calibration.tscn").instantiate()
	root.add_child(_screen)
	var offsets: ThockOffsets = _screen.get_node("%Clock").offsets
	await check_fit()

	var random: RandomNumberGenerator = RandomNumberGenerator.new()
	random.seed = 1
	var times_s: Array[float] = [2.0]
	while times_s[-1] < 50.0:
		times_s.append(times_s[-1] + random.randf_range(0.25, 1.3))
	_screen.start(Calibration.Step.SOUND)
	await tap_at(times_s)
	check(not FileAccess.file_exists(ThockOffsets.PATH), "random taps: " + message())

	_screen.start(Calibration.Step.SIGHT)
	await tap_at([])
	check(not FileAccess.file_exists(ThockOffsets.PATH), "no taps: " + message())

	await wait(Calibration.STRAY_TAPS_MS / 1000.0)
	AudioServer.playback_speed_scale = 1.0
	_screen.start(Calibration.Step.SIGHT)
	await tap_at(_screen.get_node("%Ball").beats_s, SIGHT_MS / 1000.0)
	# From drawing the ball until the tap arrives takes two or three frames of 2 ms.
	check_near(offsets.video_ms, SIGHT_MS + 5.0, 5.0, "tapping the game's own action to the ball")

	await wait(Calibration.STRAY_TAPS_MS / 1000.0)
	var video_ms: float = offsets.video_ms
	await turn_dial(0)
	check(offsets.video_ms == video_ms, message())
	await turn_dial(7)
	check_near(offsets.video_ms, video_ms - 7.0, 0.55, "after 7 clicks of the dial, video")


func check_fit() -> void:
	var demo: Control = load("res://addons/thock/demo/demo.tscn").instantiate()
	root.add_child(demo)
	for size: Vector2i in [Vector2i(320, 180), Vector2i(640, 360), Vector2i(1152, 648)]:
		root.size = size
		_screen.start(Calibration.Step.DIAL)
		await wait(0.1)
		var page: Rect2 = _screen.get_node("Panel/Page").get_global_rect()
		check(root.get_visible_rect().encloses(page) and page.size.y > 0.6 * size.y,
				"the tallest page fits in %s" % size)
		var hud: Rect2 = demo.get_node("Hud").get_global_rect()
		check(hud.position.x == 0 and absf(hud.size.x - size.x) < 1 and hud.end.y < 0.6 * size.y,
				"the demo's menu fits above its rings")
	demo.free()


func check_warnings() -> void:
	var warnings: Warnings = Warnings.new()
	OS.add_logger(warnings)
	var stream: AudioStreamInteractive = AudioStreamInteractive.new()
	stream.clip_count = 1
	stream.set_clip_stream(0, ClickTrack.make({}, 30.0))
	var clock: SongClock = add_clock(stream)
	clock.player.play()
	var deadline_s: float = ticks_s() + 20.0
	while not warnings.text and ticks_s() < deadline_s:
		await process_frame
	check(warnings.text.count("tells no position") == 1, "a stream with no position is told of")
	clock.player.stop()
	clock.player = null
	clock.get_judge_time()
	clock.get_draw_time()
	check(warnings.text.count("Set its Player") == 1, "so is a missing player, once")
	OS.remove_logger(warnings)


func message() -> String:
	return _screen.get_node("%Message").text


func tap_at(times_s: Array[float], late_s: float = 0.0) -> void:
	var next: int = 0
	while _screen.step != Calibration.Step.NONE:
		if next < times_s.size() and _screen.get_node("%Ball").time_s >= times_s[next] + late_s:
			press(&"drum")
			next += 1
		await process_frame


func turn_dial(clicks: int) -> void:
	_screen.start(Calibration.Step.DIAL)
	await wait(0.1)
	for _click: int in clicks:
		press(&"ui_right")
	press(&"ui_accept")
	await wait(0.1)


func offsets_on(output: String) -> ThockOffsets:
	var offsets: ThockOffsets = ThockOffsets.new()
	offsets.load_for(output)
	return offsets


func write(path: String, text: String) -> void:
	DirAccess.make_dir_recursive_absolute(path.get_base_dir())
	FileAccess.open(path, FileAccess.WRITE).store_string(text)


func check_profiles() -> void:
	var path: String = OS.get_config_dir().path_join("thock/tv.json")
	var profile: Dictionary = {"format": "thock-profile", "version": 1, "name": "tv",
			"output": "Télé", "audio_ms": 130.0, "audio_method": "manual", "video_ms": 40.0,
			"video_method": "manual"}
	write(path, JSON.stringify(profile))
	var lead_ms: float = 1000.0 * ThockOffsets.POSITION_LEAD_FRAMES / AudioServer.get_mix_rate()
	check_near(offsets_on("Télé").audio_ms, 130.0 + lead_ms, 0.01, "audio from thock's profile")
	check_near(offsets_on("Télé").video_ms, 40.0, 0.01, "video from it")
	check(offsets_on("Buds").audio_source == ThockOffsets.Source.GUESS, "not on another output")
	profile.output = "default"
	write(path, JSON.stringify(profile))
	check(offsets_on("Buds").audio_source == ThockOffsets.Source.PROFILE, "unless it names none")
	DirAccess.remove_absolute(path)


func check_files() -> void:
	var odd: String = "[a] \"Télé\" \\ 🎧"
	offsets_on(odd).save("audio_ms", 210.0)
	offsets_on("Cable").save("video_ms", 33.0)
	check(offsets_on(odd).audio_ms == 210.0, "an output's offset is kept under any name")
	check(offsets_on(odd).video_ms == 33.0, "the display's offset serves every output")
	var text: String = FileAccess.get_file_as_string(ThockOffsets.PATH)
	write(ThockOffsets.PATH, char(0xFEFF) + text.replace("\n", "\r\n") + "\r\n")
	check(offsets_on(odd).audio_ms == 210.0, "the file reads as Notepad saves it")

	for bad: String in [text.left(40), "[]", text.replace("210.0", "\"x\""),
			text.replace("210.0", "1e9"), '{"version": 2, "outputs": {}}', "[".repeat(100000)]:
		write(ThockOffsets.PATH, bad)
		var is_unused: bool = offsets_on(odd).audio_source == ThockOffsets.Source.GUESS
		offsets_on(odd).save("audio_ms", 5.0)
		check(is_unused and offsets_on(odd).audio_ms == 5.0
				and FileAccess.get_file_as_string(ThockOffsets.PATH + ".kept") == bad,
				"a bad file is set aside")
	DirAccess.remove_absolute(ThockOffsets.PATH)
