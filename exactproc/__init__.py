"""Exact symbolic verification of hidden Markov models.

Every answer is true at every parameter value it is stated for, and what is not established is
called unknown.
"""

from exactproc import catalog, certificates
from exactproc.algebra.calculus import derivative, limit, taylor
from exactproc.algebra.extrema import Extremum, maximize, minimize
from exactproc.algebra.proving import prove, solve
from exactproc.algebra.reading import log, region, sqrt, value
from exactproc.algebra.truncations import TaylorSeries
from exactproc.algebra.values import Region, Value
from exactproc.algebra.verdicts import Verdict
from exactproc.catalog.graphs.families import machines
from exactproc.claims import checked, claim, for_all, not_verified, shown
from exactproc.errors import Error, InputError, LimitError, UndecidedError
from exactproc.formats import load, save
from exactproc.jobs.sweeps import sweep
from exactproc.jobs.tasks import Failure
from exactproc.models.hmm import HMM
from exactproc.models.oom import OOM
from exactproc.numerics import belief_array, sample
from exactproc.render import notebook as _notebook  # registers how results look in Jupyter
from exactproc.render.diagrams import draw
from exactproc.render.measures import table
from exactproc.render.model_tables import matrix_table, update_table, word_table
from exactproc.render.plots import plot
from exactproc.render.tables import Table
from exactproc.theory.beliefs import belief_distribution
from exactproc.theory.causal.bidirectional import bidirectional_machine
from exactproc.theory.causal.histories import finite_history_states
from exactproc.theory.causal.states import causal_states, effect_distribution, epsilon_machine
from exactproc.theory.channels import information_rate, through_channel
from exactproc.theory.cones import cone_hmm, generates, is_invariant_cone
from exactproc.theory.constructions import mixture, reverse, stationary
from exactproc.theory.decomposition import ergodic_components
from exactproc.theory.dimension import canonical_oom, dimension, hankel_matrix
from exactproc.theory.equivalence import equivalent
from exactproc.theory.information import entropy, mutual_information, relative_entropy
from exactproc.theory.invariant import invariant_distribution, is_invariant
from exactproc.theory.isomorphism import isomorphic
from exactproc.theory.lumping import lump
from exactproc.theory.measures.anatomy import (
    bound_information,
    elusive_information,
    enigmatic_information,
    ephemeral_information,
    exogenous_information,
    predicted_information,
)
from exactproc.theory.measures.bidirectional import bidirectional_complexity
from exactproc.theory.measures.blocks import (
    block_entropy,
    block_entropy_curve,
    block_information,
    block_information_curve,
)
from exactproc.theory.measures.complexity import statistical_complexity
from exactproc.theory.measures.convergence import synchronization_information, transient_information
from exactproc.theory.measures.crypticity import crypticity
from exactproc.theory.measures.divergence import cross_entropy_rate, relative_entropy_rate
from exactproc.theory.measures.excess import excess_entropy
from exactproc.theory.measures.functionals import is_entropy_based
from exactproc.theory.measures.generative import best_generator, generative_complexity
from exactproc.theory.measures.myopic import myopic_entropy
from exactproc.theory.measures.orders import cryptic_order, markov_order
from exactproc.theory.measures.rate import entropy_rate
from exactproc.theory.measures.uncertainty import uncertainty
from exactproc.theory.memories.canonical import canonical_memory
from exactproc.theory.memories.induced import induced_hmm, memory_probability, memory_process
from exactproc.theory.memories.information import memory_distribution, memory_information
from exactproc.theory.memories.kinds import Memory
from exactproc.theory.memories.markov import determinism_properties, is_markov_memory
from exactproc.theory.memories.sufficiency import (
    is_predictive,
    is_strongly_predictive,
    is_sufficient,
    is_sufficient_at_each_length,
)
from exactproc.theory.observability import (
    constant_future,
    constant_uncertainty,
    is_state_observable,
)
from exactproc.theory.operators import as_oom, operator, output_kernel, rectangle_probability
from exactproc.theory.prediction import prediction_dynamic, prediction_hmm
from exactproc.theory.predictor import predictor
from exactproc.theory.ranks import rank
from exactproc.theory.runs import by_cases
from exactproc.theory.unifilar import is_unifilar
from exactproc.theory.updates import update_map
from exactproc.theory.words import belief, probability, word_distribution

__version__ = "0.1.0"

__all__ = [
    "HMM",
    "OOM",
    "Error",
    "Extremum",
    "Failure",
    "InputError",
    "LimitError",
    "Memory",
    "Region",
    "Table",
    "TaylorSeries",
    "UndecidedError",
    "Value",
    "Verdict",
    "as_oom",
    "belief",
    "belief_array",
    "belief_distribution",
    "best_generator",
    "bidirectional_complexity",
    "bidirectional_machine",
    "block_entropy",
    "block_entropy_curve",
    "block_information",
    "block_information_curve",
    "bound_information",
    "by_cases",
    "canonical_memory",
    "canonical_oom",
    "catalog",
    "causal_states",
    "certificates",
    "checked",
    "claim",
    "cone_hmm",
    "constant_future",
    "constant_uncertainty",
    "cross_entropy_rate",
    "cryptic_order",
    "crypticity",
    "derivative",
    "determinism_properties",
    "dimension",
    "draw",
    "effect_distribution",
    "elusive_information",
    "enigmatic_information",
    "entropy",
    "entropy_rate",
    "ephemeral_information",
    "epsilon_machine",
    "equivalent",
    "ergodic_components",
    "excess_entropy",
    "exogenous_information",
    "finite_history_states",
    "for_all",
    "generates",
    "generative_complexity",
    "hankel_matrix",
    "induced_hmm",
    "information_rate",
    "invariant_distribution",
    "is_entropy_based",
    "is_invariant",
    "is_invariant_cone",
    "is_markov_memory",
    "is_predictive",
    "is_state_observable",
    "is_strongly_predictive",
    "is_sufficient",
    "is_sufficient_at_each_length",
    "is_unifilar",
    "isomorphic",
    "limit",
    "load",
    "log",
    "lump",
    "machines",
    "markov_order",
    "matrix_table",
    "maximize",
    "memory_distribution",
    "memory_information",
    "memory_probability",
    "memory_process",
    "minimize",
    "mixture",
    "mutual_information",
    "myopic_entropy",
    "not_verified",
    "operator",
    "output_kernel",
    "plot",
    "predicted_information",
    "prediction_dynamic",
    "prediction_hmm",
    "predictor",
    "probability",
    "prove",
    "rank",
    "rectangle_probability",
    "region",
    "relative_entropy",
    "relative_entropy_rate",
    "reverse",
    "sample",
    "save",
    "shown",
    "solve",
    "sqrt",
    "stationary",
    "statistical_complexity",
    "sweep",
    "synchronization_information",
    "table",
    "taylor",
    "through_channel",
    "transient_information",
    "uncertainty",
    "update_map",
    "update_table",
    "value",
    "word_distribution",
    "word_table",
]
