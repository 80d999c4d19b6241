## Whatever is done to the song, each click is heard when the judging time says so.
extends "check.gd"

const Ear: GDScript = preload("ear.gd")

const CLICK_S: float = 0.25
const SONG_S: float = 20.0
const DELAY_MS: float = 150.0
## A position moves by the resampler's 128 frames, which take 4.1 ms at the slowest speed here.
const LIMIT_MS: float = 7.0

var _clock: SongClock
var _errors_ms: Array[float] = []
var _backward_steps: int = 0
var _last_s: Array[float] = [-INF, -INF, -INF]
var _farthest_s: float = 0.0


func run() -> void:
	var pitches_hz: Dictionary = {}
	for click: int in range(1, roundi(SONG_S / CLICK_S)):
		pitches_hz[click * CLICK_S] = 1500.0
	var song: AudioStreamWAV = ClickTrack.make(pitches_hz, SONG_S)
	song.loop_mode = AudioStreamWAV.LOOP_FORWARD
	song.loop_begin = song.mix_rate
	song.loop_end = roundi(SONG_S * song.mix_rate)
	_clock = add_clock(song)
	var player: AudioStreamPlayer = _clock.player
	var ear: Ear = Ear.new("wired", DELAY_MS)
	root.add_child(ear)
	ear.heard.connect(_on_heard)
	_clock.offsets.audio_ms = DELAY_MS + 70.0
	process_frame.connect(_on_frame)
	await wait(2.0)

	player.play()
	check(_clock.get_judge_time() < -DELAY_MS / 1000.0, "a key before the song is heard is early")
	await wait(2.0)
	_clock.offsets.audio_ms += median(_errors_ms)
	await wait(0.3)
	_errors_ms.clear()
	await expect("playing", 0)

	player.stream_paused = true
	await wait(0.6)
	var held_s: float = _clock.get_judge_time()
	await wait(0.4)
	check(_clock.get_judge_time() == held_s, "a pause holds the time")
	player.stream_paused = false
	await expect("a pause", 0)
	paused = true
	await wait(0.5)
	paused = false
	await expect("a pause of the tree", 0)

	for speed: float in [1.5, 0.7, 1.0]:
		player.pitch_scale = speed
		await expect("a speed of %.1f" % speed, 0)
	AudioServer.playback_speed_scale = 1.25
	await expect("the server's speed", 0)
	AudioServer.playback_speed_scale = 1.0
	await expect("its return", 0)

	await seek(2.1)
	await expect("a seek back", 3)
	await seek(SONG_S - 1.1)
	await expect("a seek ahead, and the loop", 3)

	player.stop()
	await wait(0.5)
	_errors_ms.clear()
	player.play()
	check(_clock.get_judge_time() < 0.0, "a new start has none of the old time")
	await expect("a new start", 3)
	process_frame.disconnect(_on_frame)
	ear.heard.disconnect(_on_heard)


# What was mixed before the seek is still heard for a while, and is no longer in the song.
func seek(to_s: float) -> void:
	_clock.player.seek(to_s)
	await wait(_clock.offsets.audio_ms / 1000.0 + 0.03)
	_errors_ms.clear()


# The three times go back once each for every rewind.
func expect(what: String, backward_steps: int) -> void:
	await wait(1.6)
	var worst_ms: float = maxf(_errors_ms.max(), -_errors_ms.min()) if _errors_ms else INF
	check(worst_ms <= LIMIT_MS and _errors_ms.size() >= 4 and _backward_steps == backward_steps
			and _farthest_s < CLICK_S / 2,
			"%s: %d clicks within %.2f ms, %d steps back" % [
					what, _errors_ms.size(), worst_ms, _backward_steps])
	_errors_ms.clear()
	_backward_steps = 0


func _on_heard(at_s: float) -> void:
	var speed: float = _clock.player.pitch_scale * AudioServer.playback_speed_scale
	var judged_s: float = _clock.get_judge_time() - (ticks_s() - at_s) * speed
	_errors_ms.append(1000.0 * (judged_s - snappedf(judged_s, CLICK_S)) / speed)


func _on_frame() -> void:
	var times_s: Array[float] = [
			_clock.get_song_time(), _clock.get_judge_time(), _clock.get_draw_time()]
	for index: int in times_s.size():
		_backward_steps += int(times_s[index] < _last_s[index])
	_last_s = times_s
	# The clicks all sound alike, so this shows that the clock is at the right one.
	var gap_s: float = absf(times_s[0] - _clock.player.get_playback_position())
	if _clock.player.playing and gap_s < SONG_S - 2.0:
		_farthest_s = maxf(_farthest_s, gap_s)
