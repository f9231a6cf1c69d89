"""The tables of numbers that a lesson's text can quote."""

from engine.core.fact_table import FactTable
from engine.digits.families import FAMILIES
from engine.lessons import (
    anatomy_facts,
    digits_facts,
    learning_facts,
    model_facts,
    network_facts,
    predictive_facts,
    probe_facts,
    score_facts,
    step_facts,
    sweep_facts,
)
from engine.lessons.plane_analysis import PlaneAnalysis

PLANE = FactTable(
    score_facts.FACTS
    | probe_facts.FACTS
    | model_facts.FACTS
    | predictive_facts.FACTS
    | learning_facts.FACTS
    | step_facts.FACTS
    | sweep_facts.FACTS
    | anatomy_facts.FACTS,
    {
        "CLASS": lambda scene, _: scene.names,
        "ACTION": lambda scene, _: scene.actions,
        "AXIS": lambda *_: ("x", "y"),
        "N": lambda *_: tuple("123456789"),
        "SET": lambda *_: tuple(score_facts.SETS),
    },
    lambda analysis, precise: (analysis.scene, PlaneAnalysis(analysis, precise)),
)
DIGITS = FactTable(
    digits_facts.FACTS,
    {"DIGIT": lambda *_: tuple("0123456789"), "FAMILY": lambda *_: tuple(FAMILIES)},
    lambda analysis, _: (analysis.scene, analysis),
)
NETWORK = FactTable(
    network_facts.FACTS,
    {
        "NODE": lambda network, _: network.names,
        "STATE": lambda network, before: network.nodes[before[-1]].states,
    },
    lambda analysis, _: (analysis.network, analysis.beliefs),
)
