project(
  'deepen',
  'c',
  meson_version: '>=1.10',
  default_options: ['buildtype=plain', 'c_std=gnu11'],
)

fs = import('fs')
py = import('python').find_installation(pure: false)
# The second place serves a rebuild on import, when the virtual environment need not be on the PATH.
cython = find_program('cython', fs.parent(py.full_path()) / 'cython')
cc = meson.get_compiler('c')

c_args = ['-O2', '-g0', '-fwrapv', '-fno-strict-aliasing', '-fno-math-errno', '-DCYTHON_CLINE_IN_TRACEBACK=0']
# A fused multiply-add rounds differently, and a seed must give the same result on any worker.
c_args += '-ffp-contract=off'
if host_machine.cpu_family() == 'x86_64'
  c_args += cc.get_supported_arguments('-march=x86-64-v2') # NumPy's own baseline; it brings popcnt.
endif
c_settings = declare_dependency(
  compile_args: c_args,
  include_directories: include_directories('engine'),
  dependencies: cc.find_library('m', required: false),
)

directives = [
  'language_level=3',
  'infer_types=True',
  'boundscheck=False',
  'wraparound=False',
  'initializedcheck=False',
  'cdivision=True',
  'cpow=True',
  'auto_pickle=False',
  'binding=False',
]

subdir('engine')

foreach package : ['schemas', 'workers', 'service']
  install_subdir(package, install_dir: py.get_install_dir(), exclude_directories: '__pycache__')
endforeach
install_subdir('examples', install_dir: py.get_install_dir() / 'service')

# The folder `deepen_client` belongs to the client's own distribution, so this one keeps its copy elsewhere.
install_subdir(
  'client' / 'deepen_client',
  install_dir: py.get_install_dir() / 'service' / 'bundled_client',
  strip_directory: true,
  exclude_directories: '__pycache__',
)
py.install_sources('client' / 'bundled' / 'deepen_client.py')
