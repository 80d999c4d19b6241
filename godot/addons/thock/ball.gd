## A ball that lands on each beat, in the theme's colour for text.
extends Control

const RADIUS: float = 18.0

var beats_s: Array[float] = []
var time_s: float = 0.0:
	set(value):
		time_s = value
		queue_redraw()


func _draw() -> void:
	var colour: Color = get_theme_color(&"font_color", &"Label")
	var landing: Vector2 = Vector2(size.x / 2, size.y - 2)
	draw_line(landing + Vector2(-4 * RADIUS, 0), landing + Vector2(4 * RADIUS, 0), colour, 3)
	draw_circle(landing - Vector2(0, RADIUS + height() * (size.y - 2 * RADIUS - 2)), RADIUS, colour)


## From 0 to 1. It rises and falls as a thrown ball does, and hangs at the top through a rest, so
## that every landing looks the same.
func height() -> float:
	if beats_s.size() < 2:
		return 1.0
	var next: int = clampi(beats_s.bsearch(time_s), 1, beats_s.size() - 1)
	var gap_s: float = minf(absf(beats_s[next] - time_s), absf(time_s - beats_s[next - 1]))
	var to_top: float = maxf(0.0, 1.0 - 2.0 * gap_s / (beats_s[1] - beats_s[0]))
	return 1.0 - to_top * to_top
