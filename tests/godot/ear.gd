## Hears the clicks that leave a sink, through a delay line. It knows nothing of the game's clocks.
extends Node

## `at_s` is when the click was heard, on Time's clock: within the last frame.
signal heard(at_s: float)

const RATE: int = 48000
const CHUNK_FRAMES: int = 48
const LOUD: float = 0.1
const QUIET_FRAMES: int = 3840
## The recording comes in blocks, so a click is in hand only that long after its time.
const BLOCK_S: float = 0.02
const RECENT_CHUNKS: int = 500

var _recorder: Dictionary
var _delay_s: float
var _thread: Thread = Thread.new()
var _is_listening: bool = true
var _lock: Mutex = Mutex.new()
var _in_line_s: Array[float] = []


func _init(sink: String, delay_ms: float) -> void:
	process_mode = PROCESS_MODE_ALWAYS
	_delay_s = BLOCK_S + delay_ms / 1000.0
	_recorder = OS.execute_with_pipe("parec", ["--device=%s.monitor" % sink, "--channels=1",
			"--format=float32le", "--rate=%d" % RATE, "--latency-msec=5"])
	_thread.start(_listen)


func _exit_tree() -> void:
	_is_listening = false
	_thread.wait_to_finish()
	OS.kill(_recorder.pid)


func _process(_delta: float) -> void:
	_lock.lock()
	var is_due: bool = _in_line_s and _in_line_s[0] <= Time.get_ticks_usec() / 1e6
	var at_s: float = _in_line_s.pop_front() if is_due else 0.0
	_lock.unlock()
	if is_due:
		heard.emit(at_s)


func _listen() -> void:
	var sound: FileAccess = _recorder.stdio
	var frame: int = 0
	var loud_frame: int = -QUIET_FRAMES
	var starts_s: Array[float] = [] # By each recent chunk's arrival. The earliest is the truest.
	while _is_listening:
		var samples: PackedFloat32Array = sound.get_buffer(4 * CHUNK_FRAMES).to_float32_array()
		if samples.is_empty():
			return
		starts_s.append(Time.get_ticks_usec() / 1e6 - float(frame + samples.size()) / RATE)
		if starts_s.size() > RECENT_CHUNKS:
			starts_s.pop_front()
		for sample: float in samples:
			if absf(sample) > LOUD:
				if frame - loud_frame >= QUIET_FRAMES:
					_lock.lock()
					_in_line_s.append(starts_s.min() + float(frame) / RATE + _delay_s)
					_lock.unlock()
				loud_frame = frame
			frame += 1
