"""Motion planning for a robot that slides among polygons."""
