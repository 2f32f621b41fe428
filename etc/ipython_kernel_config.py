"""Each kernel of this environment reads this file as it starts."""

config = get_config()  # noqa: F821  IPython supplies this name
config.IPKernelApp.extensions.append("glm_notebooks.preloading")
