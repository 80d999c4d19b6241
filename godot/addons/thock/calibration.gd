## The calibration screen. Add it over the game; it saves each result, and frees itself when done.
class_name ThockCalibration
extends Control

## The player has left the screen. Every [ThockSongClock] has the new offsets.
signal finished
## A step has ended. `refusal` is empty if its result was saved.
signal step_ended(step: Step, refusal: String)

enum Step { NONE, SOUND, SIGHT, DIAL }

const Ball: GDScript = preload("ball.gd")
const ClickTrack: GDScript = preload("click_track.gd")
const Native: GDScript = preload("native.gd")
const Offsets: GDScript = preload("offsets.gd")
const SongClock: GDScript = preload("song_clock.gd")

const MENU_TAPS: Array[StringName] = [&"ui_accept", &"ui_left", &"ui_right", &"ui_up", &"ui_down"]
const FIRST_BEAT_S: float = 2.0
const TAIL_S: float = 10.0 # For taps that come late, and to see that they stop.
const STRESSED_HZ: float = 2000.0
const PLAIN_HZ: float = 1500.0
const DIAL_REACH_MS: float = 300.0
## A tap for the bar that never comes must not start the next step.
const STRAY_TAPS_MS: int = 1200
const MARGIN_PX: Vector2 = Vector2(16, 16)
const INSTRUCTIONS: Dictionary = {
	Step.SOUND: "Tap with the clicks: tap, tap, tap, rest.\nUse the key or button that you play with.",
	Step.SIGHT: "Tap as the ball lands: tap, tap, tap, rest.",
	Step.DIAL: "Turn the dial until the ball lands on the click.",
}

## The actions that tap. With none: all of the game's own, ui_accept and the four directions.
@export var tap_actions: Array[StringName] = []
## The bus of the game's music, so that the delay of its effects is in the result.
@export var bus: StringName = &"Master"

var step: Step = Step.NONE

var _run: RefCounted = Native.create()
var _deaf_until_ms: int = 0

@onready var _clock: SongClock = %Clock
@onready var _clicks: AudioStreamPlayer = %Clicks
@onready var _ball: Ball = %Ball
@onready var _dial: HSlider = %Dial
@onready var _message: Label = %Message
@onready var _buttons: Dictionary = {
	Step.SOUND: %Sound, Step.SIGHT: %Sight, Step.DIAL: %FineTune, Step.NONE: %Done}


func _ready() -> void:
	if tap_actions.is_empty():
		tap_actions = MENU_TAPS.duplicate()
		for action: StringName in InputMap.get_actions():
			if not action.begins_with("ui_"):
				tap_actions.append(action)
	for each: Step in INSTRUCTIONS:
		_buttons[each].pressed.connect(start.bind(each))
	resized.connect(_fit)
	$Panel.minimum_size_changed.connect(_fit)
	_fit()
	%Done.pressed.connect(_leave)
	%Back.pressed.connect(_show_menu.bind(""))
	%Keep.pressed.connect(_keep_dial)
	_clock.output_changed.connect(_show_menu.bind(tr("The sound has moved to another output.")))
	_show_menu(tr("Start with Sound. Each step takes about 20 seconds."))


# A theme's panel may let the game show through, and its movement would mislead the eye.
func _draw() -> void:
	draw_rect(Rect2(Vector2.ZERO, size), Color(RenderingServer.get_default_clear_color(), 1.0))


func _notification(what: int) -> void:
	if what == NOTIFICATION_APPLICATION_FOCUS_OUT and step != Step.NONE:
		_show_menu(tr("Stopped, since the window lost the focus."))


func _input(event: InputEvent) -> void:
	if Time.get_ticks_msec() < _deaf_until_ms and _action_of(event) >= 0:
		accept_event()
	elif event.is_action_pressed(&"ui_cancel"):
		accept_event()
		if step == Step.NONE:
			_leave()
		else:
			_show_menu("")
	elif step == Step.DIAL:
		if event.is_action_pressed(&"ui_accept") and _dial.has_focus():
			accept_event()
			_keep_dial()
	elif step != Step.NONE and _action_of(event) >= 0 and not _is_on_back(event):
		accept_event()
		if not event.is_echo():
			var action: int = _action_of(event)
			var is_down: bool = event.is_action_pressed(tap_actions[action])
			_run.taps_key(action, is_down, _clock.get_song_time())


func _process(_delta: float) -> void:
	if step == Step.NONE:
		return
	var now_s: float = _clock.get_song_time()
	if step == Step.DIAL:
		_ball.time_s = now_s - _dial.value / 1000.0
		%Reading.text = "%+d ms" % _dial.value
		return
	_ball.time_s = now_s
	var run: Dictionary = _run.taps_update(now_s)
	%Progress.value = run.fraction
	_message.text = tr("Leave out every fourth beat." if run.taps_in_rests else INSTRUCTIONS[step])
	_drop_cancelled_beats(now_s)
	if run.has("refusal"):
		_end(tr(run.refusal))
	elif run.has("offset_ms"):
		var margin_ms: int = ceili(run.margin_ms + 0.5) # The figure is rounded too.
		_save(run.offset_ms, tr("Saved: %+d ms, give or take %d.") % [roundi(run.offset_ms), margin_ms])


