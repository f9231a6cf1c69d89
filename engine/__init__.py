"""Bayes Explorer's engine. The names exported here are its Python interface."""

from engine.analysis import Analysis
from engine.errors import InputError
from engine.points import Points, Role
from engine.scene import Scene, SceneClass
from engine.scene_file import load_scene, save_scene

__all__ = [
    "Analysis",
    "InputError",
    "Points",
    "Role",
    "Scene",
    "SceneClass",
    "load_scene",
    "save_scene",
]
