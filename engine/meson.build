# The modules that Cython compiles. All others are installed as plain Python.
compiled = []

# Core
compiled += ['budget', 'columns', 'memory', 'rng']

# Paths
compiled += [
  'paths/space',
  'paths/tree',
  'paths/frontier',
  'paths/route',
  'paths/search',
  'paths/algorithms/best_first',
  'paths/algorithms/distances',
  'paths/stack',
  'paths/algorithms/breadth_first',
  'paths/algorithms/depth_first',
  'paths/algorithms/anytime',
  'paths/algorithms/bidirectional',
  'paths/domains/graph_space',
  'paths/domains/numbering',
  'paths/domains/landmarks',
  'paths/domains/grid_space',
  'paths/domains/jump_point',
  'paths/domains/sliding_space',
  'paths/domains/pattern_search',
  'paths/domains/obstacles',
  'paths/domains/horizon',
  'paths/domains/visibility',
  'paths/algorithms/walk',
]

# The Game interface and depth-first game search
compiled += [
  'games/game',
  'games/fallback',
  'games/algorithms/transpositions',
  'games/algorithms/move_stack',
  'games/algorithms/walker',
  'games/algorithms/solver',
  'games/algorithms/lookahead',
  'games/algorithms/averaging',
  'games/algorithms/minimax',
  'games/algorithms/perft',
  'games/domains/connect_four',
  'games/domains/tree',
  'games/domains/othello',
  'games/domains/othello_board',
  'games/domains/chess/attacks',
  'games/domains/chess/board',
  'games/domains/chess/moves',
  'games/domains/chess/evaluation',
  'games/domains/chess/game',
]

# Game search by sampling
compiled += [
  'games/placement',
  'games/algorithms/search_tree',
  'games/algorithms/proofs',
  'games/algorithms/rave',
  'games/algorithms/uct',
  'games/domains/mnk_board',
  'games/domains/mnk',
  'games/domains/go_board',
  'games/domains/go_policy',
  'games/domains/go',
  'games/domains/checkers_board',
  'games/domains/checkers',
  'games/domains/backgammon_board',
  'games/domains/backgammon_features',
  'games/domains/backgammon',
]

# Hidden information
compiled += [
  'games/hidden',
  'games/algorithms/average_over_deals',
  'games/algorithms/information_tree',
  'games/domains/tricks',
  'games/domains/tricks_dealer',
  'games/domains/tricks_table',
]

# Learning
compiled += [
  'learning/actors',
  'learning/guided_tree',
  'learning/judged_game',
  'learning/network',
  'learning/puct',
]

# The rules language
compiled += [
  'rules/machine',
  'games/domains/described/game',
  'paths/domains/described/space',
]

# Optimisation
compiled += [
  'optimisation/landscape',
  'optimisation/search',
  'optimisation/crossover',
  'optimisation/algorithms/continuous',
  'optimisation/algorithms/generate_and_test',
  'optimisation/algorithms/genetic',
  'optimisation/algorithms/hill_climbing',
  'optimisation/algorithms/iterated_local_search',
  'optimisation/algorithms/local_beam',
  'optimisation/algorithms/population',
  'optimisation/algorithms/simulated_annealing',
  'optimisation/algorithms/tabu',
  'optimisation/domains/described/judge',
  'optimisation/domains/described/landscape',
  'optimisation/domains/described/moves',
  'optimisation/domains/facility_location',
  'optimisation/domains/knapsack/dynamic_programming',
  'optimisation/domains/knapsack/landscape',
  'optimisation/domains/quadratic_assignment',
  'optimisation/domains/tsp/cities',
  'optimisation/domains/tsp/edge_assembly',
  'optimisation/domains/tsp/held_karp',
  'optimisation/domains/tsp/landscape',
  'optimisation/domains/tsp/lin_kernighan',
  'optimisation/domains/tsp/nearest',
  'optimisation/domains/tsp/potentials',
  'optimisation/domains/tsp/tour',
]

# Constraints
compiled += [
  'constraints/arithmetic',
  'constraints/model',
  'constraints/evaluator',
  'constraints/store',
  'constraints/intervals',
  'constraints/bounds',
  'constraints/propagator',
  'constraints/tally',
  'constraints/agenda',
  'constraints/search',
  'constraints/algorithms/backtracking',
  'constraints/algorithms/generate_and_test',
  'constraints/algorithms/min_conflicts',
]

shared_source = custom_target(
  output: '_cython.c',
  command: [cython, '--generate-shared', '@OUTPUT@'],
)
py.extension_module('_cython', shared_source, dependencies: c_settings, install: true, subdir: 'engine')

compiled_sources = []
foreach module : compiled
  folder = fs.parent(module)
  source = custom_target(
    input: module + '.py',
    output: module.underscorify() + '.c',
    depfile: module.underscorify() + '.c.dep',
    command: [
      py, files('../tools/cythonize.py'), cython, '@INPUT@', '-o', '@OUTPUT@', '--depfile',
      '-I', meson.project_source_root(), '--shared', 'engine._cython', '-X', ','.join(directives),
    ],
  )
  py.extension_module(
    fs.name(module),
    source,
    dependencies: c_settings,
    install: true,
    kwargs: folder == '.' ? {'subdir': 'engine'} : {'subdir': 'engine' / folder, 'build_subdir': 'lib' / folder},
  )
  compiled_sources += module + '.py'
endforeach

# Leaving the sources out means that there is no slow, uncompiled engine to fall back on by accident.
install_subdir(
  '.',
  install_dir: py.get_install_dir() / 'engine',
  exclude_files: compiled_sources + 'meson.build',
  exclude_directories: '__pycache__',
)