## Begins a step, as its button does.
func start(new_step: Step) -> void:
	step = new_step
	_run.taps_start(FIRST_BEAT_S)
	var pitches_hz: Dictionary = {}
	var beat: Dictionary = _run.taps_next_beat(0.0)
	while not beat.is_empty():
		pitches_hz[beat.due_s] = STRESSED_HZ if beat.place == 0 else PLAIN_HZ
		beat = _run.taps_next_beat(beat.due_s + 0.001)
	_ball.beats_s.assign(pitches_hz.keys())

	var track: AudioStreamWAV = ClickTrack.make(pitches_hz, _ball.beats_s[-1] + TAIL_S)
	if step == Step.DIAL:
		# The second bar, from rest to rest, so that the ball has beats on both sides.
		var beat_s: float = _ball.beats_s[1] - _ball.beats_s[0]
		track.loop_mode = AudioStreamWAV.LOOP_FORWARD
		track.loop_begin = roundi((_ball.beats_s[3] - beat_s) * track.mix_rate)
		track.loop_end = roundi((_ball.beats_s[6] - beat_s) * track.mix_rate)
		var dial_ms: float = roundf(_clock.offsets.audio_ms - _clock.offsets.video_ms)
		_dial.min_value = -2 * Offsets.MAX_MS - DIAL_REACH_MS # Or it could hold the maximum up.
		_dial.max_value = dial_ms + DIAL_REACH_MS
		_dial.min_value = dial_ms - DIAL_REACH_MS
		_dial.value = dial_ms
	_clicks.stream = track
	_clicks.bus = bus
	_clicks.volume_db = -INF if step == Step.SIGHT else 0.0
	_clicks.play()
	_show(tr(INSTRUCTIONS[step]))
	if step == Step.DIAL:
		_dial.grab_focus()


# A pixel-art game's viewport is smaller than the page.
func _fit() -> void:
	var panel: Control = $Panel
	var room: Vector2 = size / (panel.get_combined_minimum_size() + MARGIN_PX)
	var factor: float = minf(1.0, minf(room.x, room.y)) if room.x * room.y > 0.0 else 1.0
	panel.scale = Vector2(factor, factor)
	panel.size = size / factor


func _action_of(event: InputEvent) -> int:
	for index: int in tap_actions.size():
		if event.is_action(tap_actions[index]):
			return index
	return -1


func _is_on_back(event: InputEvent) -> bool:
	return event is InputEventMouse and %Back.get_global_rect().has_point(event.position)


# A run that is sure ends with its bar. The track plays on in silence, since it is the clock.
func _drop_cancelled_beats(now_s: float) -> void:
	while _ball.beats_s[-1] > now_s and _run.taps_next_beat(_ball.beats_s[-1] - 0.001).is_empty():
		_ball.beats_s.pop_back()
	if now_s > _ball.beats_s[-1] + 0.1:
		_clicks.volume_db = -INF


func _keep_dial() -> void:
	if _dial.value == _dial.max_value - DIAL_REACH_MS:
		_show_menu(tr("The dial was not turned, so nothing has changed."))
	else:
		_save(_clock.offsets.audio_ms - _dial.value, tr("Saved."))


func _save(value_ms: float, report: String) -> void:
	var error: Error = _clock.offsets.save("audio_ms" if step == Step.SOUND else "video_ms", value_ms)
	if error != OK:
		_end(tr("The result could not be saved in %s. Check that the disk has room.")
				% OS.get_user_data_dir())
		return
	get_tree().call_group(SongClock.GROUP, &"reload_offsets")
	_end("", report)


func _end(refusal: String, report: String = "") -> void:
	var ended: Step = step
	_deaf_until_ms = 0 if step == Step.DIAL else Time.get_ticks_msec() + STRAY_TAPS_MS
	_show_menu(refusal + report)
	if not refusal:
		_buttons[Step.SIGHT if ended == Step.SOUND else Step.NONE].grab_focus()
	step_ended.emit(ended, refusal)


func _show_menu(message: String) -> void:
	var button: Button = _buttons[Step.SOUND if step == Step.NONE else step]
	step = Step.NONE
	_clicks.stop()
	var offsets: Offsets = _clock.offsets
	%Output.text = offsets.output
	%SoundValue.text = _describe(offsets.audio_ms, offsets.audio_source)
	%SightValue.text = _describe(offsets.video_ms, offsets.video_source)
	_show(message)
	button.grab_focus()


func _describe(offset_ms: float, source: Offsets.Source) -> String:
	match source:
		Offsets.Source.CALIBRATED:
			return "%+d ms" % roundi(offset_ms)
		Offsets.Source.PROFILE:
			return tr("%+d ms, from your thock profile") % roundi(offset_ms)
	return tr("Not calibrated")


func _show(message: String) -> void:
	_message.text = message
	%Menu.visible = step == Step.NONE
	%Done.visible = step == Step.NONE
	%Back.visible = step != Step.NONE
	_ball.visible = step in [Step.SIGHT, Step.DIAL]
	%Progress.visible = step in [Step.SOUND, Step.SIGHT]
	for part: Control in [_dial, %Reading, %Keep]:
		part.visible = step == Step.DIAL


func _leave() -> void:
	finished.emit()
	queue_free()
