# The public names. Type checkers read this file, and `__init__.py` loads each name on first use.

from . import catalog as catalog
from . import certificates as certificates
from . import claims as claims
from . import errors as errors
from . import formats as formats
from .algebra.calculus import derivative as derivative
from .algebra.calculus import limit as limit
from .algebra.calculus import taylor as taylor
from .algebra.extrema import Extremum as Extremum
from .algebra.extrema import maximize as maximize
from .algebra.extrema import minimize as minimize
from .algebra.proving import prove as prove
from .algebra.proving import solve as solve
from .algebra.reading import log as log
from .algebra.reading import region as region
from .algebra.reading import sqrt as sqrt
from .algebra.reading import value as value
from .algebra.truncations import TaylorSeries as TaylorSeries
from .algebra.values import Region as Region
from .algebra.values import Value as Value
from .algebra.verdicts import Verdict as Verdict
from .catalog.graphs.families import machines as machines
from .claims import checked as checked
from .claims import claim as claim
from .claims import for_all as for_all
from .claims import not_verified as not_verified
from .claims import shown as shown
from .errors import Error as Error
from .errors import InputError as InputError
from .errors import LimitError as LimitError
from .errors import UndecidedError as UndecidedError
from .formats import load as load
from .formats import save as save
from .jobs.sweeps import sweep as sweep
from .jobs.tasks import Failure as Failure
from .models.hmm import HMM as HMM
from .models.oom import OOM as OOM
from .numerics import belief_array as belief_array
from .numerics import sample as sample
from .render.diagrams import draw as draw
from .render.measures import table as table
from .render.model_tables import matrix_table as matrix_table
from .render.model_tables import update_table as update_table
from .render.model_tables import word_table as word_table
from .render.plots import plot as plot
from .render.tables import Table as Table
from .theory.beliefs import belief_distribution as belief_distribution
from .theory.causal.bidirectional import bidirectional_machine as bidirectional_machine
from .theory.causal.histories import finite_history_states as finite_history_states
from .theory.causal.states import causal_states as causal_states
from .theory.causal.states import effect_distribution as effect_distribution
from .theory.causal.states import epsilon_machine as epsilon_machine
from .theory.channels import information_rate as information_rate
from .theory.channels import through_channel as through_channel
from .theory.cones import cone_hmm as cone_hmm
from .theory.cones import generates as generates
from .theory.cones import is_invariant_cone as is_invariant_cone
from .theory.constructions import mixture as mixture
from .theory.constructions import reverse as reverse
from .theory.constructions import stationary as stationary
from .theory.decomposition import ergodic_components as ergodic_components
from .theory.dimension import canonical_oom as canonical_oom
from .theory.dimension import dimension as dimension
from .theory.dimension import hankel_matrix as hankel_matrix
from .theory.equivalence import equivalent as equivalent
from .theory.information import entropy as entropy
from .theory.information import mutual_information as mutual_information
from .theory.information import relative_entropy as relative_entropy
from .theory.invariant import invariant_distribution as invariant_distribution
from .theory.invariant import is_invariant as is_invariant
from .theory.isomorphism import isomorphic as isomorphic
from .theory.lumping import lump as lump
from .theory.measures.anatomy import bound_information as bound_information
from .theory.measures.anatomy import elusive_information as elusive_information
from .theory.measures.anatomy import enigmatic_information as enigmatic_information
from .theory.measures.anatomy import ephemeral_information as ephemeral_information
from .theory.measures.anatomy import exogenous_information as exogenous_information
from .theory.measures.anatomy import predicted_information as predicted_information
from .theory.measures.bidirectional import (
    bidirectional_complexity as bidirectional_complexity,
)
from .theory.measures.blocks import block_entropy as block_entropy
from .theory.measures.blocks import block_entropy_curve as block_entropy_curve
from .theory.measures.blocks import block_information as block_information
from .theory.measures.blocks import block_information_curve as block_information_curve
from .theory.measures.complexity import statistical_complexity as statistical_complexity
from .theory.measures.convergence import (
    synchronization_information as synchronization_information,
)
from .theory.measures.convergence import transient_information as transient_information
from .theory.measures.crypticity import crypticity as crypticity
from .theory.measures.divergence import cross_entropy_rate as cross_entropy_rate
from .theory.measures.divergence import relative_entropy_rate as relative_entropy_rate
from .theory.measures.excess import excess_entropy as excess_entropy
from .theory.measures.functionals import is_entropy_based as is_entropy_based
from .theory.measures.generative import best_generator as best_generator
from .theory.measures.generative import generative_complexity as generative_complexity
from .theory.measures.myopic import myopic_entropy as myopic_entropy
from .theory.measures.orders import cryptic_order as cryptic_order
from .theory.measures.orders import markov_order as markov_order
from .theory.measures.rate import entropy_rate as entropy_rate
from .theory.measures.uncertainty import uncertainty as uncertainty
from .theory.memories.canonical import canonical_memory as canonical_memory
from .theory.memories.induced import induced_hmm as induced_hmm
from .theory.memories.induced import memory_probability as memory_probability
from .theory.memories.induced import memory_process as memory_process
from .theory.memories.information import memory_distribution as memory_distribution
from .theory.memories.information import memory_information as memory_information
from .theory.memories.kinds import Memory as Memory
from .theory.memories.markov import determinism_properties as determinism_properties
from .theory.memories.markov import is_markov_memory as is_markov_memory
from .theory.memories.sufficiency import is_predictive as is_predictive
from .theory.memories.sufficiency import is_strongly_predictive as is_strongly_predictive
from .theory.memories.sufficiency import is_sufficient as is_sufficient
from .theory.memories.sufficiency import (
    is_sufficient_at_each_length as is_sufficient_at_each_length,
)
from .theory.observability import constant_future as constant_future
from .theory.observability import constant_uncertainty as constant_uncertainty
from .theory.observability import is_state_observable as is_state_observable
from .theory.operators import as_oom as as_oom
from .theory.operators import operator as operator
from .theory.operators import output_kernel as output_kernel
from .theory.operators import rectangle_probability as rectangle_probability
from .theory.prediction import prediction_dynamic as prediction_dynamic
from .theory.prediction import prediction_hmm as prediction_hmm
from .theory.predictor import predictor as predictor
from .theory.ranks import rank as rank
from .theory.runs import by_cases as by_cases
from .theory.unifilar import is_unifilar as is_unifilar
from .theory.updates import update_map as update_map
from .theory.words import belief as belief
from .theory.words import probability as probability
from .theory.words import word_distribution as word_distribution

__version__: str
