## The time in the song that [member player] plays: smooth, and with the player's offsets.
##
## Play, pause, seek, loop and change [member AudioStreamPlayer.pitch_scale] as usual. A time goes
## back only when the song does, and is below 0 until the song is heard. All are in seconds, and
## for the main thread.
class_name ThockSongClock
extends Node

## The system's sound moved to another output, whose [member offsets] now apply.
signal output_changed

const GROUP: StringName = &"thock_song_clocks"
const MixerClock: GDScript = preload("mixer_clock.gd")
const Native: GDScript = preload("native.gd")
const Offsets: GDScript = preload("offsets.gd")

## Longer than any offset.
const HISTORY_S: float = 12.0
## A stream that plays for this long and stays at 0 tells no position.
const STUCK_S: float = 1.0

enum Moment { MIXED, JUDGED, DRAWN }


# A stretch of the mixer's time through which the song runs at one speed. What is heard was mixed
# an offset ago, so after a pause or a loop the last stretch holds for that much longer.
class Segment:
	var start_s: float
	var speed: float
	var mixer_s: float # A point on its line.
	var song_s: float
	var highest_s: float = INF # Where the song paused or stopped.
	var rewinds: int = 0

	func at(moment_s: float) -> float:
		return minf(song_s + (moment_s - mixer_s) * speed, highest_s)


@export var player: AudioStreamPlayer

## The offsets in use, for the present output.
var offsets: Offsets = Offsets.new()

var _mixer: MixerClock = MixerClock.new()
var _clock: RefCounted = Native.create() # The song against the mixer's time.
var _segments: Array[Segment] = [Segment.new()]
var _playback_id: int = 0
var _position_s: float = 0.0
var _last_s: Array[float] = [0.0, 0.0, 0.0] # By Moment.
var _last_rewinds: Array[int] = [0, 0, 0]
var _warning: String = ""


func _init() -> void:
	process_mode = PROCESS_MODE_ALWAYS
	add_child(_mixer, false, INTERNAL_MODE_FRONT)
	add_to_group(GROUP)


func _enter_tree() -> void:
	var output: String = _output_name()
	offsets.load_for(output if output else AudioServer.output_device)


func _process(_delta: float) -> void:
	_read()
	var output: String = _output_name()
	if output and output != offsets.output:
		offsets.load_for(output)
		output_changed.emit()


## Where Godot's mixer is in the song, with no offset.
func get_song_time() -> float:
	return maxf(0.0, _time(Moment.MIXED, 0.0))


## Compare this with a note's time as soon as its key arrives.
func get_judge_time() -> float:
	return _time(Moment.JUDGED, offsets.audio_ms)


## Place the notes by this, once a frame.
func get_draw_time() -> float:
	return _time(Moment.DRAWN, offsets.audio_ms - offsets.video_ms)


## Reads the saved offsets again. The calibration scene calls this on every clock.
func reload_offsets() -> void:
	offsets.load_for(offsets.output)


func _time(moment: Moment, ago_ms: float) -> float:
	_read()
	if player == null:
		_warn("Set its Player to the AudioStreamPlayer of your song.")
	if _playback_id == 0: # No song yet. It will start from here.
		_last_s[moment] = minf(0.0, -ago_ms / 1000.0)
		return _last_s[moment]
	var moment_s: float = _mixer.now_s - ago_ms / 1000.0
	var index: int = _segments.size() - 1
	while index > 0 and _segments[index].start_s > moment_s:
		index -= 1
	var segment: Segment = _segments[index]
	if segment.rewinds > _last_rewinds[moment]:
		_last_rewinds[moment] = segment.rewinds
		_last_s[moment] = segment.at(moment_s)
	elif segment.rewinds == _last_rewinds[moment]:
		_last_s[moment] = maxf(_last_s[moment], segment.at(moment_s))
	return _last_s[moment]


func _read() -> void:
	if not is_inside_tree():
		return
	var before_s: float = _mixer.mixed_s
	var segment: Segment = _segments[-1]
	AudioServer.lock()
	_mixer.read()
	var has_song: bool = is_instance_valid(player) and (player.playing or player.stream_paused)
	var is_running: bool = has_song and player.playing
	var position_s: float = player.get_playback_position() if has_song else 0.0
	AudioServer.unlock()

	if not is_running:
		if has_song and position_s >= _position_s: # A pause fades out over one more block.
			segment.highest_s = position_s
		elif segment.highest_s == INF:
			segment.highest_s = segment.at(_mixer.mixed_s)
		return

	# Each play() and seek() makes a new playback.
	var playback_id: int = player.get_stream_playback().get_instance_id()
	var speed: float = player.pitch_scale * AudioServer.playback_speed_scale
	var has_rewound: bool = position_s < _position_s
	if (has_rewound or playback_id != _playback_id or speed != segment.speed
			or segment.highest_s != INF):
		segment = _begin_segment(speed, before_s, has_rewound)
		if playback_id != _playback_id: # The game has reset its notes, and wants no old time.
			_segments = [segment]
	elif _mixer.mixed_s == before_s:
		return
	if position_s == 0.0 and _position_s == 0.0 and (before_s - segment.start_s) * speed > STUCK_S:
		_warn("Its Player's stream tells no position. Use another kind of stream.")
	_playback_id = playback_id
	_position_s = position_s
	segment.mixer_s = _mixer.mixed_s
	segment.song_s = _clock.clock_update(position_s, _mixer.mixed_s, _mixer.mixed_s).time_s


# The change came after `before_s` of the mixer's time, and by its latest block.
func _begin_segment(speed: float, before_s: float, has_rewound: bool) -> Segment:
	var last: Segment = _segments[-1]
	var segment: Segment = Segment.new()
	segment.speed = speed
	segment.start_s = _mixer.mixed_s if has_rewound else before_s
	segment.rewinds = last.rewinds + int(has_rewound)
	while _segments.size() > 1 and _segments[1].start_s < before_s - HISTORY_S:
		_segments.pop_front()
	_segments.append(segment)
	_clock.clock_restart(speed)
	return segment


func _warn(advice: String) -> void:
	if advice != _warning:
		_warning = advice
		push_warning("The ThockSongClock \"%s\" stands still. %s" % [name, advice])


# Empty while the system names none.
func _output_name() -> String:
	if AudioServer.has_method(&"get_driver_name") and AudioServer.call(&"get_driver_name") == "Dummy":
		return "No sound device"
	if AudioServer.output_device != "Default":
		return AudioServer.output_device
	return _clock.system_output().name
