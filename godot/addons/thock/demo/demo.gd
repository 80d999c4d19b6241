## A small rhythm game: two lanes, judged and drawn by a ThockSongClock.
extends Control

signal judged(error_s: float)

const CALIBRATION: PackedScene = preload("../calibration.tscn")
const ClickTrack: GDScript = preload("../click_track.gd")
const SongClock: GDScript = preload("../song_clock.gd")

## Half a beat to a letter.
const CHART: String = "L.R.L.R.L.L.R...L.R.LRL.R.R.L...LL..RR..L.RLR.L.R"
const LETTER_S: float = 0.25
const LEAD_IN_S: float = 2.0
const PERFECT_S: float = 0.04
const HIT_S: float = 0.12
const PIXELS_PER_S: float = 300.0
## The layout needs this much room, and shrinks in a smaller viewport.
const LEAST_SIZE_PX: Vector2 = Vector2(520, 320)
const LANE_ACTIONS: Array[StringName] = [&"ui_left", &"ui_right"]
const LANE_HZ: Array[float] = [700.0, 1400.0]
const LANE_COLOURS: Array[Color] = [Color("ffc65c"), Color("5cd6c8")]

var _lanes: Array[Array] = [[], []] # The times of the notes that are still to come.
var _perfect: int = 0
var _notes: int = 0

@onready var _music: AudioStreamPlayer = $Music
@onready var _clock: SongClock = $Clock
@onready var _verdict: Label = $Hud/Verdict


func _ready() -> void:
	resized.connect(_fit)
	_fit()
	_show_menu()


func _process(_delta: float) -> void:
	var now_s: float = _clock.get_judge_time()
	for lane: Array in _lanes:
		if not lane.is_empty() and now_s > lane[0] + HIT_S:
			lane.pop_front()
			_verdict.text = "Miss"
	queue_redraw()


func _input(event: InputEvent) -> void:
	if not _music.playing:
		return
	if event.is_action_pressed(&"ui_cancel"):
		_show_menu()
	for index: int in _lanes.size():
		if event.is_action_pressed(LANE_ACTIONS[index]) and not _lanes[index].is_empty():
			_judge(_lanes[index])


func _draw() -> void:
	draw_rect(Rect2(Vector2.ZERO, size), Color("2b3145"))
	var room: Vector2 = size / $Hud.scale
	draw_set_transform(Vector2.ZERO, 0.0, $Hud.scale)
	var now_s: float = _clock.get_draw_time()
	for index: int in _lanes.size():
		var ring: Vector2 = Vector2(room.x / 2 + (index - 0.5) * 260, room.y - 90)
		draw_arc(ring, 30, 0, TAU, 48, LANE_COLOURS[index], 3, true)
		for note_s: float in _lanes[index]:
			draw_circle(ring - Vector2(0, (note_s - now_s) * PIXELS_PER_S), 24, LANE_COLOURS[index])


func play() -> void:
	var pitches_hz: Dictionary = {}
	for place: int in CHART.length():
		var index: int = "LR".find(CHART[place])
		if index >= 0:
			_lanes[index].append(LEAD_IN_S + place * LETTER_S)
			pitches_hz[_lanes[index][-1]] = LANE_HZ[index]
	_notes = pitches_hz.size()
	_perfect = 0
	_music.stream = ClickTrack.make(pitches_hz, 2 * LEAD_IN_S + CHART.length() * LETTER_S)
	_music.play()
	_verdict.text = ""
	$Hud/Score.text = ""
	$Hud/Menu.hide()


func calibrate() -> void:
	var screen: Control = CALIBRATION.instantiate()
	$Hud.hide()
	add_child(screen)
	await screen.finished
	$Hud.show()
	_show_menu()


func _fit() -> void:
	var factor: float = clampf(minf(size.x / LEAST_SIZE_PX.x, size.y / LEAST_SIZE_PX.y), 0.1, 1.0)
	$Hud.scale = Vector2(factor, factor)
	$Hud.position.y = 40 * factor
	$Hud.size.x = size.x / factor


func _judge(lane: Array) -> void:
	var error_s: float = _clock.get_judge_time() - lane[0]
	if absf(error_s) > HIT_S:
		return
	lane.pop_front()
	if absf(error_s) <= PERFECT_S:
		_perfect += 1
		_verdict.text = "Perfect"
	else:
		_verdict.text = "Late" if error_s > 0 else "Early"
	$Hud/Score.text = "%d of %d perfect\n%+d ms" % [_perfect, _notes, roundi(1000 * error_s)]
	judged.emit(error_s)


func _show_menu() -> void:
	_music.stop()
	_lanes = [[], []]
	_verdict.text = "thock demo"
	$Hud/Menu.show()
	$Hud/Menu/Play.grab_focus()
