"""The format of a conversations file, and reading one."""
