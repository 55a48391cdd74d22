# The public names. Type checkers read this file, and so does `__init__.py`.

from exactproc import catalog as catalog
from exactproc import certificates as certificates
from exactproc.algebra.calculus import derivative as derivative
from exactproc.algebra.calculus import limit as limit
from exactproc.algebra.calculus import taylor as taylor
from exactproc.algebra.extrema import Extremum as Extremum
from exactproc.algebra.extrema import maximize as maximize
from exactproc.algebra.extrema import minimize as minimize
from exactproc.algebra.proving import prove as prove
from exactproc.algebra.proving import solve as solve
from exactproc.algebra.reading import log as log
from exactproc.algebra.reading import region as region
from exactproc.algebra.reading import sqrt as sqrt
from exactproc.algebra.reading import value as value
from exactproc.algebra.truncations import TaylorSeries as TaylorSeries
from exactproc.algebra.values import Region as Region
from exactproc.algebra.values import Value as Value
from exactproc.algebra.verdicts import Verdict as Verdict
from exactproc.catalog.graphs.families import machines as machines
from exactproc.claims import checked as checked
from exactproc.claims import claim as claim
from exactproc.claims import for_all as for_all
from exactproc.claims import not_verified as not_verified
from exactproc.claims import shown as shown
from exactproc.errors import Error as Error
from exactproc.errors import InputError as InputError
from exactproc.errors import LimitError as LimitError
from exactproc.errors import UndecidedError as UndecidedError
from exactproc.formats import load as load
from exactproc.formats import save as save
from exactproc.jobs.sweeps import sweep as sweep
from exactproc.jobs.tasks import Failure as Failure
from exactproc.models.hmm import HMM as HMM
from exactproc.models.oom import OOM as OOM
from exactproc.numerics import belief_array as belief_array
from exactproc.numerics import sample as sample
from exactproc.render.diagrams import draw as draw
from exactproc.render.measures import table as table
from exactproc.render.model_tables import matrix_table as matrix_table
from exactproc.render.model_tables import update_table as update_table
from exactproc.render.model_tables import word_table as word_table
from exactproc.render.plots import plot as plot
from exactproc.render.tables import Table as Table
from exactproc.theory.beliefs import belief_distribution as belief_distribution
from exactproc.theory.causal.bidirectional import bidirectional_machine as bidirectional_machine
from exactproc.theory.causal.histories import finite_history_states as finite_history_states
from exactproc.theory.causal.states import causal_states as causal_states
from exactproc.theory.causal.states import effect_distribution as effect_distribution
from exactproc.theory.causal.states import epsilon_machine as epsilon_machine
from exactproc.theory.channels import information_rate as information_rate
from exactproc.theory.channels import through_channel as through_channel
from exactproc.theory.cones import cone_hmm as cone_hmm
from exactproc.theory.cones import generates as generates
from exactproc.theory.cones import is_invariant_cone as is_invariant_cone
from exactproc.theory.constructions import mixture as mixture
from exactproc.theory.constructions import reverse as reverse
from exactproc.theory.constructions import stationary as stationary
from exactproc.theory.decomposition import ergodic_components as ergodic_components
from exactproc.theory.dimension import canonical_oom as canonical_oom
from exactproc.theory.dimension import dimension as dimension
from exactproc.theory.dimension import hankel_matrix as hankel_matrix
from exactproc.theory.equivalence import equivalent as equivalent
from exactproc.theory.information import entropy as entropy
from exactproc.theory.information import mutual_information as mutual_information
from exactproc.theory.information import relative_entropy as relative_entropy
from exactproc.theory.invariant import invariant_distribution as invariant_distribution
from exactproc.theory.invariant import is_invariant as is_invariant
from exactproc.theory.isomorphism import isomorphic as isomorphic
from exactproc.theory.lumping import lump as lump
from exactproc.theory.measures.anatomy import bound_information as bound_information
from exactproc.theory.measures.anatomy import elusive_information as elusive_information
from exactproc.theory.measures.anatomy import enigmatic_information as enigmatic_information
from exactproc.theory.measures.anatomy import ephemeral_information as ephemeral_information
from exactproc.theory.measures.anatomy import exogenous_information as exogenous_information
from exactproc.theory.measures.anatomy import predicted_information as predicted_information
from exactproc.theory.measures.bidirectional import (
    bidirectional_complexity as bidirectional_complexity,
)
from exactproc.theory.measures.blocks import block_entropy as block_entropy
from exactproc.theory.measures.blocks import block_entropy_curve as block_entropy_curve
from exactproc.theory.measures.blocks import block_information as block_information
from exactproc.theory.measures.blocks import block_information_curve as block_information_curve
from exactproc.theory.measures.complexity import statistical_complexity as statistical_complexity
from exactproc.theory.measures.convergence import (
    synchronization_information as synchronization_information,
)
from exactproc.theory.measures.convergence import transient_information as transient_information
from exactproc.theory.measures.crypticity import crypticity as crypticity
from exactproc.theory.measures.divergence import cross_entropy_rate as cross_entropy_rate
from exactproc.theory.measures.divergence import relative_entropy_rate as relative_entropy_rate
from exactproc.theory.measures.excess import excess_entropy as excess_entropy
from exactproc.theory.measures.functionals import is_entropy_based as is_entropy_based
from exactproc.theory.measures.generative import best_generator as best_generator
from exactproc.theory.measures.generative import generative_complexity as generative_complexity
from exactproc.theory.measures.myopic import myopic_entropy as myopic_entropy
from exactproc.theory.measures.orders import cryptic_order as cryptic_order
from exactproc.theory.measures.orders import markov_order as markov_order
from exactproc.theory.measures.rate import entropy_rate as entropy_rate
from exactproc.theory.measures.uncertainty import uncertainty as uncertainty
from exactproc.theory.memories.canonical import canonical_memory as canonical_memory
from exactproc.theory.memories.induced import induced_hmm as induced_hmm
from exactproc.theory.memories.induced import memory_probability as memory_probability
from exactproc.theory.memories.induced import memory_process as memory_process
from exactproc.theory.memories.information import memory_distribution as memory_distribution
from exactproc.theory.memories.information import memory_information as memory_information
from exactproc.theory.memories.kinds import Memory as Memory
from exactproc.theory.memories.markov import determinism_properties as determinism_properties
from exactproc.theory.memories.markov import is_markov_memory as is_markov_memory
from exactproc.theory.memories.sufficiency import is_predictive as is_predictive
from exactproc.theory.memories.sufficiency import is_strongly_predictive as is_strongly_predictive
from exactproc.theory.memories.sufficiency import is_sufficient as is_sufficient
from exactproc.theory.memories.sufficiency import (
    is_sufficient_at_each_length as is_sufficient_at_each_length,
)
from exactproc.theory.observability import constant_future as constant_future
from exactproc.theory.observability import constant_uncertainty as constant_uncertainty
from exactproc.theory.observability import is_state_observable as is_state_observable
from exactproc.theory.operators import as_oom as as_oom
from exactproc.theory.operators import operator as operator
from exactproc.theory.operators import output_kernel as output_kernel
from exactproc.theory.operators import rectangle_probability as rectangle_probability
from exactproc.theory.prediction import prediction_dynamic as prediction_dynamic
from exactproc.theory.prediction import prediction_hmm as prediction_hmm
from exactproc.theory.predictor import predictor as predictor
from exactproc.theory.ranks import rank as rank
from exactproc.theory.runs import by_cases as by_cases
from exactproc.theory.unifilar import is_unifilar as is_unifilar
from exactproc.theory.updates import update_map as update_map
from exactproc.theory.words import belief as belief
from exactproc.theory.words import probability as probability
from exactproc.theory.words import word_distribution as word_distribution

__version__: str
