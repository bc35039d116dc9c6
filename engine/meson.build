# Cython compiles the modules that import it. All others are installed as plain Python.
compiled = run_command(py, files('../tools/compiled_modules.py'), check: true).stdout().split()

shared_source = custom_target(
  output: '_cython.c',
  command: [cython, '--generate-shared', '@OUTPUT@'],
)
py.extension_module('_cython', shared_source, dependencies: c_settings, install: true, subdir: 'engine')

# Their inner loops go over four neighbours or six kinds of piece, and -O2 would not unroll them.
unrolled = ['games/domains/go', 'games/domains/chess', 'games/domains/chess/evaluation']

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
    c_args: folder in unrolled ? ['-fpeel-loops'] : [],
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
