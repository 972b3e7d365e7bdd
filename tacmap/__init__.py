"""TacMap. The public interface is the command line and the encounter format; `__version__` is the only Python name."""

__version__ = "0.1.0"
__all__ = ["__version__"]
