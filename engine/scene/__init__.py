"""The frozen scene, and the edits that turn one scene into another."""
