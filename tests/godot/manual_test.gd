## The script of "In five minutes" in docs/godot.md, which scripts/test-godot has saved.
extends "check.gd"


func run() -> void:
	root.size = Vector2i(1152, 648)
	var game: Node2D = Node2D.new()
	game.set_script(load("res://game.gd"))
	var music: AudioStreamPlayer = AudioStreamPlayer.new()
	music.name = "Music"
	music.stream = ClickTrack.make({}, 10.0)
	var clock: ThockSongClock = ThockSongClock.new()
	clock.name = "Clock"
	clock.player = music
	game.add_child(music)
	game.add_child(clock)
	root.add_child(game)
	await wait(0.2)
	var screens: Array[Node] = game.find_children("*", "ThockCalibration", true, false)
	check(screens.size() == 1 and screens[0].size == root.get_visible_rect().size,
			"the first start fills the window with the calibration screen")
	press(&"ui_cancel")
	await wait(1.0)
	press(&"ui_accept")
	await wait(0.1)
	check_near(1000.0 * clock.get_song_time(), 1100.0, 150.0, "then the song plays")
