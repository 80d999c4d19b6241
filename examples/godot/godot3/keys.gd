# Space plays a click and lights the window: the least game that thock watch can time.
#   godot3-runner --path examples/godot/godot3 -s keys.gd [--trace=/tmp/keys.jsonl]
# With --trace it also records its first presses, to set thock trace beside thock watch.
extends SceneTree

const Demo: Script = preload("demo.gd")
const TRACED_PRESSES: int = 20

var trace: Node = Demo.ThockTrace.new()
var player: AudioStreamPlayer = AudioStreamPlayer.new()
var presses: int = 0


func _initialize() -> void:
	Engine.target_fps = 60
	OS.window_size = Vector2(320, 240)
	player.stream = Demo.make_click()
	root.add_child(player)
	root.add_child(trace)
	var path: String = Demo.trace_path("")
	if path != "" and trace.open(path) != OK:
		quit(1)


func _idle(_delta: float) -> bool:
	if Input.is_action_just_pressed("ui_select"):
		presses += 1
		if presses == TRACED_PRESSES + 1:
			trace.close()
		trace.play(trace.plan_sound("click"), player)
	var is_lit: bool = Input.is_action_pressed("ui_select")
	VisualServer.set_default_clear_color(Color.slategray if is_lit else Color.darkslategray)
	return false
