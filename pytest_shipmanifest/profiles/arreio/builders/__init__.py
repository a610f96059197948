"""The class behind the `arreio_work` fixture."""
