"""The model as hills over the plane, drawn without OpenGL."""
