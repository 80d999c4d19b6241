## Clicks, each on its exact sample, as a stream for Godot's mixer.
extends RefCounted

const Native: GDScript = preload("native.gd")
const PEAK: float = 0.5 * 32767


## `pitches_hz` maps each click's time to its pitch. Clicks must be 25 ms apart.
static func make(pitches_hz: Dictionary, length_s: float) -> AudioStreamWAV:
	var rate: int = roundi(AudioServer.get_mix_rate())
	var bytes: PackedByteArray = []
	bytes.resize(2 * roundi(length_s * rate))
	bytes.fill(0)
	var clicks: Dictionary = {}
	for at_s: float in pitches_hz:
		var pitch_hz: float = pitches_hz[at_s]
		if not clicks.has(pitch_hz):
			clicks[pitch_hz] = Native.create().make_click(rate, pitch_hz).values()
		var frame: int = roundi(at_s * rate)
		for sample: float in clicks[pitch_hz]:
			bytes.encode_s16(2 * frame, roundi(sample * PEAK))
			frame += 1
	var track: AudioStreamWAV = AudioStreamWAV.new()
	track.format = AudioStreamWAV.FORMAT_16_BITS
	track.mix_rate = rate
	track.data = bytes
	return track
