## How much sound Godot has mixed, which no pause, seek or loop of a song interrupts.
## Godot does not tell, so this plays a loop of silence and counts its laps.
extends AudioStreamPlayer

const Native: GDScript = preload("native.gd")
const LAP_FRAMES: int = 1 << 17

## As of the last read(): to the end of the latest block, and smoothly to that moment.
var mixed_s: float = 0.0
var now_s: float = 0.0

var _clock: RefCounted = Native.create()
var _position_s: float = 0.0


func _init() -> void:
	var silence: PackedByteArray = []
	silence.resize(LAP_FRAMES)
	silence.fill(0)
	var lap: AudioStreamWAV = AudioStreamWAV.new()
	lap.mix_rate = roundi(AudioServer.get_mix_rate())
	lap.data = silence
	lap.loop_mode = AudioStreamWAV.LOOP_FORWARD
	lap.loop_end = LAP_FRAMES
	stream = lap
	autoplay = true


## Call it with the AudioServer locked, so that no mix comes between the readings.
func read() -> void:
	if not is_equal_approx(pitch_scale * AudioServer.playback_speed_scale, 1.0):
		pitch_scale = 1.0 / AudioServer.playback_speed_scale
	var position_s: float = get_playback_position()
	mixed_s += fposmod(position_s - _position_s, stream.get_length())
	_position_s = position_s
	var since_mix_s: float = AudioServer.get_time_since_last_mix()
	var ticks_s: float = Time.get_ticks_usec() / 1e6
	now_s = _clock.clock_update(mixed_s, ticks_s - since_mix_s, ticks_s).time_s
