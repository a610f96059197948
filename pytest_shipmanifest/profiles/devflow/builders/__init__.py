"""The classes behind the `devflow_project` fixture."""
